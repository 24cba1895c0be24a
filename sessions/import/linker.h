/* Makes a tree of nodes that name their parents and arrive in any order, perhaps more than once.
 * A node waits until its parent has a place, and is then given the next graft id, from 1. */
#pragma once

#include "search/base/json.h"
#include "search/base/map.h"
#include "search/core/graft.h"

/* All zeros is an empty linker. */
typedef struct {
    VEC(struct Link) links;
    Map by_name;           /* places in `links`, from 1, like every reference to a link */
    VEC(uint32_t) changed; /* the links to hand over next, parents first */
    bool rooted;

    /* These two outlast a restart. */
    char *problem; /* the root's text */
    Map ids;       /* by parent, name and first text */
} Linker;

/* Adds a node, or updates the one with that name. It takes the strings of `node`, whose `id` and
 * `parent` it ignores. The first node with a NULL `parent` is the root, and later ones are its
 * children. `line` is kept for linker_check(). */
bool linker_add(Linker *linker, const char *name, const char *parent, Graft node, long line,
                Error *error);

/* The same for a row of {"id", "parent", "text"}, with any figures and answer that it has. */
bool linker_add_row(Linker *linker, const cJSON *row, long line, Error *error);

/* Adds a graft for each node that has been placed or updated since the last time. */
void linker_take(Linker *linker, GraftList *grafts);

/* For when no more will come: fails if a node is still waiting, and gives its line. */
bool linker_check(const Linker *linker, long *line, Error *error);

/* Forgets the names. A node that comes again as it came before gets the id that it had. */
void linker_restart(Linker *linker);

void linker_free(Linker *linker);
