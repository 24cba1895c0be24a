#include "search/core/history.h"

#include "search/core/votes.h"

#include <string.h>

/* A recount reads every answer. With more than this many it is not made after every event, which
 * would be quadratic, so a new leader may be marked a few events late. */
enum { ANSWERS_AN_EVENT = 256 };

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
    Mark mark = {type, history->events.count, state->rollouts, node};
    if (history->marks.count)
        memcpy(mark.so_far, history->marks.at[history->marks.count - 1].so_far, sizeof mark.so_far);
    mark.so_far[type]++;
    VEC_PUSH(&history->marks, mark);
}

static void add_marks(History *history, const State *state, const Event *event)
{
    if ((event->type == EVENT_NODE || event->type == EVENT_ANSWER) && event->made.answer)
        add_mark(history, state, MARK_ANSWER, event->node);
    else if (event->type == EVENT_PRUNE && event->prune.by == PRUNE_USER)
        add_mark(history, state, MARK_PRUNE, event->node);
    else if (event->type == EVENT_ERROR)
        add_mark(history, state, MARK_ERROR, event->node);

    if (!votes_may_move(state, event) ||
        ++history->uncounted <= state->tree.answers.count / ANSWERS_AN_EVENT)
        return;
    history->uncounted = 0;
    NodeId winner;
    if (votes_leader_changed(state, event, &history->leader, &winner))
        add_mark(history, state, MARK_LEADER, winner);
}

void history_record(History *history, State *state, const Event *event)
{
    size_t *last = history->moments.count ? &history->moments.at[history->moments.count - 1] : NULL;
    bool adjoins = last && *last == history->events.count;
    checkpoints_apply(&history->checkpoints, history->events.count, state, event);
    tape_add(&history->events, event);
    if (ends_a_moment(event)) {
        VEC_PUSH(&history->moments, history->events.count);
        history->editing = !event_is_move(event);
    } else if (adjoins && prolongs_a_moment(history, event)) {
        ++*last;
    }
    add_marks(history, state, event);
}

void history_seek(const History *history, State *state, size_t from, size_t to)
{
    if (to < from)
        from = checkpoints_rewind(&history->checkpoints, state, from, to);
    while (from < to) {
        Event event = tape_at(&history->events, from++);
        state_apply(state, &event);
    }
}

/* The last mark up to a position; or one that counts nothing. */
static const Mark *last_mark(const History *history, size_t position)
{
    static const Mark none;
    size_t low = 0, high = history->marks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->marks.at[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &history->marks.at[low - 1] : &none;
}

unsigned history_marks_within(const History *history, size_t from, size_t to)
{
    const Mark *before = last_mark(history, from), *last = last_mark(history, to);
    unsigned types = 0;
    for (MarkType type = 0; type < MARK_TYPE_COUNT; type++)
        types |= (unsigned)(last->so_far[type] > before->so_far[type]) << type;
    return types;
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
    for (size_t at = 0; at < history->events.count; at++) {
        EventType type = tape_type(&history->events, at);
        bool ends = type == EVENT_BACKUP || type == EVENT_ABANDON;
        if (rollout ? ends && tape_at(&history->events, at).rollout == rollout
                    : type == EVENT_START) {
            *position = history_move(history, at, 1);
            return true;
        }
    }
    return false;
}

void history_free(History *history)
{
    tape_free(&history->events);
    checkpoints_free(&history->checkpoints);
    VEC_FREE(&history->moments);
    VEC_FREE(&history->marks);
    history->leader = 0;
}
