#include "render/menu.h"

#include "render/pieces.h"

#include <string.h>

enum { PREVIEW_ROWS = 4, CHROME_ROWS = 5, MOST_NAME_CELLS = 28, MOST_NOTE_CELLS = 24 };

static bool holds_every_word(const Choice *choice, const char *query)
{
    bool holds = true;
    while (holds && *(query = string_skip_space(query))) {
        char *word = alloc_substring(query, strcspn(query, " "));
        holds = strcasestr(choice->name, word) || strcasestr(choice->note, word) ||
                strcasestr(choice->text, word);
        query += strlen(word);
        free(word);
    }
    return holds;
}

void menu_narrow(Menu *menu)
{
    size_t chosen = menu->matches.count ? menu->matches.at[menu->cursor] : 0;
    menu->matches.count = menu->cursor = 0;
    for (size_t i = 0; i < menu->choices.count; i++) {
        if (!holds_every_word(&menu->choices.at[i], text_string(&menu->query)))
            continue;
        menu->cursor = i == chosen ? menu->matches.count : menu->cursor;
        VEC_PUSH(&menu->matches, i);
    }
}

int menu_rows(int height)
{
    return MAX_OF(height - PREVIEW_ROWS - CHROME_ROWS, 1);
}

static void draw_choices(Grid *grid, const Menu *menu, Rect area)
{
    size_t rows = (size_t)area.height, first = menu->cursor / rows * rows;
    size_t last = MIN_OF(first + rows, menu->matches.count);
    int names = 0, notes = 0;
    for (size_t i = first; i < last; i++) {
        const Choice *choice = &menu->choices.at[menu->matches.at[i]];
        names = MAX_OF(names, (int)strnlen(choice->name, MOST_NAME_CELLS));
        notes = MAX_OF(notes, (int)strnlen(choice->note, MOST_NOTE_CELLS));
    }
    for (size_t i = first; i < last; i++) {
        const Choice *choice = &menu->choices.at[menu->matches.at[i]];
        int y = area.y + (int)(i - first), x = names + notes + 6;
        Page text = {0};
        page_add_step(&text, STYLE_PLAIN, choice->text, false, true);
        grid_text(grid, (Rect){0, y, 1, 1}, STYLE_STRONG, i == menu->cursor ? ">" : "");
        grid_text(grid, (Rect){2, y, names, 1}, STYLE_KEY, choice->name);
        grid_text(grid, (Rect){names + 4, y, notes, 1}, STYLE_DIM, choice->note);
        grid_line(grid, (Rect){x, y, area.width - x - 1, 1}, &text);
        if (i == menu->cursor)
            grid_select(grid, (Rect){0, y, area.width, 1});
        page_free(&text);
    }
}

Grid menu_draw(const Menu *menu, int width, int height, bool ascii)
{
    Grid grid = grid_new(width, height, ascii);
    int rows = menu_rows(height);
    Page page = {0};
    page_addf(&page, STYLE_BADGE, " %zu of %zu ", menu->matches.count, menu->choices.count);
    page_addf(&page, STYLE_PLAIN, " %s", menu->title);
    grid_line(&grid, (Rect){0, 0, width, 1}, &page);
    grid_rule(&grid, 1, NULL);
    draw_choices(&grid, menu, (Rect){0, 2, width, rows});
    grid_rule(&grid, rows + 2, NULL);

    page_clear(&page);
    if (menu->matches.count)
        page_add_step(&page, STYLE_PLAIN, menu->choices.at[menu->matches.at[menu->cursor]].text,
                      false, false);
    grid_page(&grid, (Rect){1, rows + 3, width - 2, PREVIEW_ROWS}, &page, 0);
    grid_text(&grid, (Rect){1, height - 2, width - 2, 1}, STYLE_DIM,
              "Type to search   ↑ ↓ choose   Enter opens   Esc quits");

    page_clear(&page);
    page_add(&page, STYLE_KEY, " search: ");
    page_add(&page, STYLE_PLAIN, text_string(&menu->query));
    grid.caret_x = grid_line(&grid, (Rect){0, height - 1, width - 1, 1}, &page);
    grid.caret_y = height - 1;
    page_free(&page);
    return grid;
}

void menu_free(Menu *menu)
{
    VEC_FREE(&menu->choices);
    VEC_FREE(&menu->matches);
    text_free(&menu->query);
}
