#include "render/timeline.h"

#include "render/story.h"

/* Where several fall on one cell, the later in this table shows. */
static const struct {
    MarkType type;
    char sign;
    Style style;
    const char *meaning;
} signs[] = {{MARK_ANSWER, '=', STYLE_GOOD, "an answer"},
             {MARK_ERROR, '?', STYLE_BAD, "an error"},
             {MARK_LEADER, '*', STYLE_BEST, "a new leader"},
             {MARK_PRUNE, 'x', STYLE_USER, "your prune"}};

static int column_of(const History *history, size_t position, int width)
{
    size_t start = history->moments.at[0], span = history->events.count - start;
    if (!span || position <= start)
        return span ? 0 : width - 1;
    return (int)((position - start) * (size_t)(width - 1) / span);
}

/* The last position that falls on a column. */
static size_t end_of_column(const History *history, int column, int width)
{
    size_t start = history->moments.at[0], span = history->events.count - start;
    if (column == width - 1)
        return history->events.count;
    return span ? start + ((size_t)(column + 1) * span - 1) / (size_t)(width - 1) : 0;
}

/* The row in `signs` of the greatest mark after position `from` and up to `to`; or -1. */
static int sign_within(const History *history, size_t from, size_t to)
{
    unsigned types = history_marks_within(history, from, to);
    int sign = COUNT_OF(signs) - 1;
    while (sign >= 0 && !(types >> signs[sign].type & 1))
        sign--;
    return sign;
}

void timeline_draw(Grid *grid, Rect row, const View *view)
{
    const History *history = view->history;
    Rect track = {row.x + 7, row.y, row.width - 8, 1};
    int now = column_of(history, view_position(view), track.width);
    grid_fill(grid, row, U'─', STYLE_RULE);
    grid_text(grid, (Rect){row.x + 1, row.y, 6, 1}, STYLE_TITLE, " Time ");
    if (view->past)
        grid_fill(grid, (Rect){track.x, row.y, now, 1}, grid->ascii ? '#' : U'━', STYLE_ACTIVE);
    for (int x = 0; x < track.width; x++) {
        int sign = sign_within(history, x ? end_of_column(history, x - 1, track.width) : 0,
                               end_of_column(history, x, track.width));
        if (sign >= 0)
            grid_put(grid, track.x + x, row.y, (uint32_t)signs[sign].sign, signs[sign].style);
    }
    if (view->past)
        grid_put(grid, track.x + now, row.y, U'●', STYLE_KEY);
}

static bool is_told(const History *history, size_t index)
{
    Event event = tape_at(&history->events, index);
    return story_tells(&event);
}

static void tell(Page *page, const View *view, size_t index)
{
    Event event = tape_at(&view->history->events, index);
    story_tell(page, view->live, &event);
}

/* The position before the last `*rows` told events up to `position`. There may be fewer. */
static size_t back_over(const History *history, size_t position, size_t *rows)
{
    size_t found = 0;
    while (position && found < *rows)
        found += is_told(history, --position);
    *rows = found;
    return position;
}

void timeline_add_recent(Page *page, const View *view, size_t rows)
{
    const History *history = view->history;
    if (!history)
        return;
    for (size_t at = back_over(history, view_position(view), &rows); at < view_position(view);
         at++) {
        if (is_told(history, at)) {
            tell(page, view, at);
            page_end_line(page);
        }
    }
}

static void add_sign(Page *row, int sign)
{
    if (sign < 0)
        page_add(row, STYLE_PLAIN, "  ");
    else
        page_addf(row, signs[sign].style, "%c ", signs[sign].sign);
}

static void draw_legend(Grid *grid, Rect area)
{
    Page row = {0};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        page_addf(&row, signs[i].style, "   %c ", signs[i].sign);
        page_add(&row, STYLE_DIM, signs[i].meaning);
    }
    grid_line(grid, area, &row);
    page_free(&row);
}

void timeline_draw_events(Grid *grid, Rect area, const View *view)
{
    const History *history = view->history;
    size_t position = view_position(view), height = (size_t)area.height - 1, later = 0;
    for (size_t at = position; at < history->events.count && later < height / 2; at++)
        later += is_told(history, at);
    size_t earlier = height - later, at = back_over(history, position, &earlier), one = 1;
    size_t told = back_over(history, at, &one); /* so that the first row has its marks too */
    draw_legend(grid, area);

    Page row = {0};
    for (size_t y = 1; at < history->events.count && y <= height; at++) {
        if (!is_told(history, at))
            continue;
        Rect line = {area.x, area.y + (int)y, area.width, 1};
        page_clear(&row);
        page_add(&row, STYLE_STRONG, y == earlier ? "> " : "  ");
        add_sign(&row, sign_within(history, told + one, at + 1));
        tell(&row, view, at);
        if (y > earlier)
            VEC_EACH(glyph, &row.glyphs)
                glyph->style = STYLE_DIM;
        grid_line(grid, line, &row);
        if (y++ == earlier)
            grid_select(grid, line);
        told = at + 1 - one;
    }
    page_free(&row);
}
