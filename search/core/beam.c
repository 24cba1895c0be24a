#include "search/core/beam.h"

/* The steps of the shallowest depth at which any waits to be expanded. */
typedef struct {
    NodeId best, worst;
    int64_t waiting;
} Front;

static bool is_waiting(const State *state, NodeId id, NodeId discount)
{
    const Node *node = tree_node(&state->tree, id);
    return !node->closed && (!node->expansions || !node->open_children) &&
           node->load == (id == discount) &&
           (node->end != END_NONE || !node_is_spent(&state->tree, node)) &&
           tree_is_within(&state->tree, id, state_start(state)) &&
           !tree_inherited_prunes(&state->tree, id);
}

static Front front_of(const State *state, NodeId discount)
{
    const Node *nodes = state->tree.nodes.at;
    Front front = {0};
    for (NodeId id = 0; id < state->tree.nodes.count; id++) {
        if (!is_waiting(state, id, discount))
            continue;
        if (!front.waiting || nodes[id].depth < nodes[front.best].depth)
            front = (Front){id, id, 0};
        if (nodes[id].depth > nodes[front.best].depth)
            continue;
        front.waiting++;
        front.best = nodes[id].score > nodes[front.best].score ? id : front.best;
        front.worst = nodes[id].score <= nodes[front.worst].score ? id : front.worst;
    }
    VEC_EACH(rollout, &state->open)
        if (rollout->node != discount && nodes[rollout->node].depth < nodes[front.best].depth)
            front.waiting = 0;
    return front;
}

NodeId beam_next(const State *state, NodeId discount)
{
    Front front = front_of(state, discount);
    return front.waiting ? front.best : NODE_NONE;
}

/* One step always has room, so that one which the user restores is tried. */
NodeId beam_surplus(const State *state)
{
    Front front = front_of(state, NODE_NONE);
    int64_t room = state->options.beam;
    VEC_EACH(node, &state->tree.nodes)
        room -= node->depth == tree_node(&state->tree, front.best)->depth && !node->prunes &&
                (node->expansions || node->load);
    return front.waiting > MAX_OF(room, 1) ? front.worst : NODE_NONE;
}
