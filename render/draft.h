/* An entry being written, as a form, above a preview of what it would match. */
#pragma once

#include "render/grid.h"
#include "search/cards/card.h"
#include "search/core/state.h"

typedef enum {
    BOX_LESSON,
    BOX_KIND,
    BOX_MATCHER,
    BOX_MATCH,
    BOX_EFFECT,
    BOX_CUE,
    BOX_SCOPE,
    BOX_COUNT
} BoxId;

/* A line to type in if it has no choices; if it has no text either, it is left out. */
typedef struct {
    VEC(char *) choices;
    size_t chosen;
    char *text;
    bool fixed; /* it is only shown */
} Box;

typedef struct {
    char *title; /* NULL while there is no draft */
    Box boxes[BOX_COUNT];
    BoxId focus;
    bool fresh; /* the text in focus is a suggestion, which typing replaces */
    Page preview;
} Draft;

/* `point` is the caret's place in the text in focus. */
void draft_draw(Grid *grid, Rect area, const Draft *draft, size_t point);
void draft_clear_boxes(Draft *draft);

/* What saving would do to the step that a new entry is about, and what was said of that step. */
void report_own_step(Page *page, const State *state, const Card *card, NodeId id);

/* The steps that a card matches, those on correct paths first, with a warning if it would harm
 * them. Returns how many of those there are. */
size_t report_preview(Page *page, const State *state, const Card *card, const NodeList *hits);
