/* Steps from another tool's file become nodes, in a search or in a state that is only to be read.
 * The file's figures are kept beside ours, never among them. */
#pragma once

#include "search/base/map.h"
#include "search/core/domain.h"
#include "search/core/graft.h"

typedef struct {
    const Domain *domain;
    const State *state;
    Map *nodes; /* for each graft's id so far, its node's plus one */
    /* Must apply the event to `state`, with a lasting copy of its text. */
    void (*record)(void *context, Event event);
    void *context;
} Grafter;

/* `gold` may be NULL. On failure, the grafts before the one at fault have been added. */
bool grafter_add(const Grafter *grafter, const GraftList *grafts, const char *gold, Error *error);
