#include "render/eval/parts.h"

#include <inttypes.h>
#include <math.h>

/* A new string; or NULL if there is nothing to say. */
typedef char *Cell(const Standing *standing, int which);

typedef struct {
    const char *heading;
    Cell *cell;
    int which;
} Column;

static char *right(const Standing *standing, int which)
{
    return string_format("%" PRId64 "/%" PRId64, standing->right, standing->graded);
}

static char *accuracy(const Standing *standing, int which)
{
    Estimate share = standing->accuracy;
    if (!standing->graded)
        return NULL;
    return string_format("%.0f%% (%.0f-%.0f)", 100 * share.value, 100 * share.low,
                         100 * share.high);
}

static char *f1(const Standing *standing, int which)
{
    return isnan(standing->macro_f1) ? NULL : string_format("%.2f", standing->macro_f1);
}

static char *mean(const Standing *standing, int effort)
{
    double value = standing->means[effort];
    return value != 0
               ? string_format("%.*f", value < 100 && !effort_is_tokens((Effort)effort), value)
               : NULL;
}

static char *repairs(const Standing *standing, int repair)
{
    return string_format("%" PRId64, standing->repairs[repair]);
}

static const Column standing_columns[] = {
    {"RIGHT", right},
    {"ACCURACY", accuracy},
    {"F1", f1},
    {"TRAJ", mean, EFFORT_TRAJECTORIES},
    {"DEPTH", mean, EFFORT_DEPTH},
    {"CALLS", mean, EFFORT_CALLS},
    {"PROMPT", mean, EFFORT_PROMPT},
    {"REPLY", mean, EFFORT_COMPLETION},
    {"SECS", mean, EFFORT_SECONDS},
    {NULL},
};

static const Column repair_columns[] = {
    {"FIXED", repairs, REPAIR_FIXED},
    {"STILL WRONG", repairs, REPAIR_STILL_WRONG},
    {"BROKEN", repairs, REPAIR_BROKEN},
    {"STILL RIGHT", repairs, REPAIR_STILL_RIGHT},
    {NULL},
};

static bool says_something(const Column *column, const Scoreboard *board)
{
    bool says = false;
    VEC_EACH(standing, &board->standings) {
        char *cell = column->cell(standing, column->which);
        says |= cell != NULL;
        free(cell);
    }
    return says;
}

char standing_mark(const Scoreboard *board, const Standing *standing)
{
    static const char marks[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return marks[(size_t)(standing - board->standings.at) % (sizeof marks - 1)];
}

static Table table_of(const Scoreboard *board, const Column *all)
{
    VEC(Column) columns = {0};
    for (const Column *column = all; column->heading; column++)
        if (says_something(column, board))
            VEC_PUSH(&columns, *column);

    Table table = {.columns = columns.count + 1};
    VEC_PUSH(&table.cells, alloc_string("   METHOD"));
    VEC_EACH(column, &columns)
        VEC_PUSH(&table.cells, alloc_string(column->heading));
    VEC_EACH(standing, &board->standings) {
        VEC_PUSH(&table.cells,
                 string_format("%c  %s", standing_mark(board, standing), standing->name));
        VEC_EACH(column, &columns) {
            char *cell = column->cell(standing, column->which);
            VEC_PUSH(&table.cells, cell ? cell : alloc_string("-"));
        }
    }
    VEC_FREE(&columns);
    return table;
}

Table table_of_standings(const Scoreboard *board)
{
    return table_of(board, standing_columns);
}

Table table_of_repairs(const Scoreboard *board)
{
    return table_of(board, repair_columns);
}

const char *table_legend(const Scoreboard *board)
{
    return axis_of(board).effort == EFFORT_COMPLETION
               ? "Intervals are 95%. The rest are means a problem; PROMPT and REPLY are tokens."
               : "Intervals are 95%. The rest are means a problem.";
}

void table_free(Table *table)
{
    VEC_EACH(cell, &table->cells)
        free(*cell);
    VEC_FREE(&table->cells);
}
