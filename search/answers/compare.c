#include "search/answers/compare.h"

#include "search/answers/expression.h"
#include "search/answers/numeral.h"
#include "search/answers/units.h"

#include <math.h>
#include <string.h>

enum {
    ROUNDED_DIGITS = 6, /* a decimal with this many may stand for a value that it rounds */
    FLOAT_DIGITS = 15,  /* one with this many was printed from floating point, errors and all */
};

/* The numeral, if the span is a decimal with or without a sign; otherwise NULL. */
static const Token *lone_decimal(Span span)
{
    const Token *numeral = span.at + (span.at->kind == TOKEN_MINUS);
    bool alone = numeral + 1 == span.end && numeral->kind == TOKEN_NUMBER;
    return alone && numeral_places(numeral) > 0 ? numeral : NULL;
}

/* Whether `a`, worth `x`, is a long decimal that `b`, worth `y`, rounds to. */
static bool is_rounding(Pool *pool, Span a, Number x, Span b, Number y)
{
    const Token *decimal = lone_decimal(a);
    if (!decimal || memchr(decimal->start, '\\', decimal->length))
        return false;
    double step = numeral_step(decimal), digits = log10(cabs(x.near) / step) + 1;
    if (digits >= FLOAT_DIGITS && numeral_places(decimal) >= ROUNDED_DIGITS)
        return number_equal(number_inexact(x.near), y);
    return digits >= ROUNDED_DIGITS && numeral_places(decimal) >= 4 && !lone_decimal(b) &&
           number_within(pool, x, y, step / 2);
}

static bool same_value(Part a, Part b, bool percent_plain)
{
    bool varies = span_has(a.span, TOKEN_VARIABLE) || span_has(b.span, TOKEN_VARIABLE);
    bool same = true;
    for (int sample = 0; same && sample < (varies ? EXPRESSION_SAMPLES : 1); sample++) {
        Pool pool = {0};
        Number x =
            expression_value(&pool, a.span, (Convention){sample, a.sign, percent_plain, false});
        Number y =
            expression_value(&pool, b.span, (Convention){sample, b.sign, percent_plain, false});
        same = number_equal(x, y) || is_rounding(&pool, a.span, x, b.span, y) ||
               is_rounding(&pool, b.span, y, a.span, x);
        pool_free(&pool);
    }
    return same;
}

/* 1 or -1 for an infinity of that sign; otherwise 0. */
static int infinity_sign(Span span)
{
    if (span_length(span) == 0 || span.end[-1].kind != TOKEN_INFINITY)
        return 0;
    if (span_length(span) == 2)
        return (span.at->kind == TOKEN_PLUS) - (span.at->kind == TOKEN_MINUS);
    return span_length(span) == 1;
}

bool same_quantity(Part a, Part b)
{
    Span unit_a = {unit_start(a.span), a.span.end}, unit_b = {unit_start(b.span), b.span.end};
    if (units_conflict(unit_a, unit_b))
        return false;
    a.span.end = unit_a.at;
    b.span.end = unit_b.at;
    if (infinity_sign(a.span))
        return infinity_sign(a.span) == infinity_sign(b.span);
    if (a.sign == b.sign && span_same(a.span, b.span))
        return true;
    bool has_percent = span_has(a.span, TOKEN_PERCENT) || span_has(b.span, TOKEN_PERCENT);
    return same_value(a, b, false) || (has_percent && same_value(a, b, true));
}

/* An equation's left side less its right. */
static Number imbalance(Pool *pool, Part equation, int sample)
{
    Span span = equation.span;
    const Token *equals = span_find(span, TOKEN_EQUALS);
    Convention convention = {.sample = sample, .sign = equation.sign};
    return number_subtract(pool, expression_value(pool, (Span){span.at, equals}, convention),
                           expression_value(pool, (Span){equals + 1, span.end}, convention));
}

bool same_equation(Part a, Part b)
{
    Pool pool = {0};
    Number ratio = number_divide(&pool, imbalance(&pool, a, 0), imbalance(&pool, b, 0));
    bool same = span_has(a.span, TOKEN_VARIABLE) && ratio.near != 0;
    for (int sample = 1; same && sample < EXPRESSION_SAMPLES; sample++)
        same = number_equal(imbalance(&pool, a, sample),
                            number_multiply(&pool, ratio, imbalance(&pool, b, sample)));
    pool_free(&pool);
    return same;
}

typedef struct {
    Span value; /* empty where there is no bound */
    bool closed;
} Bound;

typedef struct {
    Bound low, high;
    int variable; /* 0 in an interval */
} Range;

static bool read_interval(Span span, Range *range)
{
    Span inside = span_inside(span);
    const Token *comma = span_find(inside, TOKEN_COMMA);
    if (comma == inside.end || span.at->detail > BRACKET_SQUARE)
        return false;
    Span low = {inside.at, comma}, high = {comma + 1, inside.end};
    if (infinity_sign(low) >= 0)
        range->low = (Bound){low, span.at->detail == BRACKET_SQUARE};
    if (infinity_sign(high) <= 0)
        range->high = (Bound){high, inside.end->detail == BRACKET_SQUARE};
    return true;
}

static bool is_lone_variable(Span span)
{
    return span_length(span) == 1 && span.at->kind == TOKEN_VARIABLE;
}

/* "x < 3", "1 <= x", "1 <= x < 3", or any of them the other way round. */
static bool read_inequality(Span span, Range *range)
{
    TokenKind kind = span_has(span, TOKEN_LESS) ? TOKEN_LESS : TOKEN_GREATER;
    Bound *before = kind == TOKEN_LESS ? &range->low : &range->high;
    Bound *after = kind == TOKEN_LESS ? &range->high : &range->low;
    const Token *sign = span_find(span, kind);
    if (sign == span.end)
        return false;
    if (!is_lone_variable((Span){span.at, sign})) {
        *before = (Bound){{span.at, sign}, sign->detail};
        span.at = sign + 1;
        sign = span_find(span, kind);
    }
    if (sign < span.end)
        *after = (Bound){{sign + 1, span.end}, sign->detail};
    range->variable = span.at->detail;
    return is_lone_variable((Span){span.at, sign});
}

static bool read_range(Span span, Range *range)
{
    Bound none = {.value = {span.at, span.at}};
    *range = (Range){none, none, 0};
    return span_is_bracketed(span) ? read_interval(span, range) : read_inequality(span, range);
}

static bool same_bound(Bound a, Bound b)
{
    return a.closed == b.closed && same_quantity((Part){a.value, 0}, (Part){b.value, 0});
}

bool same_range(Part a, Part b)
{
    Range x, y;
    return read_range(a.span, &x) && read_range(b.span, &y) &&
           (!x.variable || !y.variable || x.variable == y.variable) && same_bound(x.low, y.low) &&
           same_bound(x.high, y.high);
}
