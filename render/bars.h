/* The rows above and below the panes: status, key hints, and the message or the prompt. */
#pragma once

#include "render/grid.h"
#include "render/view.h"

void bars_draw_status(Grid *grid, const State *state, const View *view);

/* A long message grows upwards, over the panes. With none, `narrate` tells of the latest event. */
void bars_draw_footer(Grid *grid, const State *state, const View *view, bool narrate);
