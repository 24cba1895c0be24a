/* Breakpoints. A node is tested once it has been scored, when a call about it fails, when its
 * answer takes the lead, and when a backup passes through it. A breakpoint stops once for each
 * node, though again for each new error and each change of leader. */
#include "search/engine/inside.h"

#include "search/base/hash.h"
#include "search/core/votes.h"

#include <inttypes.h>

static void forget_conditions(Engine *engine)
{
    VEC_EACH(condition, &engine->breaks.conditions)
        condition_free(*condition);
    VEC_FREE(&engine->breaks.conditions);
}

/* A condition from a session file may be nonsense; that one never holds. */
void breaks_load(Engine *engine)
{
    Error ignored;
    forget_conditions(engine);
    VEC_EACH(breakpoint, &engine->state.breakpoints)
        VEC_PUSH(&engine->breaks.conditions, condition_parse(breakpoint->condition, &ignored));
    NodeId winner = votes_winner(&engine->state);
    engine->breaks.leader = winner == NODE_NONE ? 0 : node_of(engine, winner)->class;
}

void breaks_free(Engine *engine)
{
    forget_conditions(engine);
    map_free(&engine->breaks.struck);
    free(engine->breaks.reason);
}

static void strike(Engine *engine, NodeId id, char *reason)
{
    engine->breaks.node = id;
    engine->breaks.reason = reason;
}

/* With `news`, a breakpoint may stop at a node where it has stopped before. */
static void test(Engine *engine, NodeId id, NodeId leader, bool news)
{
    Breaks *breaks = &engine->breaks;
    for (size_t i = 0; !breaks->reason && i < breaks->conditions.count; i++) {
        const Breakpoint *breakpoint = &engine->state.breakpoints.at[i];
        Condition *condition = breaks->conditions.at[i];
        uint64_t name = hash_mix(0, (uint64_t)breakpoint->number), occasion = hash_mix(name, id);
        if (!condition || (map_get(&breaks->struck, occasion) && !news))
            continue;
        if (condition_holds(condition, &engine->state, id, leader)) {
            map_put(&breaks->struck, occasion, 1);
            strike(engine, id,
                   string_format("breakpoint %" PRId64 " (%s) at #%u", breakpoint->number,
                                 breakpoint->condition, id));
        } else if (condition_gave_up(condition) && !map_get(&breaks->struck, name)) {
            map_put(&breaks->struck, name, 1);
            strike(engine, id,
                   string_format("the regular expression of breakpoint %" PRId64 " took too "
                                 "long on #%u, and will match nothing",
                                 breakpoint->number, id));
        }
    }
}

/* What the user does while the search is paused is no news to them. */
void breaks_hear(Engine *engine, const Event *event)
{
    NodeId winner, id = event->node;
    if (event->type == EVENT_BREAK || event->type == EVENT_UNBREAK)
        breaks_load(engine);
    if (!engine->breaks.conditions.count)
        return;
    bool led = votes_leader_changed(&engine->state, event, &engine->breaks.leader, &winner);
    if (!engine->goal.running || event->undoable || event->redoable)
        return;
    if (led && winner != NODE_NONE)
        test(engine, winner, winner, true);
    if (event->type == EVENT_ERROR)
        test(engine, id, NODE_NONE, true);
    if (event->type == EVENT_EVALUATE) {
        CHILD_EACH(child, &engine->state.tree, id)
            if (node_of(engine, child)->rollout == event->rollout)
                test(engine, child, NODE_NONE, false);
        if (node_of(engine, id)->author != AUTHOR_SEARCH)
            test(engine, id, NODE_NONE, false);
    }
    for (; event->type == EVENT_BACKUP && id != NODE_ROOT; id = node_of(engine, id)->parent)
        test(engine, id, NODE_NONE, false);
}

bool breaks_stop(Engine *engine)
{
    char *reason = engine->breaks.reason;
    if (!reason)
        return false;
    engine->breaks.reason = NULL;
    goal_stop_at(engine, STOP_BREAK, reason, engine->breaks.node);
    free(reason);
    return true;
}

bool breaks_obey(Engine *engine, const Command *command, Text *report, Error *error)
{
    if (command->type == COMMAND_UNBREAK) {
        if (!state_breakpoint(&engine->state, command->count))
            return fail(error, "no breakpoint %" PRId64 "; `breaks` lists them", command->count);
        emit(engine, (Event){EVENT_UNBREAK, .number = command->count});
        text_addf(report, "removed breakpoint %" PRId64, command->count);
        return true;
    }
    Condition *condition = condition_parse(command->text, error);
    if (!condition)
        return false;
    condition_free(condition);
    int64_t number = engine->state.breakpoints_made + 1;
    emit(engine, (Event){EVENT_BREAK, .text = command->text, .number = number});
    text_addf(report, "breakpoint %" PRId64 ": %s", number, command->text);
    return true;
}
