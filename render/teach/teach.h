/* The Teach view, and a race. */
#pragma once

#include "render/view.h"

/* Each takes all but the footer, the status line included. */
void teach_draw(Grid *grid, Rect area, const State *state, const View *view);
void race_draw(Grid *grid, Rect area, const View *view);

void teach_draw_legend(Grid *grid, int y);

/* The same as lines of text, for where there is no screen. */
void teach_report(Page *page, const State *state, const View *view);
void race_report(Page *page, const Race *race);

/* How a side stood after so many rollouts, as "solved it in 33 rollouts". */
void race_add_outcome(Text *text, const Runner *runner, size_t laps);
