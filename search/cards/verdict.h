/* Which steps of a tree are right, as far as that can be told. This reads labels and the gold
 * answer, so it is for reports and for curation, and never for the search. */
#pragma once

#include "search/core/state.h"

typedef enum {
    VERDICT_UNKNOWN,
    VERDICT_WRONG,   /* labelled so; its arithmetic is false; or all that it led to is wrong */
    VERDICT_LEADING, /* on the way to the leading answer, where no gold says more */
    VERDICT_RIGHT,   /* labelled so, or on the way to the gold answer or to a solution */
} Verdict;

extern const char *const verdict_names[];

/* One for each node, in an array that the caller frees. Arithmetic is checked only in `steps`. */
Verdict *verdicts_find(const State *state, const NodeList *steps);
