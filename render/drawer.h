/* The Memory view: a drawer of cards. It is handed only the rows that are in sight, so a frame
 * costs the same whatever the size of the bank. */
#pragma once

#include "render/grid.h"
#include "search/cards/card.h"

typedef enum { TRAY_SEARCH, TRAY_BANK, TRAY_REVIEW, TRAY_COUNT } Tray;
extern const char *const tray_names[]; /* as `view` knows them */

typedef struct {
    Card card;
    bool marked;
    size_t group_size; /* in the review queue, of the group that it heads; else 0 */
    int64_t group_seen;
    bool follows; /* it is of the same group as the card above */
} Slot;

typedef struct {
    bool open;
    const char *alone; /* if there is no search, and so no first tray, the bank's path */
    Tray tray;
    int64_t totals[TRAY_COUNT];
    Page aside; /* what narrows or orders the list */

    size_t count, top, cursor; /* rows */
    VEC(Slot) slots;           /* from `top` on */
    Page detail;               /* of the cursor's card; with none, why there is none */
} Drawer;

/* How many rows the list has, in an area of that height. */
int drawer_rows(int height);

void drawer_draw(Grid *grid, Rect area, const Drawer *drawer);

/* Empties the rows and the pages. */
void drawer_clear(Drawer *drawer);
