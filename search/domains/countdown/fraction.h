/* Small exact fractions, for puzzles. None is ever negative. */
#pragma once

#include "search/base/text.h"

/* In lowest terms; `below` is positive. */
typedef struct {
    int64_t above, below;
} Fraction;

/* Applies + - * or /. False if the result would be negative, undefined or too large. */
bool fraction_apply(Fraction a, char operation, Fraction b, Fraction *result);

/* The same, but the result may not be in lowest terms. */
static inline bool fraction_apply_unreduced(Fraction a, char operation, Fraction b,
                                            Fraction *result)
{
    if (operation == '/')
        b = (Fraction){b.below, b.above};
    if (!b.below || __builtin_mul_overflow(a.below, b.below, &result->below))
        return false;
    if (operation == '*' || operation == '/')
        return !__builtin_mul_overflow(a.above, b.above, &result->above);
    int64_t left, right;
    return !__builtin_mul_overflow(a.above, b.below, &left) &&
           !__builtin_mul_overflow(b.above, a.below, &right) &&
           !__builtin_add_overflow(left, operation == '+' ? right : -right, &result->above) &&
           result->above >= 0;
}

Fraction fraction_reduced(Fraction value);

static inline int fraction_compare(Fraction a, Fraction b)
{
    int64_t left, right;
    if (!__builtin_mul_overflow(a.above, b.below, &left) &&
        !__builtin_mul_overflow(b.above, a.below, &right))
        return (left > right) - (left < right);
    long double wide_left = (long double)a.above * b.below,
                wide_right = (long double)b.above * a.below;
    return (wide_left > wide_right) - (wide_left < wide_right);
}

static inline bool fraction_equal(Fraction a, Fraction b)
{
    return a.above == b.above && a.below == b.below;
}

/* For those that may not be in lowest terms. Only large products can agree by wrapping round. */
static inline bool fraction_same_value(Fraction a, Fraction b)
{
    if ((uint64_t)a.above * (uint64_t)b.below != (uint64_t)b.above * (uint64_t)a.below)
        return false;
    return (a.above | a.below | b.above | b.below) <= INT32_MAX ||
           fraction_equal(fraction_reduced(a), fraction_reduced(b));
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

/* The same into a buffer, with no NUL. Returns where it ends, at most FRACTION_BYTES on. */
enum { FRACTION_BYTES = 2 * INTEGER_DIGITS + 3 };
char *fraction_put(char *at, Fraction value, bool operand);
