/* From a command line to an open search. Close the app even on failure. */
#pragma once

#include "sessions/import/import.h"
#include "tui/app.h"
#include "tui/flags.h"

bool launch_new(App *app, const Invocation *invocation, Error *error);
bool launch_saved(App *app, const Invocation *invocation, const char *path, Error *error);
bool launch_import(App *app, const Invocation *invocation, const Import *import, size_t index,
                   Error *error);
bool launch_bank(App *app, const Invocation *invocation, Error *error); /* with no search */
bool launch_following(App *app, const Invocation *invocation, Error *error);

/* A lesson has no bank, no model and no file, and takes no option from the config. Its commands
 * replace one search by another: a puzzle (with NULL, the usual one), or a copy of a session. */
bool launch_lesson(App *app, const Invocation *invocation, const Lesson *lesson, Error *error);
bool launch_afresh(App *app, const char *puzzle, Error *error);
bool launch_recording(App *app, int fd, const char *name, Error *error);

/* Whether the flags and the terminal allow the screen. */
bool launch_wants_screen(const Invocation *invocation);
