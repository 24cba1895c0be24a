/* A screenful of cells. Drawing is clipped to it, so no layout can write out of bounds. */
#pragma once

#include "render/page.h"

typedef struct {
    uint32_t character; /* 0 in the right half of a wide one */
    uint32_t mark;      /* a combining mark, or 0 */
    uint8_t style;
    bool selected;
} Cell;

typedef struct {
    Cell *cells;
    int width, height;
    bool ascii;
    int caret_x, caret_y; /* where the terminal's cursor goes; caret_y is -1 to hide it */
} Grid;

typedef struct {
    int x, y, width, height;
} Rect;

Grid grid_new(int width, int height, bool ascii);
void grid_free(Grid *grid);

static inline Cell *grid_cell(const Grid *grid, int x, int y)
{
    return &grid->cells[y * grid->width + x];
}

void grid_put(Grid *grid, int x, int y, uint32_t character, Style style);
void grid_fill(Grid *grid, Rect area, uint32_t character, Style style);
void grid_select(Grid *grid, Rect area);

/* Draws one line, cut with an ellipsis if it is wider than `area`. Returns its width. */
int grid_line(Grid *grid, Rect area, const Page *line);
int grid_text(Grid *grid, Rect area, Style style, const char *text);

/* A rule right across, with a title on it unless that is NULL. */
void grid_rule(Grid *grid, int y, const Page *title);

/* Draws a page, wrapped, from its row `skip`. Returns how many rows the whole page takes. */
int grid_page(Grid *grid, Rect area, const Page *page, int skip);

int page_rows(const Page *page, int width);
int page_width(const Page *line);
int glyph_width(uint32_t character);

/* Adds the grid as lines of a page, or of text. */
void grid_add_to_page(const Grid *grid, Page *page);
void grid_write(const Grid *grid, Text *text);
