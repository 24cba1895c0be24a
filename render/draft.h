/* An entry being written, as a form, above a preview of what it would match. */
#pragma once

#include "render/grid.h"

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
