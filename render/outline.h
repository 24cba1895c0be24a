/* The tree as a folding outline. It is walked outwards from the cursor, so a frame costs the same
 * whatever the size of the tree, and the cursor keeps its node and its row while the tree grows.
 *
 * Until the user folds or unfolds a node, it is open if the whole tree fits, or if it is on the
 * best line or on the path that the search is working on. */
#pragma once

#include "render/grid.h"
#include "render/view.h"

typedef enum {
    MOVE_UP,
    MOVE_DOWN,
    MOVE_LEFT,  /* folds, or goes to the parent */
    MOVE_RIGHT, /* unfolds, or goes to the first child */
    MOVE_PREVIOUS,
    MOVE_NEXT, /* sibling */
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_TOP,
    MOVE_BOTTOM,
    MOVE_BEST,
    MOVE_COUNT
} Motion;

extern const char *const motion_names[];

/* How far a motion goes in a flat list of `all` rows, with `rows` of them in sight. */
int64_t motion_distance(Motion motion, int64_t rows, int64_t all);

/* `rows` is the height of the outline, less its heading. */
void outline_move(View *view, const State *state, int rows, Motion motion);
void outline_go(View *view, const State *state, int rows, NodeId id);

/* Puts the cursor where the search last moved, without opening anything for good. */
void outline_follow(View *view, const State *state, int rows);

/* Draws the heading and the rows. Returns whether there are more rows below. */
bool outline_draw(Grid *grid, Rect area, const State *state, const View *view);
