#include "render/draft.h"

#include "search/base/utf8.h"

#include <string.h>

enum { MOST_BOX_ROWS = 3 };

static void add_flat(Page *page, Style style, const char *start, size_t length)
{
    char *flat = alloc_substring(start, length);
    for (char *at = flat; *at; at++)
        *at = is_space(*at) ? ' ' : *at;
    page_add(page, style, flat);
    free(flat);
}

/* The caret is drawn as a cell, so that it wraps with the text. Returns the page up to it. */
static Page add_typing(Page *page, const char *text, size_t point, bool fresh)
{
    const char *rest = text + MIN_OF(point, strlen(text)), *under = rest;
    Page before = {0};
    add_flat(page, fresh ? STYLE_ACTIVE : STYLE_STRONG, text, (size_t)(under - text));
    if (utf8_next(&rest))
        add_flat(page, STYLE_BADGE, under, (size_t)(rest - under));
    else
        page_add(page, STYLE_BADGE, "_");
    page_add_page(&before, page);
    add_flat(page, STYLE_STRONG, rest, strlen(rest));
    return before;
}

/* Returns the rows that it took. */
static int draw_box(Grid *grid, Rect area, const Draft *draft, BoxId id, size_t point)
{
    static const char *const labels[BOX_COUNT] = {"Lesson", "Kind",   "Matches", "",
                                                  "Effect", "Prompt", "Keep for"};
    const Box *box = &draft->boxes[id];
    bool focused = id == draft->focus;
    if (!box->text && !box->choices.count)
        return 0;

    Page page = {0}, before = {0};
    page_addf(&page, focused ? STYLE_KEY : STYLE_DIM, "%c%-9s", focused ? '>' : ' ', labels[id]);
    page_add(&page, STYLE_PLAIN, box->text ? " " : "");
    page_hang(&page);
    if (box->text && focused)
        before = add_typing(&page, box->text, point, draft->fresh);
    else if (box->text)
        add_flat(&page, box->fixed ? STYLE_DIM : STYLE_PLAIN, box->text, strlen(box->text));
    for (size_t i = 0; i < box->choices.count; i++) {
        bool chosen = i == box->chosen;
        page_addf(&page,
                  !chosen   ? STYLE_DIM
                  : focused ? STYLE_KEY
                            : STYLE_STRONG,
                  chosen ? "[%s]" : " %s ", box->choices.at[i]);
    }

    area.height = MIN_OF(page_rows(&page, area.width), MIN_OF(area.height, MOST_BOX_ROWS));
    grid_page(grid, area, &page, MAX_OF(page_rows(&before, area.width) - area.height, 0));
    page_free(&page);
    page_free(&before);
    return MAX_OF(area.height, 0);
}

void draft_draw(Grid *grid, Rect area, const Draft *draft, size_t point)
{
    Page title = {0};
    page_addf(&title, STYLE_TITLE, " %s ", draft->title);
    grid_rule(grid, area.y, &title);

    /* On a very short screen, the boxes above the focus give way to it. */
    int y = area.y + 1, bottom = area.y + area.height;
    for (BoxId id = area.height <= BOX_COUNT + 2 ? draft->focus : 0; id < BOX_COUNT; id++)
        y += draw_box(grid, (Rect){0, y, area.width - 1, bottom - y}, draft, id, point);

    page_clear(&title);
    page_add(&title, STYLE_TITLE, " Preview ");
    Rect preview = {1, y + 1, area.width - 2, bottom - y - 1};
    if (y < bottom)
        grid_rule(grid, y, &title);
    if (y < bottom && grid_page(grid, preview, &draft->preview, 0) > preview.height)
        grid_text(grid, (Rect){area.width - 10, y, 8, 1}, STYLE_DIM, " ↓ more ");
    page_free(&title);
}

void draft_clear_boxes(Draft *draft)
{
    for (Box *box = draft->boxes; box < draft->boxes + BOX_COUNT; box++) {
        VEC_EACH(choice, &box->choices)
            free(*choice);
        VEC_FREE(&box->choices);
        free(box->text);
        *box = (Box){0};
    }
}
