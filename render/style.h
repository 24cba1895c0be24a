/* The roles that text plays on the screen. Colour adds to a mark and never replaces it, so every
 * role must be legible with attributes alone, on a dark or a light background. */
#pragma once

#include <stdbool.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_DIM,
    STYLE_STRONG,
    STYLE_RULE,
    STYLE_TITLE,
    STYLE_KEY,
    STYLE_BEST,   /* the best line, and answers */
    STYLE_GOOD,   /* high scores, and heuristics */
    STYLE_BAD,    /* low scores, fallacies and errors */
    STYLE_ACTIVE, /* what a rollout is doing now */
    STYLE_USER,
    STYLE_BADGE,
    STYLE_BADGE_ACTIVE,
    STYLE_BADGE_GOOD,
    STYLE_BADGE_BAD,
    STYLE_BADGE_PAST,
    STYLE_COUNT
} Style;

/* The terminal's own first eight colours, so that its theme decides how they look. */
typedef enum {
    COLOUR_DEFAULT = -1,
    COLOUR_RED = 1,
    COLOUR_GREEN = 2,
    COLOUR_MAGENTA = 5,
    COLOUR_CYAN = 6
} Colour;

typedef struct {
    Colour colour;
    bool bold, dim, reverse;
} Look;

extern const Look style_looks[STYLE_COUNT];
