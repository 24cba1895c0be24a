#include "render/eval/parts.h"

#include <string.h>

enum { MOST_NAME_CELLS = 15 };

/* A name that is too long has a line to itself. Frees the table. */
static void add_table(Page *page, Table table)
{
    int *widths = alloc_zeroed(table.columns, sizeof *widths);
    for (size_t i = 0; i < table.cells.count; i++) {
        int width = (int)strlen(table.cells.at[i]);
        if (i % table.columns || width <= MOST_NAME_CELLS)
            widths[i % table.columns] = MAX_OF(widths[i % table.columns], width);
    }
    for (size_t i = 0; i < table.cells.count; i++) {
        size_t column = i % table.columns;
        const char *cell = table.cells.at[i];
        if ((int)strlen(cell) > widths[column]) {
            page_addf(page, STYLE_PLAIN, "%s\n", cell);
            cell = "";
        }
        page_addf(page, i < table.columns ? STYLE_DIM : STYLE_PLAIN, "%*s%s",
                  column ? widths[column] + 2 : -widths[column], cell,
                  column + 1 == table.columns ? "\n" : "");
    }
    free(widths);
    table_free(&table);
}

/* Adds the text after a blank line, if there is any, and empties it. */
static void add_paragraph(Page *page, Text *text)
{
    if (text->length)
        page_addf(page, STYLE_PLAIN, "\n%s", text->data);
    text_free(text);
}

void eval_page(Page *page, const Scoreboard *board)
{
    Text text = {0};
    add_heading(&text, board);
    page_addf(page, STYLE_TITLE, "%s\n", text_string(&text));
    text_clear(&text);
    add_table(page, table_of_standings(board));
    page_addf(page, STYLE_DIM, "%s\n", table_legend(board));
    if (board->repairs) {
        page_end_line(page);
        add_table(page, table_of_repairs(board));
    }
    if (board->comparisons.count) {
        page_end_line(page);
        page_add_plot(page, board);
    }
    VEC_EACH(comparison, &board->comparisons)
        add_comparison(&text, comparison);
    add_paragraph(page, &text);
    add_caveats(&text, board);
    add_paragraph(page, &text);
}
