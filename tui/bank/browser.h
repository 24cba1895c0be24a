/* What the Memory view lists, and where its cursor is. */
#pragma once

#include "render/drawer.h"
#include "render/outline.h"
#include "sessions/bank/bank.h"
#include "tui/command.h"

typedef struct {
    char *query; /* as it was typed, or NULL */
    Sort sort;
    NodeId node; /* only the entries that touched it; the root for all */

    NumberList numbers, marks;
    int64_t wanted; /* the card that the cursor is to go to, if it is listed; or 0 */
    bool listed;    /* `numbers` holds, if these two do */
    uint64_t generation;
    size_t position;

    /* Where `evidence` last went. */
    char *visited;
    size_t visit;
} Browser;

/* Opens the view at a tray, with nothing narrowing it. */
void browser_open(App *app, Tray tray);
bool browser_set_query(App *app, const char *query, Error *error);

/* Brings the list up to date. The cursor keeps its card if that is still there, or else its row. */
bool browser_refresh(App *app, Error *error);

/* Fills in the view's drawer, for a frame. */
void browser_fill(App *app);

void browser_move(App *app, Motion motion);
void browser_mark(App *app);
int64_t *browser_find_mark(const Browser *browser, int64_t number); /* or NULL */
void browser_free(Browser *browser);
