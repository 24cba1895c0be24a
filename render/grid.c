#include "render/grid.h"

#include <uchar.h>
#include <wchar.h>

enum { LEAST_ELIDED = 16 };

Grid grid_new(int width, int height, bool ascii)
{
    Grid grid = {alloc_zeroed((size_t)width * (size_t)height, sizeof(Cell)), width, height, ascii,
                 .caret_y = -1};
    grid_fill(&grid, (Rect){0, 0, width, height}, ' ', STYLE_PLAIN);
    return grid;
}

void grid_free(Grid *grid)
{
    free(grid->cells);
}

int glyph_width(uint32_t character)
{
    int width = wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

static bool is_inside(const Grid *grid, int x, int y)
{
    return x >= 0 && y >= 0 && x < grid->width && y < grid->height;
}

/* Returns the cells taken. A character that the locale cannot show becomes a question mark. */
static int put(Grid *grid, int x, int y, uint32_t character, Style style)
{
    int width = glyph_width(character);
    if (grid->ascii)
        character = glyph_ascii(character);
    if (wcwidth((wchar_t)character) < 0)
        character = '?';
    if (!width && is_inside(grid, x - 1, y))
        grid_cell(grid, x - 1, y)->mark = character;
    if (!width || !is_inside(grid, x, y) || !is_inside(grid, x + width - 1, y))
        return width;

    /* Half of a wide character must not outlive its other half. */
    Cell *cell = grid_cell(grid, x, y);
    if (x && !cell->character && cell[-1].character > 0x7F)
        cell[-1].character = ' ';
    if (x + width < grid->width && !cell[width].character)
        cell[width].character = ' ';
    cell[0] = (Cell){character, .style = (uint8_t)style};
    if (width == 2)
        cell[1] = (Cell){0, .style = (uint8_t)style};
    return width;
}

void grid_put(Grid *grid, int x, int y, uint32_t character, Style style)
{
    put(grid, x, y, character, style);
}

void grid_fill(Grid *grid, Rect area, uint32_t character, Style style)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            put(grid, x, y, character, style);
}

void grid_select(Grid *grid, Rect area)
{
    for (int x = area.x; x < area.x + area.width; x++)
        if (is_inside(grid, x, area.y))
            grid_cell(grid, x, area.y)->selected = true;
}

static int width_of(const Glyph *from, const Glyph *to)
{
    int width = 0;
    for (; from < to; from++)
        width += glyph_width(from->character);
    return width;
}

/* Where a row that starts at `from` ends: at the last space that fits, or else at the edge. */
static const Glyph *row_end(const Glyph *from, const Glyph *to, int width)
{
    const Glyph *space = NULL;
    for (const Glyph *at = from; at < to; at++) {
        if (at->character == ' ' && at > from && at[-1].character != ' ')
            space = at;
        if (at->hang)
            space = NULL;
        if ((width -= glyph_width(at->character)) < 0)
            return space ? space : MAX_OF(at, from + 1);
    }
    return to;
}

/* The end of a line that is kept when it is cut: three fifths of the room that its text has. */
static const Glyph *kept_tail(const Glyph *from, const Glyph *to, int width)
{
    for (; from < to && !from->elide; from++)
        width -= glyph_width(from->character);
    int room = from < to && width >= LEAST_ELIDED ? width * 3 / 5 : 0;
    const Glyph *tail = to;
    while (tail > from && room > 0 && (room -= glyph_width(tail[-1].character)) >= 0)
        tail--;
    /* Half a number would read as another number. */
    const Glyph *word = tail;
    while (word < to && word[-1].character != ' ')
        word++;
    return word < to ? word : tail;
}

static int draw_row(Grid *grid, Rect area, const Glyph *from, const Glyph *to)
{
    bool cut = width_of(from, to) > area.width;
    const Glyph *tail = cut ? kept_tail(from, to, area.width) : to;
    int x = 0, room = area.width - cut - (tail < to ? width_of(tail, to) + 2 : 0);
    for (const Glyph *head = tail < to ? row_end(from, to, room) : to;
         from < head && x + glyph_width(from->character) <= room; from++)
        x += put(grid, area.x + x, area.y, from->character, from->style);
    const char32_t *gap = tail == to ? U"…" : grid->ascii ? U"..." : U" … ";
    for (; cut && *gap && x < area.width && from < to; gap++)
        x += put(grid, area.x + x, area.y, *gap, from->style);
    for (; tail < to; tail++)
        x += put(grid, area.x + x, area.y, tail->character, tail->style);
    return x;
}

static const Glyph *page_end(const Page *page)
{
    return page->glyphs.count ? page->glyphs.at + page->glyphs.count : page->glyphs.at;
}

static const Glyph *line_end(const Glyph *from, const Glyph *end)
{
    while (from < end && from->character != '\n')
        from++;
    return from;
}

int page_width(const Page *line)
{
    return width_of(line->glyphs.at, line_end(line->glyphs.at, page_end(line)));
}

int grid_line(Grid *grid, Rect area, const Page *line)
{
    return draw_row(grid, area, line->glyphs.at, line_end(line->glyphs.at, page_end(line)));
}

int grid_text(Grid *grid, Rect area, Style style, const char *text)
{
    Page line = {0};
    page_add_clipped(&line, style, text);
    int width = grid_line(grid, area, &line);
    page_free(&line);
    return width;
}

void grid_rule(Grid *grid, int y, const Page *title)
{
    grid_fill(grid, (Rect){0, y, grid->width, 1}, U'─', STYLE_RULE);
    if (title)
        grid_line(grid, (Rect){1, y, grid->width - 2, 1}, title);
}

/* `row` counts from the top of `area`, and starts negative for rows scrolled out of sight. */
static int draw_wrapped(Grid *grid, Rect area, const Glyph *from, const Glyph *to, int row)
{
    int hang = 0, indent = 0;
    bool clip = false;
    for (const Glyph *at = from; at < to; at++) {
        clip |= at->clip;
        hang = at->hang ? MIN_OF(width_of(from, at), area.width / 2) : hang;
    }
    do {
        const Glyph *end = clip ? to : row_end(from, to, area.width - indent);
        if (grid && row >= 0 && row < area.height)
            draw_row(grid, (Rect){area.x + indent, area.y + row, area.width - indent, 1}, from,
                     end);
        for (from = end; from < to && from->character == ' ';)
            from++;
        indent = hang;
        row++;
    } while (from < to);
    return row;
}

int grid_page(Grid *grid, Rect area, const Page *page, int skip)
{
    int row = -skip;
    for (const Glyph *from = page->glyphs.at, *end = page_end(page); from < end;) {
        const Glyph *to = line_end(from, end);
        row = draw_wrapped(grid, area, from, to, row);
        from = to + (to < end);
    }
    return row + skip;
}

int page_rows(const Page *page, int width)
{
    return grid_page(NULL, (Rect){.width = width}, page, 0);
}

void grid_add_to_page(const Grid *grid, Page *page)
{
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0; x < grid->width; x++) {
            const Cell *cell = grid_cell(grid, x, y);
            if (cell->character)
                VEC_PUSH(&page->glyphs, (Glyph){cell->character, cell->style, .clip = true});
            if (cell->mark)
                VEC_PUSH(&page->glyphs, (Glyph){.character = cell->mark, .style = cell->style});
        }
        page_end_line(page);
    }
}

void grid_write(const Grid *grid, Text *text)
{
    Page page = {0};
    grid_add_to_page(grid, &page);
    page_write(&page, false, text);
    page_free(&page);
}
