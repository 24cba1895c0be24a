/* The scorer's model, which is ordinal: one sum of weights, cut into the five grades.
 *
 *       Bad    |  Poor  |  Fair  |  Good  |  Perfect        The chance that a step's grade is
 *     ─────────┴────────┴───▲────┴────────┴─────────▶       above a cut is the logistic function
 *                          sum                              of how far its sum is above that cut.
 *
 * So a feature has one weight, which says both how it ranks a step and how it moves its grade. */
#pragma once

#include "search/prm/grades.h"

#include <stdbool.h>

enum { FEATURE_COUNT = 10, CUT_COUNT = GRADE_BINS - 1 };

/* All that the model sees of a step. */
typedef struct {
    bool shows[FEATURE_COUNT];
    double progress; /* the share of the puzzle's moves that were made before it */
} Traits;

typedef struct {
    double features[FEATURE_COUNT];
    double progress;
    double cuts[CUT_COUNT]; /* rising */
} Weights;

double logistic(double x);

double ordinal_sum(const Weights *weights, const Traits *step);

/* The chance that a step with this sum has `grade` or a higher one; 0 for GRADE_BINS. */
double ordinal_at_least(const Weights *weights, double sum, StepGrade grade);

double ordinal_chance(const Weights *weights, double sum, StepGrade grade);
double ordinal_value(const Weights *weights, double sum); /* the mean over the grades */
