#include "search/core/history.h"

#include "search/core/votes.h"

const char *const mark_names[] = {"answer", "leader", "prune", "error", NULL};

static bool ends_a_moment(const Event *event)
{
    return event_is_move(event) || event->type == EVENT_START || event->type == EVENT_EDIT ||
           event->type == EVENT_COMMIT || event->type == EVENT_UNDO || event->type == EVENT_REDO;
}

/* What follows from a moment at once is part of it: the lessons of a backup, the events of an edit,
 * and the options and imported steps at the start. */
static bool prolongs_a_moment(const History *history, const Event *event)
{
    switch (event->type) {
    case EVENT_MATCH:
    case EVENT_UNMATCH:
    case EVENT_PRUNE:
    case EVENT_RESTORE:
        return history->editing && !event->redoable;
    case EVENT_KEEP:
    case EVENT_REVISE:
    case EVENT_SET:
    case EVENT_STOP:
    case EVENT_ENTRY:
    case EVENT_MERGE:
    case EVENT_CONFLICT:
    case EVENT_FORGET:
    case EVENT_GOLD:
    case EVENT_GIVEN:
    case EVENT_LABEL:
    case EVENT_BREAK:
    case EVENT_UNBREAK:
        return !event->redoable;
    case EVENT_WORLD:
        return true;
    case EVENT_PASSAGE:
        return event->node == NODE_ROOT;
    case EVENT_NODE:
        return event->made.author != AUTHOR_SEARCH;
    case EVENT_ANSWER:
    case EVENT_REPEAT:
        return !event->call;
    default:
        return event->undoable;
    }
}

static void add_mark(History *history, const State *state, MarkType type, NodeId node)
{
    VEC_PUSH(&history->marks, (Mark){type, history->events.count, state->rollouts, node});
}

static void add_marks(History *history, const State *state, const Event *event)
{
    if ((event->type == EVENT_NODE || event->type == EVENT_ANSWER) && event->made.answer)
        add_mark(history, state, MARK_ANSWER, event->node);
    else if (event->type == EVENT_PRUNE && event->prune.by == PRUNE_USER)
        add_mark(history, state, MARK_PRUNE, event->node);
    else if (event->type == EVENT_ERROR)
        add_mark(history, state, MARK_ERROR, event->node);

    NodeId winner;
    if (votes_leader_changed(state, event, &history->leader, &winner))
        add_mark(history, state, MARK_LEADER, winner);
}

void history_add(History *history, const State *state, const Event *event)
{
    size_t *last = history->moments.count ? &history->moments.at[history->moments.count - 1] : NULL;
    bool adjoins = last && *last == history->events.count;
    VEC_PUSH(&history->events, *event);
    if (ends_a_moment(event)) {
        VEC_PUSH(&history->moments, history->events.count);
        history->editing = !event_is_move(event);
    } else if (adjoins && prolongs_a_moment(history, event)) {
        ++*last;
    }
    add_marks(history, state, event);
}

void history_apply(const History *history, State *state, size_t from, size_t to)
{
    while (from < to)
        state_apply(state, &history->events.at[from++]);
}

/* How many moments come before a position. */
static int64_t moments_before(const History *history, size_t position)
{
    size_t low = 0, high = history->moments.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->moments.at[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low;
}

size_t history_move(const History *history, size_t position, int64_t count)
{
    int64_t index = count < 0 ? moments_before(history, position) + count
                              : moments_before(history, position + 1) + count - 1;
    if (index >= (int64_t)history->moments.count)
        return history->events.count;
    return history->moments.at[MAX_OF(index, 0)];
}

bool history_after_rollout(const History *history, RolloutId rollout, size_t *position)
{
    VEC_EACH(event, &history->events) {
        bool ends = event->type == EVENT_BACKUP || event->type == EVENT_ABANDON;
        if (rollout ? ends && event->rollout == rollout : event->type == EVENT_START) {
            *position = history_move(history, (size_t)(event - history->events.at), 1);
            return true;
        }
    }
    return false;
}

void history_free(History *history)
{
    VEC_FREE(&history->events);
    VEC_FREE(&history->moments);
    VEC_FREE(&history->marks);
    history->leader = 0;
}
