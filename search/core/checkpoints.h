/* The way back through a search. Every few thousand events, a checkpoint copies all of the state
 * but its tree, and begins a trail of what is overwritten there.
 *
 *     0 ──────── A ──────── B ──────── C ─────▶ now
 *                     ▲ here
 *
 * To reach `here`, a state follows the trails of C, B and A back, takes the rest from A, and
 * replays the events from A to `here`.
 *
 * Checkpoints lie further apart as the copies grow, so they cost only so many bytes an event. */
#pragma once

#include "search/core/state.h"
#include "search/core/trail.h"

typedef struct {
    size_t position; /* how many events had been applied */
    State rest;      /* with an empty tree */
    Trail trail;
} Checkpoint;

/* All zeros is none yet. */
typedef struct {
    VEC(Checkpoint) list;
    size_t due;     /* the position of the next */
    size_t spacing; /* the events between two, to fix that; 0 leaves it to their size */
} Checkpoints;

/* Applies the event that follows `position`, in a way that can be taken back. */
void checkpoints_apply(Checkpoints *checkpoints, size_t position, State *state, const Event *event);

/* Takes a state at position `from` back to the last checkpoint that is not after `to`, and returns
 * the position of that. */
size_t checkpoints_rewind(const Checkpoints *checkpoints, State *state, size_t from, size_t to);

void checkpoints_free(Checkpoints *checkpoints);
