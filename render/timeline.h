/* The search over time: a one-row timeline, and the list of its events. */
#pragma once

#include "render/grid.h"
#include "render/view.h"

/* Marks for answers, prunes, errors and changes of leader, and a dot for the moment shown. */
void timeline_draw(Grid *grid, Rect row, const View *view);

/* The events around the moment shown, with the cursor on its last. */
void timeline_draw_events(Grid *grid, Rect area, const View *view);

/* Adds the last `rows` events up to the moment shown, a line each; with SIZE_MAX, all of them. */
void timeline_add_recent(Page *page, const View *view, size_t rows);
