#include "render/drawer.h"

#include "render/pieces.h"
#include "render/report_card.h"

#include <inttypes.h>

enum { WIDE_WIDTH = 110, CHROME_ROWS = 3, MOST_DETAIL_ROWS = 14 };

const char *const tray_names[] = {"memory", "bank", "review", NULL};

static int detail_rows(int height)
{
    return MIN_OF(height * 2 / 5, MOST_DETAIL_ROWS);
}

int drawer_rows(int height)
{
    return MAX_OF(height - detail_rows(height) - CHROME_ROWS, 1);
}

static void draw_tabs(Grid *grid, int y, const Drawer *drawer)
{
    static const char *const names[TRAY_COUNT] = {"This search", "Bank", "To review"};
    Page line = {0};
    for (Tray tray = drawer->alone ? TRAY_BANK : TRAY_SEARCH; tray < TRAY_COUNT; tray++) {
        bool shown = tray == drawer->tray;
        page_addf(&line, shown ? STYLE_KEY : STYLE_DIM, "%s%s ", shown ? " [" : "  ", names[tray]);
        page_add_count(&line, shown ? STYLE_KEY : STYLE_DIM, drawer->totals[tray]);
        page_add(&line, STYLE_KEY, shown ? "]" : " ");
    }
    page_add(&line, STYLE_DIM, " (Tab) ");
    page_add_page(&line, &drawer->aside);
    grid_rule(grid, y, &line);
    page_free(&line);
}

static void draw_slot(Grid *grid, Rect row, const Drawer *drawer, const Slot *slot, bool chosen)
{
    Page line = {0};
    page_addf(&line, STYLE_STRONG, "%c%c", chosen ? '>' : ' ', slot->marked ? '*' : ' ');
    if (drawer->tray == TRAY_REVIEW && slot->group_size)
        page_addf(&line, STYLE_STRONG, "%4" PRId64 "× %s", slot->group_seen,
                  slot->group_size > 1 ? "┬" : " ");
    else if (drawer->tray == TRAY_REVIEW)
        page_addf(&line, STYLE_RULE, "%6s%s", "", slot->follows ? "│" : " ");
    card_add_row(&line, &slot->card, drawer->tray != TRAY_SEARCH, row.width >= WIDE_WIDTH);
    grid_line(grid, (Rect){row.x, row.y, row.width - 1, 1}, &line);
    if (chosen)
        grid_select(grid, row);
    page_free(&line);
}

void drawer_draw(Grid *grid, Rect area, const Drawer *drawer)
{
    int rows = drawer_rows(area.height), rule = area.y + 2 + rows;
    draw_tabs(grid, area.y, drawer);
    if (!drawer->count) {
        grid_page(grid, (Rect){4, area.y + 2, area.width - 8, area.height - 2}, &drawer->detail, 0);
        return;
    }

    Page line = {0};
    page_add(&line, STYLE_TITLE, drawer->tray == TRAY_REVIEW ? "  GROUP  " : "  ");
    card_add_heading(&line, area.width >= WIDE_WIDTH);
    grid_line(grid, (Rect){0, area.y + 1, area.width, 1}, &line);
    for (size_t i = 0; i < drawer->slots.count; i++)
        draw_slot(grid, (Rect){0, area.y + 2 + (int)i, area.width, 1}, drawer, &drawer->slots.at[i],
                  drawer->top + i == drawer->cursor);

    page_clear(&line);
    page_addf(&line, STYLE_DIM, " %zu of %zu ", drawer->cursor + 1, drawer->count);
    grid_rule(grid, rule, &line);
    page_free(&line);
    Rect detail = {1, rule + 1, area.width - 2, area.y + area.height - rule - 1};
    if (grid_page(grid, detail, &drawer->detail, 0) > detail.height)
        grid_text(grid, (Rect){area.width - 20, rule, 19, 1}, STYLE_DIM, " Enter shows more ");
}

void drawer_clear(Drawer *drawer)
{
    VEC_EACH(slot, &drawer->slots)
        card_free(&slot->card);
    VEC_FREE(&drawer->slots);
    page_free(&drawer->aside);
    page_free(&drawer->detail);
}
