/* The world of a navigation search, drawn: where the agent has been, and where a plan would go. */
#pragma once

#include "render/grid.h"
#include "search/core/state.h"

/* The columns that it would like; 0 if there is no world. */
int chart_width(const State *state);

void chart_add_title(Page *title, const State *state);

/* The plan is the way to `cursor` if that is below the agent, and otherwise the best line. */
void chart_draw(Grid *grid, Rect area, const State *state, NodeId cursor);
