/* Small exact fractions, for puzzles. None is ever negative. */
#pragma once

#include "search/base/text.h"

/* In lowest terms; `below` is positive. */
typedef struct {
    int64_t above, below;
} Fraction;

/* Applies + - * or /. False if the result would be negative, undefined or too large. */
bool fraction_apply(Fraction a, char operation, Fraction b, Fraction *result);

int fraction_compare(Fraction a, Fraction b);

static inline bool fraction_equal(Fraction a, Fraction b)
{
    return a.above == b.above && a.below == b.below;
}

static inline double fraction_real(Fraction value)
{
    return (double)value.above / (double)value.below;
}

/* Reads `8` or `8/3`, and moves past it. */
bool fraction_read(const char **cursor, Fraction *value);

/* The same, with any spaces and brackets round it. */
bool fraction_read_operand(const char **cursor, Fraction *value);

/* Adds `8` or `8/3`; as an operand, `(8/3)`. */
void fraction_add(Text *text, Fraction value, bool operand);
