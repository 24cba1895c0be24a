/* The small pieces from which every report and pane is put together. */
#pragma once

#include "render/page.h"
#include "search/core/state.h"

/* Model text, with its LaTeX made plain unless `raw`; whole, or `clipped` to one line. */
void page_add_step(Page *page, Style style, const char *text, bool raw, bool clipped);

/* The same for a node. The root reads as its problem would be put to a person. */
void page_add_node_text(Page *page, Style style, const State *state, NodeId id, bool raw,
                        bool clipped);

/* The whole of that as a string, which the caller frees. */
NEVER_NULL char *node_string(const State *state, NodeId id, bool raw);

/* Four cells: 0.42, coloured by the thresholds; or a dash, never a 0, for no score. */
void page_add_score(Page *page, const State *state, Score score);

/* The same for a node, which may have only another tool's score. */
void page_add_node_score(Page *page, const State *state, const Node *node);

/* Four cells for a number on any scale: 0.42, -1.5, 120; or a dash for NAN. */
void page_add_figure(Page *page, Style style, double figure);

/* Whether an answer agrees with the gold; false if there is none. */
bool answer_is_gold(const State *state, const char *answer);

/* 950, 9.1k, 12M. */
void page_add_count(Page *page, Style style, int64_t count);

void page_add_entry_name(Page *page, const Entry *entry);

/* The one character that says most about a node; a space if there is nothing to say. */
typedef struct {
    char sign;
    Style style;
} NodeMark;

NodeMark node_mark(const State *state, const Node *node);

/* In a word or two, why selection passes a node by; NULL if it does not. */
const char *node_closure(const Node *node);

/* Where the best line ends: at the final answer or, before there is one, down the best means. */
NodeId best_line_end(const State *state);

/* How selection goes where it does not go by UCT, in a sentence or two. */
void page_add_selection_rule(Page *page, const State *state);
