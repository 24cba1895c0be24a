/* Makes a tree of paths, which share their nodes for as long as they say the same. */
#pragma once

#include "search/base/map.h"
#include "search/core/graft.h"

/* Set `grafts` to an empty list and leave the rest zero. A node's id is its place there, from 1. */
typedef struct {
    GraftList *grafts;
    Map known;
} Merger;

/* The child of `parent` with the words of `step`, which is copied if there is none yet. A step that
 * `ends` a solution is the same only as another that ends with the same answer, so it never gets
 * children. Samples add up, and of two labels the harsher stays. */
Graft *merger_add(Merger *merger, uint64_t parent, const Graft *step, bool ends);

void merger_free(Merger *merger); /* but not the grafts */

/* A copy with strings of its own. */
Graft graft_copy(const Graft *graft);

/* Gives `graft` the label of `other`, and a copy of the reason for it. */
void graft_take_label(Graft *graft, const Graft *other);
