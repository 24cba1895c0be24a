/* Every event of a search, with the moments that one can go back to and the marks on its timeline.
 * A position is a number of events applied. */
#pragma once

#include "search/core/checkpoints.h"
#include "search/core/tape.h"

typedef enum { MARK_ANSWER, MARK_LEADER, MARK_PRUNE, MARK_ERROR, MARK_TYPE_COUNT } MarkType;

extern const char *const mark_names[];

/* MARK_PRUNE is a prune by the user. MARK_LEADER's node is the new final answer's last step. */
typedef struct {
    MarkType type;
    size_t position;                  /* just after it happened */
    RolloutId rollouts;               /* how many had begun by then */
    NodeId node;                      /* NODE_NONE if the leader has gone and there is no other */
    uint32_t so_far[MARK_TYPE_COUNT]; /* how many of each type there are, with this one */
} Mark;

/* All zeros is an empty history. */
typedef struct {
    Tape events;
    Checkpoints checkpoints;
    VEC(size_t) moments; /* the start, and the end of each phase and each edit; ascending */
    VEC(Mark) marks;
    bool editing;     /* the last moment is no phase of a rollout */
    NodeId leader;    /* the class of the last MARK_LEADER; 0 for none */
    size_t uncounted; /* events that may have moved the vote since the leader was looked for */
} History;

/* Applies an event to `state`, which is at the end of the history, and adds it. */
void history_record(History *history, State *state, const Event *event);

/* Takes a state from one position to another. Going back costs little however far it is, and going
 * forward is a replay. */
void history_seek(const History *history, State *state, size_t from, size_t to);

/* The types of the marks after position `from` and up to `to`, a bit for each. */
unsigned history_marks_within(const History *history, size_t from, size_t to);

/* The position `count` moments after this one, or before it if negative, within what there is. */
size_t history_move(const History *history, size_t position, int64_t count);

/* Just after that rollout ended; for 0, the start. Returns false if it has not ended. */
bool history_after_rollout(const History *history, RolloutId rollout, size_t *position);

void history_free(History *history);
