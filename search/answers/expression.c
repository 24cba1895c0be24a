/*   sum     = product {("+" | "-" | "±") product}
 *   product = signed {["*" | "/"] signed}
 *   signed  = {"+" | "-" | "±"} power
 *   power   = operand {"%" | "!" | "°" | "²" | scale} ["^" signed]
 *   operand = number | mixed number | variable | "π" | "(" sum ")" | "|" sum "|"
 *           | \frac operand operand | \binom operand operand | \sqrt ["[" sum "]"] operand
 *           | function ["_" operand] ["^" operand] argument
 */
#include "search/answers/expression.h"

#include "search/answers/functions.h"
#include "search/answers/numeral.h"
#include "search/base/hash.h"

#include <math.h>

typedef struct {
    Pool *pool;
    Span rest;
    Convention convention;
    int depth;
    bool in_angle; /* inside a function, where a degree sign counts */
    bool failed;
} Reader;

static Number read_sum(Reader *reader);
static Number read_signed(Reader *reader);
static Number read_operand(Reader *reader);

static const Token *peek(const Reader *reader, size_t ahead)
{
    static const Token EDGE = {.kind = TOKEN_EDGE, .start = ""};
    return ahead < span_length(reader->rest) ? reader->rest.at + ahead : &EDGE;
}

/* The next token, which is passed, if it is of that kind; otherwise NULL. */
static const Token *take(Reader *reader, TokenKind kind)
{
    return peek(reader, 0)->kind == kind ? reader->rest.at++ : NULL;
}

/* Drops what is left, which ends every loop above. */
static Number give_up(Reader *reader)
{
    reader->failed = true;
    reader->rest.at = reader->rest.end;
    return number_undefined();
}

static Number whole(Reader *reader, long value)
{
    return number_ratio(reader->pool, value, 1);
}

/* Sample points are exact, so that polynomials are. They differ in size and sign so that a bend,
 * as in |x - 9|, falls between some two of them. */
static Number sample_value(Reader *reader, uint64_t name)
{
    static const long SCALES[EXPRESSION_SAMPLES] = {1, 3, -7, 29};
    int sample = reader->convention.sample;
    long numerator = 2003 + (long)(hash_mix(name, (uint64_t)sample) % 8009);
    return number_ratio(reader->pool, SCALES[sample] * numerator, 10007);
}

static bool is_whole_numeral(const Token *token)
{
    return token->kind == TOKEN_NUMBER && numeral_places(token) == 0;
}

/* Whether the "1/2" or \frac{1}{2} of a mixed number comes next. */
static bool at_proper_fraction(Reader *reader)
{
    const Token *first = peek(reader, 0), *top = first, *bottom = peek(reader, 2);
    if (first->kind == TOKEN_FRACTION) {
        bool braced = peek(reader, 1)->kind == TOKEN_OPEN;
        top = peek(reader, braced ? 2 : 1);
        bottom = peek(reader, braced ? 5 : 2);
        if (braced &&
            (peek(reader, 3)->kind != TOKEN_CLOSE || peek(reader, 6)->kind != TOKEN_CLOSE))
            return false;
    } else if (!first->spaced || peek(reader, 1)->kind != TOKEN_DIVIDE) {
        return false;
    }
    return is_whole_numeral(top) && is_whole_numeral(bottom) &&
           creal(numeral_value(reader->pool, top).near) <
               creal(numeral_value(reader->pool, bottom).near);
}

/* NOLINTBEGIN(misc-no-recursion): every cycle passes through descend(), which bounds the depth */

static Number descend(Reader *reader, Number (*read)(Reader *))
{
    if (reader->depth == EXPRESSION_MAX_DEPTH)
        return give_up(reader);
    reader->depth++;
    Number value = read(reader);
    reader->depth--;
    return value;
}

/* An argument of a LaTeX command, where a number is never the start of a mixed one. */
static Number read_argument(Reader *reader)
{
    const Token *number = take(reader, TOKEN_NUMBER);
    return number ? numeral_value(reader->pool, number) : descend(reader, read_operand);
}

static Number read_number(Reader *reader, const Token *token)
{
    Number value = numeral_value(reader->pool, token);
    if (peek(reader, 0)->kind == TOKEN_VULGAR)
        return number_add(reader->pool, value, read_argument(reader));
    if (!is_whole_numeral(token) || token[-1].kind == TOKEN_POWER || !at_proper_fraction(reader))
        return value;
    bool is_latex = take(reader, TOKEN_FRACTION);
    Number top = read_argument(reader);
    if (!is_latex)
        take(reader, TOKEN_DIVIDE);
    return number_add(reader->pool, value, number_divide(reader->pool, top, read_argument(reader)));
}

static Number read_variable(Reader *reader, const Token *token)
{
    uint64_t name = (uint64_t)token->detail;
    if (take(reader, TOKEN_SUBSCRIPT)) {
        double index = creal(read_argument(reader).near);
        if (isnan(index))
            return give_up(reader);
        return sample_value(reader, hash_mix(name, hash_bytes((char *)&index, sizeof index)));
    }
    if (name == 'i' || name == 'e')
        return number_inexact(name == 'i' ? I : M_E);
    return sample_value(reader, name);
}

static Number read_bracket(Reader *reader, const Token *open)
{
    Number value = descend(reader, read_sum);
    const Token *close = take(reader, TOKEN_CLOSE);
    bool matched = close && close->detail == open->detail && open->detail != BRACKET_MATRIX;
    return matched ? value : give_up(reader);
}

static Number read_absolute(Reader *reader)
{
    Number value = descend(reader, read_sum);
    return take(reader, TOKEN_BAR) ? number_absolute(reader->pool, value) : give_up(reader);
}

