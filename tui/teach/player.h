/* Moving through the Teach view's frames, or a race's rollouts: by hand, or by the clock. */
#pragma once

#include "render/outline.h"
#include "tui/command.h"

void player_open(App *app);

/* One frame on. Past the end of what is recorded, the engine makes it. */
bool player_advance(App *app, Error *error);
bool player_rewind(App *app, Error *error);

/* Queues the next frame if one is due. Returns the milliseconds until another is, or -1. */
int player_tick(App *app);

/* Moves among the nodes that are drawn. */
void player_move(App *app, Motion motion);

/* Puts the view's cursor where the drawing has it, so that `.` means what it seems to. */
void player_place_cursor(App *app);

/* Whether nothing is left to advance to. An edit may have reopened a search that had stopped, so
 * this is known only once a frame has been asked for. */
bool player_is_at_end(const App *app);
