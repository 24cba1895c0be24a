#include "search/core/priority.h"

#include <math.h>

Priority priority_of(const State *state, NodeId child)
{
    const Node *node = tree_node(&state->tree, child);
    const Node *parent = tree_node(&state->tree, node->parent);
    /* A score stands in for the first visit. */
    uint32_t known = node->visits ? node->visits : node->score != SCORE_NONE;
    Priority priority = {
        .visits = known + node->load,
        .parent_visits = MAX_OF(parent->visits + parent->load, 1),
        .memory = score_to_real(memory_bias(&state->memory, &state->tree, node)),
    };
    if (!priority.visits) {
        priority.total = INFINITY;
        return priority;
    }
    priority.value = node->visits ? node_mean(node) : known ? score_to_real(node->score) : 0;
    priority.pending = node->load ? -priority.value * node->load / priority.visits : 0;
    priority.explore = state->options.c * sqrt(log(priority.parent_visits) / priority.visits);
    priority.total = priority.value + priority.explore + priority.memory + priority.pending;
    return priority;
}

static uint32_t expansions_under_way(const State *state, NodeId id)
{
    uint32_t count = 0;
    if (tree_node(&state->tree, id)->load)
        VEC_EACH(rollout, &state->open)
            count += rollout->node == id && rollout->done == PHASE_SELECT;
    return count;
}

bool priority_widens(const State *state, NodeId id)
{
    const Tree *tree = &state->tree;
    const Node *node = tree_node(tree, id);
    uint32_t under_way = expansions_under_way(state, id);
    uint64_t next = (uint64_t)node->expansions + under_way + 1;
    if (node_is_spent(tree, node) || (tree->max_expansions && next > tree->max_expansions))
        return false;
    return (!node->open_children && !under_way) || next * next <= node->visits + node->load;
}

/* Whether some other rollout has work to finish before one can go on from this node. */
static bool is_occupied(const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    if (!node->evaluated)
        return node->load || state_rollout(state, node->rollout);
    return !node->open_children && !priority_widens(state, id);
}

NodeId priority_best_child(const State *state, NodeId parent)
{
    NodeId best = NODE_NONE;
    double highest = -INFINITY;
    CHILD_EACH(child, &state->tree, parent) {
        if (tree_node(&state->tree, child)->closed || is_occupied(state, child))
            continue;
        double total = priority_of(state, child).total;
        if (total > highest) {
            best = child;
            highest = total;
        }
    }
    return best;
}

NodeId priority_leaf(const State *state, NodeId id)
{
    while (id != NODE_NONE && tree_node(&state->tree, id)->evaluated && !priority_widens(state, id))
        id = priority_best_child(state, id);
    return id;
}
