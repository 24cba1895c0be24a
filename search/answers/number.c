#include "search/answers/number.h"

#include <math.h>

/* A difference this small, beside the numbers that gave it, is floating point's own error. */
static const double NOISE = 1e-12;

enum { MAX_FACTORIAL = 500, MAX_CHOOSE = NUMBER_MAX_BITS };

typedef struct PoolCell {
    struct PoolCell *older;
    mpq_t value;
} PoolCell;

static mpq_ptr pool_add(Pool *pool)
{
    PoolCell *cell = NEW(PoolCell);
    mpq_init(cell->value);
    cell->older = pool->newest;
    pool->newest = cell;
    return cell->value;
}

void pool_free(Pool *pool)
{
    while (pool->newest) {
        PoolCell *cell = pool->newest;
        pool->newest = cell->older;
        mpq_clear(cell->value);
        free(cell);
    }
}

static size_t size_in_bits(mpq_srcptr value)
{
    return mpz_sizeinbase(mpq_numref(value), 2) + mpz_sizeinbase(mpq_denref(value), 2);
}

static Number exactly(mpq_srcptr value)
{
    if (size_in_bits(value) > NUMBER_MAX_BITS)
        return number_undefined();
    return (Number){value, mpq_get_d(value)};
}

static bool is_zero(Number a)
{
    return a.exact ? mpq_sgn(a.exact) == 0 : a.near == 0;
}

/* A result in floating point, where a zero that should not be one is an underflow. */
static Number unless_underflowed(double complex value, bool may_be_zero)
{
    return value == 0 && !may_be_zero ? number_undefined() : number_inexact(value);
}

static bool is_integer(Number a)
{
    return a.exact && mpz_cmp_ui(mpq_denref(a.exact), 1) == 0;
}

/* Whether `a` is a whole number from 0 to `limit`. */
static bool is_count(Number a, unsigned long limit)
{
    return is_integer(a) && mpq_sgn(a.exact) >= 0 && mpz_cmp_ui(mpq_numref(a.exact), limit) <= 0;
}

Number number_undefined(void)
{
    return (Number){.near = NAN};
}

Number number_inexact(double complex value)
{
    if (!isfinite(cabs(value)))
        return number_undefined();
    /* An imaginary part of -0 would put roots and logarithms on the other branch. */
    return (Number){.near = cimag(value) == 0 ? creal(value) : value};
}

Number number_ratio(Pool *pool, long numerator, unsigned long denominator)
{
    mpq_ptr value = pool_add(pool);
    mpq_set_si(value, numerator, denominator);
    mpq_canonicalize(value);
    return exactly(value);
}

Number number_digits(Pool *pool, const char *digits, long exponent)
{
    mpq_ptr value = pool_add(pool);
    if (mpq_set_str(value, digits, 10) != 0)
        return number_undefined();
    if (exponent == 0)
        return exactly(value);
    Number scale = number_power(pool, number_ratio(pool, 10, 1), number_ratio(pool, exponent, 1));
    return number_multiply(pool, exactly(value), scale);
}

static Number combine(Pool *pool, void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr), Number a,
                      Number b)
{
    mpq_ptr result = pool_add(pool);
    operation(result, a.exact, b.exact);
    return exactly(result);
}

Number number_negate(Pool *pool, Number a)
{
    return number_multiply(pool, number_ratio(pool, -1, 1), a);
}

Number number_absolute(Pool *pool, Number a)
{
    if (!a.exact)
        return number_inexact(cabs(a.near));
    return mpq_sgn(a.exact) < 0 ? number_negate(pool, a) : a;
}

Number number_add(Pool *pool, Number a, Number b)
{
    if (a.exact && b.exact)
        return combine(pool, mpq_add, a, b);
    double complex sum = a.near + b.near;
    return number_inexact(cabs(sum) < NOISE * cabs(a.near) ? 0 : sum);
}

Number number_subtract(Pool *pool, Number a, Number b)
{
    return number_add(pool, a, number_negate(pool, b));
}

Number number_multiply(Pool *pool, Number a, Number b)
{
    if (a.exact && b.exact)
        return combine(pool, mpq_mul, a, b);
    return unless_underflowed(a.near * b.near, is_zero(a) || is_zero(b));
}

