/* Running the search: what it has been told to do, whose turn it is, and how fast. */
#include "search/engine/inside.h"

#include "search/base/clock.h"
#include "search/core/actions.h"
#include "search/core/votes.h"

#include <limits.h>

/* Commands and servers are heard again after this many phases. */
enum { PHASES_PER_TURN = 128 };

int64_t goal_ms(const Engine *engine)
{
    const Goal *goal = &engine->goal;
    return goal->running ? goal->ms_before + clock_ms() - goal->since : engine->state.ms;
}

static bool lacks_a_model(const Engine *engine, const Command *command)
{
    Endpoint *const *endpoints = engine->setup.endpoints;
    for (size_t i = 0; i < engine->scorers.count; i++)
        if (engine->scorers.at[i]->ask && !endpoints[engine->scorers.at[i]->seat])
            return true;
    bool verifies = engine->state.options.choose == CHOOSE_VERIFIED;
    return command->type != COMMAND_RATE && engine->domain->ask &&
           (!endpoints[ROLE_POLICY] || (verifies && !endpoints[ROLE_VERIFIER]));
}

static bool check_target(const Engine *engine, const Command *command, Error *error)
{
    NodeId id = command->node;
    const Node *node = node_of(engine, id);
    if (command->type == COMMAND_RATE)
        return engine->scorers.count || fail(error, "there is no scorer; `set prm` names one");
    if (command->type != COMMAND_VISIT && command->type != COMMAND_EXPAND)
        return true;
    if (!edit_check_unpruned(engine, id, error))
        return false;
    if (command->type == COMMAND_VISIT)
        return !node->closed || fail(error, "nothing is left to try at #%u", id);
    if (node->end != END_NONE || node->complete || node->action == ACTION_FINISH)
        return fail(error, "no other step can follow #%u", id);
    return edit_check_depth(engine, id, error);
}

static void rate_path(Engine *engine, NodeId id)
{
    NodeList path = {0};
    tree_path(&engine->state.tree, id, &path);
    for (size_t i = 1; i < path.count; i++)
        evaluate_node(engine, path.at[i], 0);
    VEC_FREE(&path);
}

static bool sends_rollouts(CommandType type)
{
    return type == COMMAND_VISIT || type == COMMAND_EXPAND;
}

/* A rollout that the user has sent is seen through before the next that they send. */
static void queue_behind(Goal *goal, const Goal *former, bool under_way)
{
    if (!former->running || !sends_rollouts(former->type) || !sends_rollouts(goal->type))
        return;
    goal->first = former->first;
    goal->left +=
        former->type == goal->type && former->node == goal->node ? former->left : under_way;
}

bool goal_set(Engine *engine, const Command *command, Error *error)
{
    if (!check_target(engine, command, error))
        return false;
    if (lacks_a_model(engine, command))
        return fail(error,
                    "that needs a model: `set model FILE.gguf`, hf:REPO or NAME@URL; or open "
                    "this again with --url URL");
    if (command->type != COMMAND_RATE && !engine->setup.corpus.search &&
        action_is_on(&engine->state.options, ACTION_RETRIEVE))
        return fail(error, "retrieval needs passages: open this again with --corpus PATH");
    walks_tidy(engine);
    Goal former = engine->goal;
    bool under_way = goal_walk(engine) != NULL, aimed = command->type >= COMMAND_VISIT;
    bool to_budget = command->type == COMMAND_RUN && !command->count;
    engine->goal = (Goal){
        .running = true,
        .type = command->type,
        .node = command->node,
        .first = aimed ? engine->state.rollouts + 1 : 0,
        .left = command->count,
        .last = to_budget ? 0 : engine->state.rollouts + command->count,
        .may_settle = to_budget || (!aimed && !votes_settled(&engine->state)),
        .ended = !engine->walks.count,
        .since = clock_ms(),
        .ms_before = goal_ms(engine),
    };
    queue_behind(&engine->goal, &former, under_way);
    if (to_budget && engine->lost && engine->state.rollouts == engine->state.options.rollouts)
        engine->goal.last = engine->state.rollouts + engine->lost;
    engine->lost = 0;
    post(engine, (Message){.type = MESSAGE_STATUS});
    if (command->type == COMMAND_RATE)
        rate_path(engine, command->node);
    return true;
}

