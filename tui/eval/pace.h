/* The progress of an evaluation, with the time that is left. */
#pragma once

#include "search/batch/eval/fleet.h"
#include "search/batch/eval/forecast.h"
#include "tui/output.h"

typedef struct {
    size_t search;
    int64_t ms; /* by the clock */
} Start;

typedef struct {
    size_t problems, variants, done;
    Workload *loads; /* for each variant */
    VEC(Start) flying;
    Meter meter;
} Pace;

Pace pace_new(size_t problems, size_t variants);

/* Searches are numbered problem by problem. */
void pace_start(Pace *pace, size_t search);
void pace_stop(Pace *pace, size_t search); /* done or not */
void pace_count(Pace *pace, size_t search, double seconds);

/* On a terminal it is redrawn, and elsewhere logged now and then. */
void pace_show(Pace *pace, const FleetStatus *status);
void pace_end(Pace *pace);
