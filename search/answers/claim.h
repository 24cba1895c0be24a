/* One equation from prose. It is false only if it is false however its writer may have meant it. */
#pragma once

#include "search/answers/number.h"
#include "search/answers/sides.h"

typedef struct {
    Pool *pool;
    Span left, right;           /* the arithmetic alone */
    Number computed, stated;    /* their values */
    const Side *before, *after; /* where they stand in the text; only excuses need these */
} Claim;

Claim claim_of(Pool *pool, Span left, Span right);

/* Whether it is true, allowing for rounding and for either side to count in percent. */
bool claim_holds(const Claim *claim);

/* Whether one that does not hold may have been meant in some other way. */
bool claim_is_excused(const Claim *claim);
