/* Running the search: whose turn it is, how fast, and when to stop. */
#include "search/engine/inside.h"

#include "search/base/clock.h"
#include "search/core/votes.h"

#include <inttypes.h>
#include <limits.h>

/* Commands and servers are heard again after this many phases. */
enum { PHASES_PER_TURN = 128 };

int64_t goal_ms(const Engine *engine)
{
    const Goal *goal = &engine->goal;
    return goal->running ? goal->ms_before + clock_ms() - goal->since : engine->state.ms;
}

bool goal_set(Engine *engine, const Command *command, Error *error)
{
    if (engine->domain->ask && !engine->setup.endpoints[ROLE_POLICY])
        return fail(error, "going on needs a model: open the session again with --url URL, "
                           "--model FILE.gguf or --model hf:REPO");
    walks_tidy(engine);
    bool to_budget = command->type == COMMAND_RUN && !command->count;
    engine->goal = (Goal){
        .running = true,
        .type = command->type,
        .left = command->count,
        .last = to_budget ? 0 : engine->state.rollouts + command->count,
        .may_settle = to_budget || !votes_settled(&engine->state),
        .ended = !engine->walks.count,
        .since = clock_ms(),
        .ms_before = goal_ms(engine),
    };
    post(engine, (Message){.type = MESSAGE_STATUS});
    return true;
}

void goal_stop(Engine *engine, StopReason why, const char *reason)
{
    if (!engine->goal.running)
        return;
    emit(engine, (Event){EVENT_STOP, .reason = reason, .stop = {why, goal_ms(engine)}});
    engine->goal.running = false;
}

void goal_count_ending(Engine *engine)
{
    engine->goal.left -= engine->goal.type == COMMAND_NEXT;
    engine->goal.ended = true;
}

bool goal_allows(const Engine *engine, RolloutId rollout)
{
    return engine->goal.type == COMMAND_RUN || !rollout || rollout == engine->walks.at[0].id;
}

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

static bool stop_at_limit(Engine *engine, const char *name)
{
    Error never;
    const char *value = options_text(&engine->state.options, option_find(name, &never));
    return stop(engine, STOP_BUDGET, "reached the limit %s=%s", name, value);
}

static int64_t ms_left(const Engine *engine)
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
    if (ms_left(engine) > 0)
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
        pruned |= node_pruned_by(node, PRUNE_USER);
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
    if (cut_short)
        return stop(engine, STOP_EXHAUSTED, "nothing is left within depth and max-expansions");
    return stop(engine, STOP_EXHAUSTED, "no solution");
}

static bool has_rollouts_left(const Engine *engine)
{
    const Goal *goal = &engine->goal;
    int64_t last = goal->last ? goal->last : engine->state.options.rollouts;
    return goal->type != COMMAND_RUN || engine->state.rollouts < last;
}

static bool stop_if_done(Engine *engine)
{
    if (stop_if_settled(engine) || stop_if_over_limit(engine))
        return true;
    if (engine->goal.type != COMMAND_RUN && engine->goal.left <= 0) {
        goal_stop(engine, STOP_PAUSED, NULL);
        return true;
    }
    if (engine->walks.count)
        return false;
    bool exhausted = node_of(engine, NODE_ROOT)->closed && !recall_reopen(engine);
    if (!exhausted && has_rollouts_left(engine))
        return false;

    jobs_cancel(engine, NODE_ROOT);
    if (exhausted)
        return stop_exhausted(engine);
    if (engine->state.rollouts < engine->state.options.rollouts) {
        goal_stop(engine, STOP_PAUSED, NULL);
        return true;
    }
    int64_t budget = engine->state.options.rollouts;
    return stop(engine, STOP_BUDGET, "spent the budget of %" PRId64 " rollout%s", budget,
                plural((uint64_t)budget));
}

static bool may_begin(const Engine *engine)
{
    size_t most = engine->goal.type == COMMAND_RUN ? (size_t)engine->state.options.parallel : 1;
    bool room = !engine->walks.count || (engine->walks.count < most && engine->jobs.count < most);
    return room && has_rollouts_left(engine) && !node_of(engine, NODE_ROOT)->closed;
}

/* Finishes one phase of some rollout, if any can. They take turns, and a new one comes last. */
static bool advance(Engine *engine)
{
    for (size_t tries = engine->walks.count + 1; tries; tries--) {
        size_t turn = engine->turn++ % (engine->walks.count + 1);
        if (turn == engine->walks.count) {
            if (may_begin(engine) && walk_begin(engine))
                return true;
        } else if (goal_allows(engine, engine->walks.at[turn].id)) {
            if (walk_advance(engine, &engine->walks.at[turn]))
                return true;
        }
    }
    return false;
}

/* How long to hold the next phase back, so that a person can follow. */
static int64_t pace(const Engine *engine)
{
    return engine->speed && engine->goal.type == COMMAND_RUN ? engine->due - clock_ms() : 0;
}

int goal_pursue(Engine *engine)
{
    if (!engine->goal.running || engine_is_backed_up(engine))
        return -1;
    int64_t sleep_ms = 0;
    for (int i = 0; i < PHASES_PER_TURN && sleep_ms <= 0; i++) {
        if (stop_if_done(engine))
            return -1;
        if ((sleep_ms = pace(engine)) > 0)
            break;
        if (advance(engine)) {
            engine->goal.left -= engine->goal.type == COMMAND_STEP;
            engine->due = engine->speed ? clock_ms() + 1000 / engine->speed : 0;
        } else if (!engine->walks.count) {
            stop(engine, STOP_EXHAUSTED, "no step can be taken further");
            return -1;
        } else {
            sleep_ms = INT_MAX;
        }
    }
    size_t jobs = engine->jobs.count, messages = engine->outbox.count;
    const char *budget = jobs_launch(engine);
    if (budget)
        stop_at_limit(engine, budget);
    /* A job that could not even be sent has finished, and its rollout may go on. */
    if (jobs != engine->jobs.count || messages != engine->outbox.count)
        return 0;
    sleep_ms = MIN_OF(sleep_ms, ms_left(engine));
    return sleep_ms >= INT_MAX ? -1 : (int)MAX_OF(sleep_ms, 0);
}