static Number read_pair(Reader *reader, Number (*combine)(Pool *, Number, Number))
{
    Number first = read_argument(reader);
    return combine(reader->pool, first, read_argument(reader));
}

static Number read_root(Reader *reader)
{
    const Token *next = peek(reader, 0);
    bool has_degree = next->kind == TOKEN_OPEN && next->detail == BRACKET_SQUARE;
    Number degree = has_degree ? read_argument(reader) : whole(reader, 2);
    Number exponent = number_divide(reader->pool, whole(reader, 1), degree);
    return number_power(reader->pool, read_argument(reader), exponent);
}

/* A bracket, or a bare product as in "sin 2x". */
static Number read_function_argument(Reader *reader)
{
    if (peek(reader, 0)->kind == TOKEN_OPEN)
        return read_operand(reader);
    Number value = read_signed(reader);
    while (peek(reader, 0)->kind == TOKEN_VARIABLE || peek(reader, 0)->kind == TOKEN_PI)
        value = number_multiply(reader->pool, value, read_signed(reader));
    return value;
}

static Number read_function(Reader *reader, const Token *name)
{
    bool has_base = take(reader, TOKEN_SUBSCRIPT), was_in_angle = reader->in_angle;
    Number base = has_base ? read_argument(reader) : number_undefined();
    Number power = take(reader, TOKEN_POWER) ? read_argument(reader) : whole(reader, 1);
    reader->in_angle = true;
    Number value = function_apply(name, descend(reader, read_function_argument));
    reader->in_angle = was_in_angle;
    if (has_base)
        value = number_divide(reader->pool, value, function_apply(name, base));
    /* A power of -1 means the inverse function. */
    return creal(power.near) < 0 ? give_up(reader) : number_power(reader->pool, value, power);
}

static Number read_operand(Reader *reader)
{
    if (span_length(reader->rest) == 0)
        return give_up(reader);
    const Token *token = reader->rest.at++;
    switch (token->kind) {
    case TOKEN_NUMBER:
        return read_number(reader, token);
    case TOKEN_VULGAR:
        return number_ratio(reader->pool, token->detail, VULGAR_WHOLE);
    case TOKEN_VARIABLE:
        return read_variable(reader, token);
    case TOKEN_PI:
        return number_inexact(M_PI);
    case TOKEN_OPEN:
        return read_bracket(reader, token);
    case TOKEN_BAR:
        return read_absolute(reader);
    case TOKEN_FRACTION:
        return read_pair(reader, number_divide);
    case TOKEN_BINOMIAL:
        return read_pair(reader, number_choose);
    case TOKEN_ROOT:
        return read_root(reader);
    case TOKEN_FUNCTION:
        return read_function(reader, token);
    default:
        return give_up(reader);
    }
}

static Number read_power(Reader *reader)
{
    Pool *pool = reader->pool;
    Number value = read_operand(reader);
    const Token *token;
    if (take(reader, TOKEN_FACTORIAL))
        value = number_factorial(pool, value);
    if ((token = take(reader, TOKEN_SUPERSCRIPT)))
        value = number_power(pool, value, whole(reader, token->detail));
    while ((token = take(reader, TOKEN_SCALE)))
        value = number_multiply(pool, value, number_digits(pool, "1", token->detail));
    if (take(reader, TOKEN_PERCENT) && !reader->convention.percent_plain)
        value = number_divide(pool, value, whole(reader, 100));
    if (take(reader, TOKEN_DEGREE) && reader->in_angle)
        value = number_multiply(pool, value, number_inexact(M_PI / 180));
    if (take(reader, TOKEN_POWER))
        value = number_power(pool, value, descend(reader, read_signed));
    return value;
}

static bool at_sign(const Reader *reader)
{
    TokenKind kind = peek(reader, 0)->kind;
    return kind == TOKEN_PLUS || kind == TOKEN_MINUS || kind == TOKEN_PLUS_MINUS;
}

static Number read_signed(Reader *reader)
{
    int sign = 1;
    while (at_sign(reader)) {
        const Token *token = reader->rest.at++;
        if (token->kind == TOKEN_PLUS_MINUS)
            sign *= token->detail * reader->convention.sign;
        else if (token->kind == TOKEN_MINUS)
            sign = -sign;
    }
    if (sign == 0)
        return give_up(reader);
    Number value = read_power(reader);
    return sign < 0 ? number_negate(reader->pool, value) : value;
}

/* Whether a factor follows with no sign before it, as in 2x. A number does only after a bracket. */
static bool at_bare_factor(const Reader *reader)
{
    const Token *next = peek(reader, 0);
    return token_starts_operand(next) &&
           (next->kind != TOKEN_NUMBER || next[-1].kind == TOKEN_CLOSE);
}

static Number read_product(Reader *reader)
{
    Number value = read_signed(reader);
    for (bool divided = false;;) {
        bool divides = take(reader, TOKEN_DIVIDE), bare = !divides && !take(reader, TOKEN_TIMES);
        if (bare && !at_bare_factor(reader))
            return value;
        if (reader->convention.cautious && divided && (divides || bare))
            return give_up(reader);
        value =
            (divides ? number_divide : number_multiply)(reader->pool, value, read_signed(reader));
        divided = divides;
    }
}

/* The sign between two terms is read as part of the second. */
static Number read_sum(Reader *reader)
{
    Number value = read_product(reader);
    while (at_sign(reader))
        value = number_add(reader->pool, value, read_product(reader));
    return value;
}

/* NOLINTEND(misc-no-recursion) */

Number expression_value(Pool *pool, Span span, Convention convention)
{
    Reader reader = {.pool = pool, .rest = span, .convention = convention};
    Number value = read_sum(&reader);
    return reader.failed || span_length(reader.rest) > 0 ? number_undefined() : value;
}
