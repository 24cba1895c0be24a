/* How long an evaluation has yet to run. The searches that end first are the quick ones, so those
 * that are still in flight count too. */
#pragma once

#include <stddef.h>

/* One variant's searches. */
typedef struct {
    size_t done, left; /* `left` includes those in flight */
    double seconds;    /* of those that are done */
} Workload;

typedef struct {
    size_t variant;
    double seconds; /* so far */
} Underway;

/* Variants differ many times over in cost, so this is NAN until each that has any left has begun
 * one, and some search has ended. */
double forecast_seconds(const Workload *loads, size_t variants, const Underway *searches,
                        size_t count);
