/* The value of an expression, computed as it is read. */
#pragma once

#include "search/answers/number.h"
#include "search/answers/token.h"

enum { EXPRESSION_MAX_DEPTH = 64, EXPRESSION_SAMPLES = 4 };

/* How to take what the text leaves open. */
typedef struct {
    int sample;         /* which of EXPRESSION_SAMPLES sets of values the variables have */
    int sign;           /* what a plus-minus is; with 0 it has no value */
    bool percent_plain; /* 20% is 20, not 0.2 */
    bool cautious;      /* what people read in two ways, such as 6/2(1+2) or 1/2/3, has no value */
} Convention;

/* Undefined unless the whole span is one expression. `i` and `e` are the constants. */
Number expression_value(Pool *pool, Span span, Convention convention);
