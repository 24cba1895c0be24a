/* Two searches of one puzzle from one seed, which differ only in some settings. They are run to
 * their ends at once, with no bank and no session, and what each rollout found is kept. */
#pragma once

#include "search/core/state.h"

enum { RACE_MOST_ROLLOUTS = 5000, RACE_MOST_SECONDS = 3 };

/* One rollout. A value is how near its ending came to the target: 1 is a solution. */
typedef struct {
    double value, best;
    uint32_t nodes;
    size_t opening; /* its first step, among the runner's */
} Lap;

typedef struct {
    char *settings;
    VEC(Lap) laps;
    VEC(char *) openings;
    size_t solved; /* the rollouts up to its first solution; 0 if it found none */
} Runner;

/* All zeros is no race. */
typedef struct {
    char *problem;
    int64_t seed;
    Runner runners[2];
} Race;

/* `sides` is as in "c=0.1 vs c=3", or "prism vs rest transpositions=on". Both start from the
 * options of `state`. A bare name is a method, and `memory` stands for both memories. */
bool race_run(Race *race, const State *state, const char *sides, Error *error);
void race_free(Race *race);

static inline size_t race_length(const Race *race)
{
    return MAX_OF(race->runners[0].laps.count, race->runners[1].laps.count);
}
