#include "search/core/priority.h"

#include "search/core/actions.h"
#include "search/core/beam.h"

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

double priority_loss(const Tree *tree, NodeId id)
{
    const Node *node = tree_node(tree, id);
    double sum = 0;
    uint32_t others = 0;
    if (id == NODE_ROOT || !node->visits)
        return NAN;
    CHILD_EACH(sibling, tree, node->parent) {
        const Node *other = tree_node(tree, sibling);
        if (sibling == id || !other->visits || node_pruned_by(other, PRUNE_USER))
            continue;
        sum += fmax(node_mean(other) - node_mean(node), 0);
        others++;
    }
    return others ? sum / others : NAN;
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
    if (state->options.reflection > 0)
        priority.regret =
            0 - state->options.reflection * fmax(priority_loss(&state->tree, child), 0);
    priority.total =
        priority.value + priority.explore + priority.memory + priority.pending + priority.regret;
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
    if (state->options.selection == SELECTION_CHAINS)
        return true;
    if (state->options.selection == SELECTION_BEAM)
        return id == beam_next(state, sight.discount);
    if (id == state->focus && next <= (uint64_t)actions_openings(&state->options))
        return true;
    return (!node->open_children && !under_way) ||
           next * next <= node->visits + load_of(state, id, sight);
}

bool priority_widens(const State *state, NodeId id)
{
    return widens(state, id, plain_sight(state));
}

/* Whether there is work at a node, or is sure to be below it since no rollout is there. */
static bool has_work(const State *state, NodeId id, Sight sight)
{
    const Node *node = tree_node(&state->tree, id);
    if (node->closed)
        return false;
    if (!node->evaluated || node->end != END_NONE)
        return !load_of(state, id, sight) && !state_rollout(state, node->rollout);
    return (node->open_children && !load_of(state, id, sight)) || widens(state, id, sight);
}

/* Only the paths of open rollouts need to be searched. */
bool priority_can_take(const State *state, NodeId top, Sight sight)
{
    const Tree *tree = &state->tree;
    for (NodeId id = top; !has_work(state, id, sight);) {
        const Node *node = tree_node(tree, id);
        if (!node->closed && node->evaluated && node->open_children) {
            id = node->first_child;
            continue;
        }
        while (id != top && tree_node(tree, id)->next_sibling == NODE_NONE)
            id = tree_node(tree, id)->parent;
        if (id == top)
            return false;
        id = tree_node(tree, id)->next_sibling;
    }
    return true;
}

static NodeId best_child(const State *state, NodeId parent, Sight sight)
{
    NodeId best = NODE_NONE;
    double highest = -INFINITY;
    if (state->options.selection == SELECTION_BEAM)
        return tree_step_towards(&state->tree, parent, beam_next(state, sight.discount));
    CHILD_EACH(child, &state->tree, parent) {
        if (!priority_can_take(state, child, sight))
            continue;
        double total = state->options.selection == SELECTION_CHAINS
                           ? -(double)tree_node(&state->tree, child)->visits
                           : priority_seen(state, child, sight).total;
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

/* An answer that is still open has yet to earn its reward. */
static bool stops_at(const State *state, NodeId id, Sight sight)
{
    const Node *node = tree_node(&state->tree, id);
    return !node->evaluated || node->end != END_NONE || widens(state, id, sight);
}

NodeId priority_choice(const State *state, NodeId parent, Sight sight)
{
    return stops_at(state, parent, sight) ? NODE_NONE : best_child(state, parent, sight);
}

NodeId priority_leaf(const State *state, NodeId id)
{
    while (id != NODE_NONE && !stops_at(state, id, plain_sight(state)))
        id = priority_best_child(state, id);
    return id;
}
