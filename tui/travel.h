/* Time travel. Going back rewinds a copy of the state, and calls no model and changes no
 * file. Steering from there forks: a new session takes the events so far, and the old one is left
 * whole. */
#pragma once

#include "tui/app.h"

/* Shows the search at a position of its history, and pauses it. The end of the history is live. */
void travel_to(App *app, size_t position);

/* Brings that copy up to the present, so that the first step back need not wait for one. */
void travel_keep_up(App *app);

/* Goes on in a new session from the moment shown. The old one is held until travel_settle(). */
bool travel_fork(App *app, Error *error);

/* Lets go of the old session; or, if what the fork was for has failed, goes back to it. */
void travel_settle(App *app, bool stay);

/* Drops an unrecorded search and all its past, for another to take its place in the Teach view. */
void travel_forget(App *app);

/* Starts the engine on a state that was replayed into `app->history`. */
bool travel_resume(App *app, State *state, Error *error);
