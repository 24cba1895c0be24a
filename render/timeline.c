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

void timeline_draw(Grid *grid, Rect row, const View *view)
{
    const History *history = view->history;
    Rect track = {row.x + 7, row.y, row.width - 8, 1};
    int now = column_of(history, view_position(view), track.width);
    grid_fill(grid, row, U'─', STYLE_RULE);
    grid_text(grid, (Rect){row.x + 1, row.y, 6, 1}, STYLE_TITLE, " Time ");
    if (view->past)
        grid_fill(grid, (Rect){track.x, row.y, now, 1}, grid->ascii ? '#' : U'━', STYLE_ACTIVE);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        VEC_EACH(mark, &history->marks)
            if (mark->type == signs[i].type)
                grid_put(grid, track.x + column_of(history, mark->position, track.width), row.y,
                         (uint32_t)signs[i].sign, signs[i].style);
    if (view->past)
        grid_put(grid, track.x + now, row.y, U'●', STYLE_KEY);
}

/* The position before the last `*rows` told events up to `position`. There may be fewer. */
static size_t back_over(const History *history, size_t position, size_t *rows)
{
    size_t found = 0;
    while (position && found < *rows)
        found += story_tells(&history->events.at[--position]);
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
        if (story_tells(&history->events.at[at])) {
            story_tell(page, view->live, &history->events.at[at]);
            page_end_line(page);
        }
    }
}

/* The sign of the greatest mark from position `from` up to `to`. */
static void add_sign(Page *row, const History *history, size_t from, size_t to)
{
    for (size_t i = COUNT_OF(signs); i--;) {
        VEC_EACH(mark, &history->marks) {
            if (mark->type == signs[i].type && mark->position > from && mark->position <= to) {
                page_addf(row, signs[i].style, "%c ", signs[i].sign);
                return;
            }
        }
    }
    page_add(row, STYLE_PLAIN, "  ");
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
        later += story_tells(&history->events.at[at]);
    size_t earlier = height - later, at = back_over(history, position, &earlier), one = 1;
    size_t told = back_over(history, at, &one); /* so that the first row has its marks too */
    draw_legend(grid, area);

    Page row = {0};
    for (size_t y = 1; at < history->events.count && y <= height; at++) {
        if (!story_tells(&history->events.at[at]))
            continue;
        Rect line = {area.x, area.y + (int)y, area.width, 1};
        page_clear(&row);
        page_add(&row, STYLE_STRONG, y == earlier ? "> " : "  ");
        add_sign(&row, history, told + one, at + 1);
        story_tell(&row, view->live, &history->events.at[at]);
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
