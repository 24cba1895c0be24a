/* A search of a puzzle that runs flat out, and stops for nothing but its number of nodes. */
#pragma once

#include "search/engine/engine.h"
#include "sessions/session.h"

#include <time.h>

typedef struct {
    Arena arena;
    Session *session; /* or NULL */
    Engine *engine;
    double began; /* when it was told to run, by CLOCK_MONOTONIC */
    bool stopped;
} Sprint;

typedef struct {
    const char *puzzle, *method, *nodes, *seed;
    const char *path; /* where to record; NULL for no recording */
} Course;

/* The engine is ready, and has been told to run. */
void sprint_begin(Sprint *sprint, Course course);

/* Waits for some events, and hands each to `take` unless that is NULL. */
void sprint_receive(Sprint *sprint, void (*take)(void *context, const Event *event), void *context);

/* Returns how many nodes it made. */
size_t sprint_end(Sprint *sprint);

/* Ends the program with the error, unless `ok`. */
void require(bool ok, const Error *error);

double seconds_by(clockid_t clock);
