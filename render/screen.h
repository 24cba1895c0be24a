/* The whole screen, as a pure function of the state, the view and the size. */
#pragma once

#include "render/grid.h"
#include "render/view.h"

/* A grid of the view's size, which the caller frees. */
Grid screen_draw(const State *state, const View *view);

/* How many rows the outline, or a full-screen page, has at the view's size. */
int screen_outline_rows(const View *view);
int screen_page_rows(const View *view);
int screen_drawer_rows(const View *view);

/* How far the full-screen page can be scrolled. */
int screen_last_scroll(const View *view);
