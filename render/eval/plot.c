/* Accuracy against cost, in characters: a letter for each variant, on the bar of its interval. */
#include "render/eval/parts.h"

#include <math.h>

enum { TICK_CELLS = 14, COLUMNS = TICK_CELLS * AXIS_TICKS + 1, ROWS = 11, ROWS_A_LABEL = 5 };

static int row_of(double accuracy)
{
    return (int)lround(accuracy * (ROWS - 1));
}

/* Each variant takes the free column that is nearest to its cost, so that none hides another. */
static void place(const Standing **columns, Axis axis, const Standing *standing)
{
    int wanted = (int)lround(axis_place(axis, standing) * (COLUMNS - 1));
    for (int i = 0; i < 2 * COLUMNS; i++) {
        int x = wanted + (i % 2 ? (i + 1) / 2 : -i / 2);
        if (x >= 0 && x < COLUMNS && !columns[x]) {
            columns[x] = standing;
            return;
        }
    }
}

static void add_cell(Page *page, const Scoreboard *board, const Standing *standing, int row)
{
    const Estimate *accuracy = standing ? &standing->accuracy : NULL;
    if (accuracy && row == row_of(accuracy->value))
        page_addf(page, STYLE_BEST, "%c", standing_mark(board, standing));
    else if (accuracy && row >= row_of(accuracy->low) && row <= row_of(accuracy->high))
        page_add(page, STYLE_DIM, "┊");
    else
        page_add(page, STYLE_PLAIN, " ");
}

static void add_axis(Page *page, Axis axis)
{
    page_add(page, STYLE_RULE, "     └");
    for (int x = 0; x < COLUMNS; x++)
        page_add(page, STYLE_RULE, x % TICK_CELLS ? "─" : "┬");
    page_add(page, STYLE_DIM, "\n      0");
    for (int tick = 1; tick <= AXIS_TICKS; tick++)
        page_addf(page, STYLE_DIM, "%*.0f", TICK_CELLS, tick * axis.step);
    page_end_line(page);
}

void page_add_plot(Page *page, const Scoreboard *board)
{
    const Standing *columns[COLUMNS] = {0};
    Axis axis = axis_of(board);
    VEC_EACH(standing, &board->standings)
        if (standing->graded)
            place(columns, axis, standing);
    page_addf(page, STYLE_TITLE, "Accuracy, with its interval, against %s a problem\n", axis.name);
    for (int row = ROWS - 1; row >= 0; row--) {
        if (row % ROWS_A_LABEL)
            page_add(page, STYLE_RULE, "     │");
        else
            page_addf(page, STYLE_RULE, "%3d%% ┤", 100 * row / (ROWS - 1));
        for (int x = 0; x < COLUMNS; x++)
            add_cell(page, board, columns[x], row);
        page_end_line(page);
    }
    add_axis(page, axis);
}
