/* A step from someone else's trace or tree, on its way into ours. */
#pragma once

#include "search/base/alloc.h"
#include "search/core/event.h"

/* All zeros but for `id`, `parent` and `text` is a step of which nothing more is known. */
typedef struct {
    uint64_t id;      /* the source's own; one that comes again updates its node */
    uint64_t parent;  /* the `id` of an earlier graft, or GRAFT_ROOT */
    char *text;       /* NULL in an update that leaves it as it is */
    char *answer;     /* if the step ends a solution with one */
    uint32_t samples; /* how many solutions it stands for, if more than one */

    /* The source's figures, on whatever scale it used. */
    bool has_visits, has_value, has_score;
    int64_t visits;
    double value, score;

    Label label;
    char *reason; /* the labellers', or NULL */
} Graft;

/* The problem itself. A graft with this `id` gives the root's figures. */
#define GRAFT_ROOT ((uint64_t)0)

/* Parents come before their children. The list owns the strings. */
typedef VEC(Graft) GraftList;

void grafts_free(GraftList *grafts);
