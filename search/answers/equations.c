/* An equation is false only if it is false however its writer might have meant it. */
#include "search/answers/equations.h"

#include "search/answers/expression.h"
#include "search/answers/numeral.h"
#include "search/answers/sides.h"

#include <math.h>
#include <string.h>

enum { MAX_LENGTH = 256 * 1024 };

typedef struct {
    Pool pool;
    Side sides[2];
    Span left, right; /* their arithmetic */
    Number computed, stated;
} Equation;

static Number value_of(Equation *equation, Span span, bool percent_plain)
{
    Reading reading = {.percent_plain = percent_plain, .cautious = true};
    return expression_value(&equation->pool, span, reading);
}

/* The numeral, if the span is one with at most a sign before it and a mark after it; else NULL. */
static const Token *lone_numeral(Span span)
{
    const Token *numeral = span.at + (span.at->kind == TOKEN_MINUS);
    if (numeral->kind != TOKEN_NUMBER)
        return NULL;
    TokenKind next = numeral[1].kind;
    bool marked = next == TOKEN_PERCENT || next == TOKEN_DEGREE || next == TOKEN_SCALE;
    return numeral + 1 + marked == span.end ? numeral : NULL;
}

/* The share of its value by which a side may be off because its own numbers were rounded. Those
 * with one or two decimals are taken to be exact, as prices are, unless they look like thirds. */
static double inherited_error(Equation *equation, Span span)
{
    double error = 0;
    for (const Token *token = span.at; token < span.end; token++) {
        int places = token->kind == TOKEN_NUMBER ? numeral_places(token) : 0;
        if (places < 2)
            continue;
        const Token ending = {.start = token->start + token->length - 2, .length = 2};
        double size = cabs(numeral_value(&equation->pool, token).near);
        if (size > 0 && (places > 2 || token_among(&ending, "33 66 67")))
            error += numeral_step(token) / size;
    }
    return error;
}

/* Whether `stated` is `computed`, or that rounded up or down to the digits that are shown. */
static bool agree(Equation *equation, Number computed, Number stated)
{
    double margin = inherited_error(equation, equation->left) * cabs(computed.near);
    const Token *numeral = lone_numeral(equation->right);
    if (numeral) {
        double written = cabs(numeral_value(&equation->pool, numeral).near);
        margin += numeral_step(numeral) * (written > 0 ? cabs(stated.near) / written : 1);
    } else {
        margin += inherited_error(equation, equation->right) * cabs(stated.near);
    }
    return number_equal(computed, stated) ||
           number_within(&equation->pool, computed, stated, margin);
}

static bool holds(Equation *equation)
{
    /* Each side may count in percent: "20/50 * 100 = 40%", "20% + 30% = 50". */
    bool has_percent =
        span_has(equation->left, TOKEN_PERCENT) || span_has(equation->right, TOKEN_PERCENT);
    for (int way = 0; way < (has_percent ? 4 : 1); way++)
        if (agree(equation, value_of(equation, equation->left, way & 1),
                  value_of(equation, equation->right, way & 2)))
            return true;
    return false;
}

/* "3 + 4 = 7 * 2 = 14": the right side starts with the result and goes on. */
static bool is_running_total(Equation *equation)
{
    Span right = equation->right;
    const Token *end = right.at + 1;
    while (end < right.end && !token_is_operator(end))
        end++;
    if (end == right.end || !equation->sides[1].is_whole)
        return false;
    Equation first = *equation;
    first.right.end = end;
    bool is_total = holds(&first);
    equation->pool = first.pool;
    return is_total;
}

/* "2 * 3 hours = 360 minutes". */
static bool converts_units(Equation *equation)
{
    static const long FACTORS[] = {7, 12, 16, 24, 60, 100, 1000, 3600};
    Pool *pool = &equation->pool;
    if (!equation->sides[0].has_units && !equation->sides[1].has_units)
        return false;
    for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
        Number factor = number_ratio(pool, FACTORS[i], 1);
        if (number_equal(number_multiply(pool, equation->computed, factor), equation->stated) ||
            number_equal(number_divide(pool, equation->computed, factor), equation->stated))
            return true;
    }
    return false;
}

