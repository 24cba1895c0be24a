/* One task of a fleet, from its start to its end. */
#pragma once

#include "search/batch/eval/fleet.h"

typedef struct {
    Task task;
    Engine *engine;
    Replica *replica;       /* NULL while it is stranded by a failure */
    const Replica *left;    /* where that was */
    VEC(Endpoint *) copies; /* all that the engine was ever lent */
    Endpoint *seats[SEAT_COUNT];
    int64_t reserve; /* the tokens that its calls in flight may cost */
    int64_t wasted;  /* those that were generated in replies that then failed */
    int failures;
    char *fault; /* the last of those, or NULL */
    bool knows_gold;
} Voyage;

int64_t voyage_first_reserve(const Task *task);

/* `replica` has been taken for it. Returns NULL on failure. */
Voyage *voyage_begin(const Task *task, Replica *replica, Error *error);

/* Takes the engine's messages, and adds what they cost. Returns whether the search is over. */
bool voyage_hear(Voyage *voyage, int64_t *calls, int64_t *tokens);

void voyage_move(Voyage *voyage, Replica *replica);

/* Stops the engine. `*end` becomes TASK_FAILED if what is done cannot be graded. */
const State *voyage_end(Voyage *voyage, TaskEnd *end);
void voyage_free(Voyage *voyage);