Number number_divide(Pool *pool, Number a, Number b)
{
    if (is_zero(b))
        return number_undefined();
    if (a.exact && b.exact)
        return combine(pool, mpq_div, a, b);
    return unless_underflowed(a.near / b.near, is_zero(a));
}

/* The rational `degree`th root of `a`, or NULL if it has none. */
static mpq_srcptr exact_root(Pool *pool, mpq_srcptr a, mpz_srcptr degree)
{
    if (mpz_cmp_ui(degree, NUMBER_MAX_BITS) > 0 || (mpq_sgn(a) < 0 && mpz_even_p(degree)))
        return NULL;
    mpq_ptr root = pool_add(pool);
    bool whole = mpz_root(mpq_numref(root), mpq_numref(a), mpz_get_ui(degree)) &&
                 mpz_root(mpq_denref(root), mpq_denref(a), mpz_get_ui(degree));
    return whole ? root : NULL;
}

static Number exact_power(Pool *pool, mpq_srcptr base, mpz_srcptr exponent)
{
    /* The size is judged before the work is done. Only 0, 1 and -1 have two bits in all. */
    unsigned long times = mpz_get_ui(exponent);
    if (mpz_sizeinbase(exponent, 2) > 16 || (size_in_bits(base) - 2) * times > NUMBER_MAX_BITS)
        return number_undefined();
    mpq_ptr result = pool_add(pool);
    mpz_pow_ui(mpq_numref(result), mpq_numref(base), times);
    mpz_pow_ui(mpq_denref(result), mpq_denref(base), times);
    if (mpz_sgn(exponent) < 0)
        return number_divide(pool, number_ratio(pool, 1, 1), exactly(result));
    return exactly(result);
}

Number number_power(Pool *pool, Number base, Number exponent)
{
    if (!number_is_defined(base) || !number_is_defined(exponent))
        return number_undefined();
    if (base.exact && exponent.exact) {
        mpq_srcptr root = exact_root(pool, base.exact, mpq_denref(exponent.exact));
        if (root)
            return exact_power(pool, root, mpq_numref(exponent.exact));
    }
    double complex power = cpow(base.near, exponent.near);
    /* An odd root of a negative number is the real one. */
    if (exponent.exact && mpz_odd_p(mpq_denref(exponent.exact)) && cimag(base.near) == 0 &&
        creal(base.near) < 0)
        power = mpz_odd_p(mpq_numref(exponent.exact)) ? -cabs(power) : cabs(power);
    return unless_underflowed(power, is_zero(base));
}

Number number_factorial(Pool *pool, Number n)
{
    if (!is_count(n, MAX_FACTORIAL))
        return number_undefined();
    mpq_ptr result = pool_add(pool);
    mpz_fac_ui(mpq_numref(result), mpz_get_ui(mpq_numref(n.exact)));
    return exactly(result);
}

Number number_choose(Pool *pool, Number n, Number k)
{
    if (!is_count(n, MAX_CHOOSE) || !is_count(k, MAX_CHOOSE))
        return number_undefined();
    mpq_ptr result = pool_add(pool);
    mpz_bin_uiui(mpq_numref(result), mpz_get_ui(mpq_numref(n.exact)),
                 mpz_get_ui(mpq_numref(k.exact)));
    return exactly(result);
}

bool number_is_defined(Number a)
{
    return !isnan(creal(a.near));
}

bool number_equal(Number a, Number b)
{
    if (a.exact && b.exact)
        return mpq_equal(a.exact, b.exact);
    return cabs(a.near - b.near) <= NOISE * fmin(cabs(a.near), cabs(b.near));
}

bool number_within(Pool *pool, Number a, Number b, double margin)
{
    /* The margin shrinks a little, lest a gap of just that size pass by being rounded. */
    return cabs(number_subtract(pool, a, b).near) < margin * (1 - NOISE);
}

void number_print(Text *text, Number a)
{
    if (!is_integer(a)) {
        text_addf(text, "%.10g", creal(a.near));
        return;
    }
    char *digits = alloc_zeroed(mpz_sizeinbase(mpq_numref(a.exact), 10) + 2, 1);
    text_add(text, mpz_get_str(digits, 10, mpq_numref(a.exact)));
    free(digits);
}
