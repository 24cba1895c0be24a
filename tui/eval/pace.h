/* The progress of an evaluation, with the time that is left. */
#pragma once

#include "search/batch/eval/fleet.h"
#include "tui/output.h"

typedef struct {
    size_t problems, variants, done;
    struct Lap {
        size_t count;
        double seconds;
    } * laps; /* the searches that each variant has done */
    Meter meter;
    int64_t logged;
} Pace;

Pace pace_new(size_t problems, size_t variants);

/* Searches are numbered problem by problem. */
void pace_count(Pace *pace, size_t search, double seconds);

/* On a terminal it is redrawn, and elsewhere logged now and then. */
void pace_show(Pace *pace, const FleetStatus *status);
void pace_end(Pace *pace);
