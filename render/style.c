#include "render/style.h"

const Look style_looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {COLOUR_DEFAULT},
    [STYLE_DIM] = {COLOUR_DEFAULT, .dim = true},
    [STYLE_STRONG] = {COLOUR_DEFAULT, .bold = true},
    [STYLE_RULE] = {COLOUR_DEFAULT, .dim = true},
    [STYLE_TITLE] = {COLOUR_DEFAULT, .bold = true},
    [STYLE_KEY] = {COLOUR_CYAN, .bold = true},
    [STYLE_BEST] = {COLOUR_GREEN, .bold = true},
    [STYLE_GOOD] = {COLOUR_GREEN},
    [STYLE_BAD] = {COLOUR_RED},
    [STYLE_ACTIVE] = {COLOUR_CYAN},
    [STYLE_USER] = {COLOUR_MAGENTA},
    [STYLE_BADGE] = {COLOUR_DEFAULT, .bold = true, .reverse = true},
    [STYLE_BADGE_ACTIVE] = {COLOUR_CYAN, .bold = true, .reverse = true},
    [STYLE_BADGE_GOOD] = {COLOUR_GREEN, .bold = true, .reverse = true},
    [STYLE_BADGE_BAD] = {COLOUR_RED, .bold = true, .reverse = true},
    [STYLE_BADGE_PAST] = {COLOUR_MAGENTA, .bold = true, .reverse = true},
};
