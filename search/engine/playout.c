/* Where a rollout goes once a node has been expanded and its new steps scored. */
#include "search/engine/inside.h"

#include "search/core/actions.h"
#include "search/core/priority.h"

#include <math.h>

/* What one unit of the prior's logit is worth beside a score. */
#define SCORE_PER_LOGIT 0.1

NodeId playout_on_line(const Engine *engine, const Walk *walk, NodeId id)
{
    NodeId next = NODE_NONE;
    for (size_t i = 0; next == NODE_NONE && i < walk->tips.count; i++)
        next = tree_step_towards(&engine->state.tree, id, walk->tips.at[i]);
    return next;
}

static double prior_of(const Engine *engine, NodeId id)
{
    if (!engine->state.annex.prior.count || !engine->domain->patterns)
        return 0;
    Patterns patterns = engine->domain->patterns(&engine->state, id);
    return patterns_logit(&engine->state, &patterns);
}

/* The greatest of these draws falls to each step in proportion to its odds. */
static double draw_with_odds(Random *random, double logit)
{
    return logit == 0 ? random_unit(random) : pow(random_unit(random), exp(-logit));
}

/* How much the greedy descent wants a step. With no score to go by, the playout is random. */
static double appeal(const Engine *engine, Walk *walk, NodeId id)
{
    const State *state = &engine->state;
    const Node *node = node_of(engine, id);
    if (node->end >= END_SOLVED)
        return node->end == END_DEAD ? -2 : INFINITY;
    if (node->score == SCORE_NONE)
        return draw_with_odds(&walk->random, prior_of(engine, id));
    /* An answer can match no heuristic, and must not lose for that to a step that only restates. */
    if (node->answer && state->options.heuristics)
        return score_to_real(node->score) + state->options.bias;
    return score_to_real(node->score + memory_bias(&state->memory, &state->tree, node)) +
           SCORE_PER_LOGIT * prior_of(engine, id);
}

/* The most appealing child that no rollout has entered, among the pruned or the unpruned. */
static NodeId best_untried(const Engine *engine, Walk *walk, bool pruned)
{
    NodeId best = NODE_NONE;
    double highest = -INFINITY;
    CHILD_EACH(child, &engine->state.tree, walk->node) {
        const Node *node = node_of(engine, child);
        bool enterable = node->evaluated && (!node->closed || node->rollout == walk->id);
        /* Beside the walk's own line, a streamed step is what is left of an attempt that failed. */
        bool leftover = walk->tips.count && action_runs_on(node->action) && !node->answer;
        bool untried = enterable && !leftover && !node->visits && !node->load &&
                       !tree_is_within(&engine->state.tree, walk->echo, child);
        if ((!untried && playout_on_line(engine, walk, child) == NODE_NONE) ||
            (node->prunes != 0) != pruned || node->prunes & (1U << PRUNE_USER | 1U << PRUNE_STALE))
            continue;
        double value = appeal(engine, walk, child);
        if (value > highest) {
            best = child;
            highest = value;
        }
    }
    return best;
}

/* On along a streamed line, or to the best new step; failing that, on by UCT; failing that, to a
 * dead end just found. If the expansion gave nothing at all, it is tried once more. */
NodeId playout_next(const Engine *engine, Walk *walk)
{
    const State *state = &engine->state;
    NodeId next = walk->on_line ? playout_on_line(engine, walk, walk->node) : NODE_NONE;
    if (next == NODE_NONE || node_pruned_by(node_of(engine, next), PRUNE_USER))
        next = best_untried(engine, walk, false);
    if (next != NODE_NONE || walk->echo)
        return next;
    if (walk->tips.count)
        next = best_untried(engine, walk, true);
    if (next == NODE_NONE)
        next = priority_leaf(state, priority_best_child(state, walk->node));
    if (next == NODE_NONE)
        next = best_untried(engine, walk, true);
    if (next == NODE_NONE && !walk->retried && priority_widens(state, walk->node))
        next = walk->node;
    return next;
}
