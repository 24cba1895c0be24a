/* When the search stops, and in what words. Each function returns whether it has stopped it. */
#include "search/engine/inside.h"

#include "search/core/votes.h"

#include <inttypes.h>
#include <limits.h>

PRINTF_LIKE(3) static bool stop(Engine *engine, StopReason why, const char *format, ...)
{
    Text reason = {0};
    va_list args;
    va_start(args, format);
    text_addv(&reason, format, args);
    va_end(args);
    goal_stop(engine, why, text_string(&reason));
    text_free(&reason);
    return true;
}

bool stop_at_limit(Engine *engine, const char *name)
{
    Error never;
    const char *value = options_text(&engine->state.options, option_find(name, &never));
    return stop(engine, STOP_BUDGET, "reached the limit %s=%s", name, value);
}

int64_t stop_ms_left(const Engine *engine)
{
    int64_t seconds = engine->state.options.max_seconds;
    return seconds ? seconds * 1000 - goal_ms(engine) : INT_MAX;
}

static bool stop_if_over_limit(Engine *engine)
{
    const Options *options = &engine->state.options;
    if ((int64_t)engine->state.tree.nodes.count >= options->limit_nodes)
        return stop_at_limit(engine, "limit-nodes");
    if (engine->stored >= options->limit_session)
        return stop_at_limit(engine, "limit-session");
    if (stop_ms_left(engine) > 0)
        return false;
    jobs_recall(engine);
    return stop_at_limit(engine, "max-seconds");
}

static bool stop_if_settled(Engine *engine)
{
    bool due = engine->goal.may_settle && engine->goal.ended;
    engine->goal.ended = false;
    if (!due || !votes_settled(&engine->state))
        return false;
    walks_abandon(engine, NODE_ROOT, "the answer is settled");
    if (engine->domain->exact)
        return stop(engine, STOP_SETTLED, "solved");
    return stop(engine, STOP_SETTLED, "the answer is settled");
}

/* Says why a closed root holds no answer. Only a puzzle tried in full has no solution. */
static bool stop_exhausted(Engine *engine)
{
    const Tree *tree = &engine->state.tree;
    bool cut_short = false, pruned = false;
    const char *error = NULL;
    VEC_EACH(node, &tree->nodes) {
        pruned |= node_pruned_by(node, PRUNE_USER) || node_pruned_by(node, PRUNE_RULE);
        cut_short |= !node->complete && node->end == END_NONE && !node->prunes;
    }
    VEC_EACH(note, &tree->notes)
        if (note->type == NOTE_ERROR)
            error = note->reason;

    if (votes_winner(&engine->state) != NODE_NONE)
        return stop(engine, STOP_EXHAUSTED, "nothing is left to try");
    if (pruned)
        return stop(engine, STOP_EXHAUSTED, "nothing is left to try but what you pruned");
    if (error)
        return stop(engine, STOP_EXHAUSTED, "nothing is left to try; the last error was: %s",
                    error);
    if (engine->state.options.selection == SELECTION_BEAM)
        return stop(engine, STOP_EXHAUSTED, "the beam reached no answer");
    if (cut_short)
        return stop(engine, STOP_EXHAUSTED, "nothing is left within depth and max-expansions");
    return stop(engine, STOP_EXHAUSTED, "no solution");
}

static bool stop_walking(Engine *engine, const Node *last)
{
    if (last->end == END_SOLVED)
        return stop(engine, STOP_SETTLED, "solved");
    return stop(engine, STOP_EXHAUSTED, "the goal was not reached in %u step%s", last->depth,
                plural(last->depth));
}

/* `score NODE` ends by saying what it found. */
static bool stop_rated(Engine *engine)
{
    const Tree *tree = &engine->state.tree;
    NodeId id = engine->goal.node, lowest = NODE_NONE;
    Score least = tree_least_score(tree, id);
    for (; least != SCORE_NONE && id != NODE_ROOT; id = tree_node(tree, id)->parent)
        lowest = tree_node(tree, id)->score == least ? id : lowest;
    if (lowest == NODE_NONE)
        return stop(engine, STOP_PAUSED, "no scorer has an opinion of the steps up to #%u",
                    engine->goal.node);

    const Note *note = note_last(tree, tree_node(tree, lowest));
    while (note && (note->type != NOTE_SCORE || note->value != least))
        note = note_previous(tree, note);
    const char *reason = note ? note->reason : NULL;
    return stop(engine, STOP_PAUSED, "#%u scores lowest, at %.2f%s%s%s", lowest,
                score_to_real(least), tree_node(tree, lowest)->prunes ? ", and is pruned" : "",
                reason ? ": " : "", reason ? reason : "");
}

bool stop_if_done(Engine *engine)
{
    if (breaks_stop(engine) || stop_if_settled(engine) || stop_if_over_limit(engine))
        return true;
    if (engine->goal.type == COMMAND_RATE && goal_is_met(engine))
        return stop_rated(engine);
    if (goal_is_met(engine)) {
        goal_stop(engine, STOP_PAUSED, NULL);
        return true;
    }
    if (goal_walk(engine) || engine->goal.type == COMMAND_RATE ||
        engine->goal.type == COMMAND_EXPAND || debate_is_due(engine))
        return false;
    NodeId start = goal_start(engine);
    bool exhausted = (node_of(engine, start)->closed && !recall_reopen(engine, start)) ||
                     tree_inherited_prunes(&engine->state.tree, start);
    if (!exhausted && goal_has_rollouts_left(engine))
        return false;
    if (exhausted && engine->domain->act && start == engine->state.annex.base)
        return stop_walking(engine, node_of(engine, start));
    if (exhausted && start != NODE_ROOT)
        return stop(engine, STOP_EXHAUSTED, "nothing is left to try under #%u%s", start,
                    start == engine->state.focus ? "; `only 0` widens the search again" : "");

    jobs_cancel(engine, NODE_ROOT);
    if (exhausted)
        return stop_exhausted(engine);
    if (engine->state.rollouts < engine->state.options.rollouts) {
        goal_stop(engine, STOP_PAUSED, NULL);
        return true;
    }
    int64_t budget = engine->state.options.rollouts, over = engine->state.rollouts - budget;
    if (over)
        return stop(engine, STOP_BUDGET, "went %" PRId64 " rollout%s past the budget", over,
                    plural((uint64_t)over));
    return stop(engine, STOP_BUDGET, "spent the budget of %" PRId64 " rollout%s", budget,
                plural((uint64_t)budget));
}
