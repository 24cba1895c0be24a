/* The band of a lesson's words, under whichever view is shown. */
#pragma once

#include "render/view.h"

/* A lesson's band has this many rows for its words. It takes more only from the view above. */
enum { BAND_LESSON_ROWS = 4 };

/* The rows that its words need on a screen of that width. */
int band_text_rows(const Band *band, int width);

/* The rows that the band takes, its rule included; 0 if there is none. */
int band_rows(const View *view);
bool band_fits(const View *view);
void band_draw(Grid *grid, Rect area, const View *view);
