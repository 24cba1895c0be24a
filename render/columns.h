/* One row of the tree: numbers on the left, where their widths are known, and text on the right. */
#pragma once

#include "render/page.h"
#include "render/sieve.h"

/* What is common to the rows of one drawing. */
typedef struct {
    const State *state;
    NodeId top;  /* the node that guides are drawn from */
    NodeId best; /* where the best line ends */
    int id_width, visits_width;
    bool wide, raw;
    const Sieve *sieve; /* or NULL */
    NodeId cursor;      /* in sight, whatever the sieve says */
} Sheet;

Sheet sheet_new(const State *state, bool raw);

bool sheet_shows(const Sheet *sheet, NodeId id);

/* `id` or the next of its siblings that is in sight; or NODE_NONE. */
NodeId sheet_first_shown(const Sheet *sheet, NodeId id);

void columns_add_heading(Page *row, const Sheet *sheet);

/* The numbers and the mark of a node; for NODE_NONE, as many spaces. */
void columns_add_numbers(Page *row, const Sheet *sheet, NodeId id);

/* The lines that tie a node to its ancestors. */
void columns_add_guides(Page *row, const Sheet *sheet, NodeId id, bool folded);

/* The same for a row that hangs under a node and is not a node itself. */
void columns_add_guides_under(Page *row, const Sheet *sheet, NodeId id);

Style node_style(const Sheet *sheet, NodeId id);
