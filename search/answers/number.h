/* Numbers that stay exact while they can: rationals, and complex floating point for the rest.
 * They pass by value; their digits live in a pool that is freed at once. Whatever has no value or
 * is too large (1/0, 9^9^9) is undefined, and so is everything computed from it. */
#pragma once

#include "search/base/text.h"

#include <complex.h>
#include <gmp.h>

enum { NUMBER_MAX_BITS = 4096 }; /* of a numerator and its denominator together */

/* All zeros is an empty pool. */
typedef struct {
    struct PoolCell *newest;
} Pool;

typedef struct {
    mpq_srcptr exact; /* NULL unless the number is known to be rational */
    double complex near;
} Number;

void pool_free(Pool *pool);

Number number_undefined(void);
Number number_inexact(double complex value);
Number number_ratio(Pool *pool, long numerator, unsigned long denominator);
Number number_digits(Pool *pool, const char *digits, long exponent); /* digits * 10^exponent */

Number number_negate(Pool *pool, Number a);
Number number_absolute(Pool *pool, Number a);
Number number_add(Pool *pool, Number a, Number b);
Number number_subtract(Pool *pool, Number a, Number b);
Number number_multiply(Pool *pool, Number a, Number b);
Number number_divide(Pool *pool, Number a, Number b);
Number number_power(Pool *pool, Number base, Number exponent);
Number number_factorial(Pool *pool, Number n);
Number number_choose(Pool *pool, Number n, Number k);

bool number_is_defined(Number a);

/* Exactly if both are exact, and otherwise to twelve digits. Undefined equals nothing. */
bool number_equal(Number a, Number b);

/* Whether `a` and `b` are less than `margin` apart. */
bool number_within(Pool *pool, Number a, Number b, double margin);

/* An integer in full; anything else to ten digits. */
void number_print(Text *text, Number a);