/* "80 + 25% = 100". */
static bool adds_a_percentage(Equation *equation)
{
    Span left = equation->left;
    return span_has(left, TOKEN_PERCENT) && !span_has(equation->right, TOKEN_PERCENT) &&
           (span_has(left, TOKEN_PLUS) || span_has(left, TOKEN_MINUS));
}

/* "Day 1 = 5", "1 foot = 12 inches". */
static bool is_definition(Equation *equation)
{
    return lone_numeral(equation->left) != NULL;
}

static bool (*const EXCUSES[])(Equation *) = {
    is_definition,
    is_running_total,
    converts_units,
    adds_a_percentage,
};

static EquationsVerdict judge(Equation *equation)
{
    equation->left = side_arithmetic(&equation->sides[0]);
    equation->right = side_arithmetic(&equation->sides[1]);
    equation->computed = value_of(equation, equation->left, false);
    equation->stated = value_of(equation, equation->right, false);
    if (!number_is_defined(equation->computed) || !number_is_defined(equation->stated))
        return EQUATIONS_NONE;
    if (holds(equation))
        return EQUATIONS_TRUE;
    for (size_t i = 0; i < COUNT_OF(EXCUSES); i++)
        if (EXCUSES[i](equation))
            return EQUATIONS_NONE;
    /* A dash that starts a line may be a bullet. */
    Span source = equation->sides[0].source;
    if (source.at->kind == TOKEN_MINUS && source.at[1].spaced) {
        equation->left.at++;
        equation->computed = value_of(equation, equation->left, false);
        if (holds(equation))
            return EQUATIONS_TRUE;
    }
    return EQUATIONS_FALSE;
}

static void add_span(Text *text, Span span)
{
    for (const Token *token = span.at; token < span.end; token++) {
        if (token->spaced && token > span.at)
            text_add_char(text, ' ');
        text_add_bytes(text, token->start, token->length);
    }
}

static void explain(Text *reason, const Equation *equation)
{
    add_span(reason, equation->left);
    text_add(reason, " is ");
    number_print(reason, equation->computed);
    text_add(reason, lone_numeral(equation->right) ? ", not " : ", but ");
    add_span(reason, equation->right);
    if (!lone_numeral(equation->right)) {
        text_add(reason, " is ");
        number_print(reason, equation->stated);
    }
}

static EquationsVerdict check_equation(const Token *equals, Text *reason)
{
    Equation equation = {0};
    EquationsVerdict verdict = EQUATIONS_NONE;
    if (side_before(&equation.sides[0], equals) && side_after(&equation.sides[1], equals))
        verdict = judge(&equation);
    if (verdict == EQUATIONS_FALSE)
        explain(reason, &equation);
    side_free(&equation.sides[0]);
    side_free(&equation.sides[1]);
    pool_free(&equation.pool);
    return verdict;
}

/* A copy of `text` in which each calculator note, "<<2*3=6>>", follows its line as a sentence. */
static char *with_notes_apart(const char *text)
{
    Text copy = {0}, notes = {0};
    for (const char *at = text;; at++) {
        size_t length = string_starts(at, "<<") ? strcspn(at + 2, "<>\n") : 0;
        if (length > 0 && string_starts(at + 2 + length, ">>")) {
            text_addf(&notes, " . %.*s", (int)length, at + 2);
            at += length + 3;
            continue;
        }
        if (*at == '\n' || !*at) {
            text_add(&copy, text_string(&notes));
            text_clear(&notes);
        }
        if (!*at)
            break;
        text_add_char(&copy, *at);
    }
    text_free(&notes);
    return text_take(&copy);
}

EquationsVerdict equations_check(const char *text, Text *reason)
{
    if (!strchr(text, '=') || strlen(text) > MAX_LENGTH)
        return EQUATIONS_NONE;
    char *source = with_notes_apart(text);
    Span tokens = tokens_read(source, DIALECT_PROSE);
    EquationsVerdict verdict = EQUATIONS_NONE;
    for (const Token *token = tokens.at; token < tokens.end && verdict != EQUATIONS_FALSE;
         token++) {
        EquationsVerdict next =
            token->kind == TOKEN_EQUALS ? check_equation(token, reason) : verdict;
        verdict = MAX_OF(verdict, next);
    }
    tokens_free(tokens);
    free(source);
    return verdict;
}
