/* `set model`, `set judge` and their like: another model for a seat of a live search. It is no
 * event, so a session cannot ask for it and `undo` does not take it back; each call records its
 * model. */
#pragma once

#include "search/core/ids.h"
#include "tui/command.h"
#include "tui/models.h"

/* A model that has lost its seats, and may still be answering. */
typedef struct {
    Guest guest;
    bool released;    /* the engine has acknowledged the change */
    CallId last_call; /* that there was by then */
} Leaver;

typedef struct {
    char *given[SEAT_COUNT];         /* since the start; NULL where the preferences still hold */
    char *key_variables[SEAT_COUNT]; /* each for its seat's next model */
    VEC(Leaver) leavers;
} Seating;

/* Whether `set` on this name is for seating_set(). */
bool seating_takes(const char *name);

/* With no value, it shows the seat's model. Otherwise it returns once the new one has answered, and
 * on failure nothing has changed. */
bool seating_set(App *app, const char *name, const char *value, Result *result, Error *error);

/* Closes the leavers that have nothing left to say. No command may be awaiting its ack. */
void seating_tidy(App *app);

void seating_free(Seating *seating); /* once the engine has stopped */
