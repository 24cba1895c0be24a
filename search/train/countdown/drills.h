/* The drills that Countdown's scorer learns from: sibling steps, out of searches of made-up
 * puzzles. The searches use no scorer, so they do not depend on the weights that they replace. */
#pragma once

#include "search/base/error.h"
#include "search/domains/countdown/ordinal.h"

#include <stdint.h>

typedef struct {
    Traits traits;
    StepGrade grade; /* of its labelled value */
} GradedStep;

typedef struct {
    GradedStep chosen, rejected; /* a right step, and a wrong sibling */
    GradedStep stray;            /* a wrong step as deep as those, from anywhere in the tree */
} Drill;

typedef VEC(Drill) DrillList;

/* Searches `puzzles` puzzles, which `seed` fixes, and adds the pairs of those that get solved. */
bool drills_grow(DrillList *drills, uint64_t seed, unsigned puzzles, Error *error);