void goal_stop_at(Engine *engine, StopReason why, const char *reason, NodeId id)
{
    if (!engine->goal.running)
        return;
    emit(engine, (Event){EVENT_STOP, .node = id, .reason = reason, .stop = {why, goal_ms(engine)}});
    engine->goal.running = false;
}

void goal_stop(Engine *engine, StopReason why, const char *reason)
{
    goal_stop_at(engine, why, reason, NODE_ROOT);
}

void goal_count_ending(Engine *engine, RolloutId rollout)
{
    engine->goal.left -= engine->goal.type >= COMMAND_NEXT && rollout >= engine->goal.first;
    engine->goal.ended = true;
}

bool goal_is_met(const Engine *engine)
{
    if (engine->goal.type == COMMAND_RATE)
        return !jobs_awaited_by(engine, 0);
    return engine->goal.type != COMMAND_RUN && engine->goal.left <= 0;
}

NodeId goal_start(const Engine *engine)
{
    return engine->goal.first ? engine->goal.node : state_start(&engine->state);
}

const Walk *goal_walk(const Engine *engine)
{
    VEC_EACH(walk, &engine->walks)
        if (walk->id >= engine->goal.first)
            return walk;
    return NULL;
}

bool goal_allows(const Engine *engine, RolloutId rollout)
{
    const Walk *walk = goal_walk(engine);
    return engine->goal.type == COMMAND_RUN || !rollout || (walk && walk->id == rollout);
}

bool goal_has_rollouts_left(const Engine *engine)
{
    const Goal *goal = &engine->goal;
    int64_t last = goal->last ? goal->last : engine->state.options.rollouts;
    return goal->type != COMMAND_RUN || engine->state.rollouts < last;
}

static bool begin_if_due(Engine *engine)
{
    const Goal *goal = &engine->goal;
    size_t most = goal->type == COMMAND_RUN ? (size_t)engine->state.options.parallel : 1;
    bool room = !goal_walk(engine) || (engine->walks.count < most && jobs_pressing(engine) < most);
    bool brief = goal->type == COMMAND_EXPAND;
    if (debate_is_due(engine))
        return !engine->walks.count && debate_advance(engine);
    return room && goal->type != COMMAND_RATE && goal_has_rollouts_left(engine) &&
           (brief || !node_of(engine, goal_start(engine))->closed) &&
           !tree_inherited_prunes(&engine->state.tree, goal_start(engine)) &&
           walk_begin(engine, goal_start(engine), brief);
}

/* Finishes one phase of some rollout, if any can. They take turns, and a new one comes last. */
static bool advance(Engine *engine)
{
    for (size_t tries = engine->walks.count + 1; tries; tries--) {
        size_t turn = engine->turn++ % (engine->walks.count + 1);
        if (turn == engine->walks.count) {
            if (begin_if_due(engine))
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
            engine->goal.left -= engine->goal.type == COMMAND_STEP ||
                                 (engine->goal.type == COMMAND_ADVANCE && engine->state.at_frame);
            engine->due = engine->speed ? clock_ms() + 1000 / engine->speed : 0;
        } else if (!goal_walk(engine) && engine->goal.type != COMMAND_RATE &&
                   !debate_is_due(engine)) {
            goal_stop(engine, STOP_EXHAUSTED, "no step can be taken further");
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
    sleep_ms = MIN_OF(sleep_ms, stop_ms_left(engine));
    return sleep_ms >= INT_MAX ? -1 : (int)MAX_OF(sleep_ms, 0);
}
