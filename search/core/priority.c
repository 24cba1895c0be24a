#include "search/core/priority.h"

#include <math.h>

static Sight plain_sight(const State *state)
{
    return (Sight){state->options.c, NODE_NONE};
}

static uint32_t load_of(const State *state, NodeId id, Sight sight)
{
    bool discounted =
        sight.discount != NODE_NONE && tree_is_within(&state->tree, sight.discount, id);
    return tree_node(&state->tree, id)->load - discounted;
}

Priority priority_seen(const State *state, NodeId child, Sight sight)
{
    const Node *node = tree_node(&state->tree, child);
    const Node *parent = tree_node(&state->tree, node->parent);
    uint32_t load = load_of(state, child, sight),
             around = parent->visits + load_of(state, node->parent, sight);

    /* A score stands in for the first visit. */
    uint32_t known = node->visits ? node->visits : node->score != SCORE_NONE;
    Priority priority = {
        .visits = known + load,
        .parent_visits = MAX_OF(around, 1),
        .memory = score_to_real(memory_bias(&state->memory, &state->tree, node)),
    };
    if (!priority.visits) {
        priority.total = INFINITY;
        return priority;
    }
    priority.value = node->visits ? node_mean(node) : known ? score_to_real(node->score) : 0;
    priority.pending = load ? -priority.value * load / priority.visits : 0;
    priority.explore = sight.c * sqrt(log(priority.parent_visits) / priority.visits);
    priority.total = priority.value + priority.explore + priority.memory + priority.pending;
    return priority;
}

Priority priority_of(const State *state, NodeId child)
{
    return priority_seen(state, child, plain_sight(state));
}

static uint32_t expansions_under_way(const State *state, NodeId id, Sight sight)
{
    uint32_t count = 0;
    if (tree_node(&state->tree, id)->load)
        VEC_EACH(rollout, &state->open)
            count += rollout->node == id && rollout->done == PHASE_SELECT;
    return count - (id == sight.discount);
}

static bool widens(const State *state, NodeId id, Sight sight)
{
    const Tree *tree = &state->tree;
    const Node *node = tree_node(tree, id);
    uint32_t under_way = expansions_under_way(state, id, sight);
    uint64_t next = (uint64_t)node->expansions + under_way + 1;
    if (node_is_spent(tree, node) || (tree->max_expansions && next > tree->max_expansions))
        return false;
    return (!node->open_children && !under_way) ||
           next * next <= node->visits + load_of(state, id, sight);
}

bool priority_widens(const State *state, NodeId id)
{
    return widens(state, id, plain_sight(state));
}

bool priority_can_take(const State *state, NodeId id, Sight sight)
{
    const Node *node = tree_node(&state->tree, id);
    if (node->closed)
        return false;
    if (!node->evaluated)
        return !load_of(state, id, sight) && !state_rollout(state, node->rollout);
    return node->open_children || widens(state, id, sight);
}

static NodeId best_child(const State *state, NodeId parent, Sight sight)
{
    NodeId best = NODE_NONE;
    double highest = -INFINITY;
    CHILD_EACH(child, &state->tree, parent) {
        if (!priority_can_take(state, child, sight))
            continue;
        double total = priority_seen(state, child, sight).total;
        if (total > highest) {
            best = child;
            highest = total;
        }
    }
    return best;
}

NodeId priority_best_child(const State *state, NodeId parent)
{
    return best_child(state, parent, plain_sight(state));
}

NodeId priority_choice(const State *state, NodeId parent, Sight sight)
{
    bool stops = !tree_node(&state->tree, parent)->evaluated || widens(state, parent, sight);
    return stops ? NODE_NONE : best_child(state, parent, sight);
}

NodeId priority_leaf(const State *state, NodeId id)
{
    while (id != NODE_NONE && tree_node(&state->tree, id)->evaluated && !priority_widens(state, id))
        id = priority_best_child(state, id);
    return id;
}
