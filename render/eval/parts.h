/* What the page and the HTML have in common. */
#pragma once

#include "render/eval/eval.h"

/* table.c. The headings and then a row for each variant, without the columns that say nothing. */
typedef struct {
    VEC(char *) cells;
    size_t columns;
} Table;

Table table_of_standings(const Scoreboard *board);
Table table_of_repairs(const Scoreboard *board);
void table_free(Table *table);

/* What the table's figures are. */
const char *table_legend(const Scoreboard *board);

/* The letter that stands for a variant in the table and the plot. */
char standing_mark(const Scoreboard *board, const Standing *standing);

/* remarks.c. Each adds whole lines. */
void add_heading(Text *text, const Scoreboard *board);
void add_comparison(Text *text, const Comparison *comparison);
void add_caveats(Text *text, const Scoreboard *board);

/* axis.c. The cost against which accuracy is plotted, from 0 to a round number. */
enum { AXIS_TICKS = 4 };

typedef struct {
    Effort effort;
    const char *name;
    double step; /* between its ticks */
} Axis;

Axis axis_of(const Scoreboard *board);
double axis_place(Axis axis, const Standing *standing); /* from 0 to 1 */

/* plot.c */
void page_add_plot(Page *page, const Scoreboard *board);
