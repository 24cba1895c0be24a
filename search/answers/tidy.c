#include "search/answers/tidy.h"

#include "search/answers/numeral.h"
#include "search/answers/units.h"

static bool is_list(Span span)
{
    return span_find(span, TOKEN_COMMA) < span.end || span_find(span, TOKEN_AND) < span.end;
}

Span tidy_result(Span formula)
{
    if (is_list(formula))
        return formula;
    const Token *first_sign = span_find(formula, TOKEN_EQUALS);
    Span name = {formula.at, first_sign}, result = formula;
    for (const Token *sign = first_sign; sign < result.end; sign = span_find(result, TOKEN_EQUALS))
        result.at = sign + 1;
    result.end = span_find(result, TOKEN_ABOUT);
    bool is_chain = result.at > first_sign + 1;
    bool is_named = span_length(name) == 1 && !span_has(result, TOKEN_VARIABLE);
    return is_chain || is_named || !span_has(name, TOKEN_VARIABLE) ? result : formula;
}

bool starts_with_choice(Span span)
{
    if (span_length(span) < 3 || !span_is_bracketed((Span){span.at, span.at + 3}))
        return false;
    const Token *letter = span.at + 1, *next = span.at + 3;
    if (letter->kind != TOKEN_VARIABLE || !token_among(letter, "a b c d e f g h i j"))
        return false;
    return next->kind != TOKEN_AND &&
           (next->spaced || !(token_starts_operand(next) || token_is_operator(next))) &&
           !(next->kind == TOKEN_COMMA && next[1].kind == TOKEN_OPEN);
}

/* Adds \frac{3}{5} or \frac35 as 3/5, if that is all that the span is. */
static bool add_simple_fraction(Text *answer, Span span)
{
    bool negative = span.at->kind == TOKEN_MINUS;
    if (span.at[negative].kind != TOKEN_FRACTION)
        return false;
    const Token *numerals[2];
    size_t count = 0;
    for (const Token *token = span.at + negative + 1; token < span.end; token++) {
        if (token->kind == TOKEN_NUMBER && count < 2)
            numerals[count++] = token;
        else if (!token_among(token, "{ }"))
            return false;
    }
    if (count < 2)
        return false;
    text_add(answer, negative ? "-" : "");
    numeral_print(answer, numerals[0]);
    text_add_char(answer, '/');
    numeral_print(answer, numerals[1]);
    return true;
}

/* Where dressing was dropped from between two tokens, they must not run together. */
static bool needs_space(const Token *token)
{
    const char *last_end = token[-1].start + token[-1].length;
    if (token->spaced || last_end == token->start)
        return token->spaced;
    return is_letter(*token->start) || (is_digit(*token->start) && is_digit(last_end[-1]));
}

static void add_token(Text *answer, const Token *token, bool in_brackets)
{
    /* Prose takes the (12,102) of an interval for one number, so there the comma stays. */
    if (token->kind == TOKEN_NUMBER && !in_brackets)
        numeral_print(answer, token);
    else if (word_number(token) >= 0)
        text_addf(answer, "%d", word_number(token));
    else if (token->kind == TOKEN_PERCENT)
        text_add_char(answer, '%');
    else if (token->kind == TOKEN_MINUS)
        text_add_char(answer, '-');
    else if (token_among(token, "yes no"))
        text_add(answer, token_among(token, "yes") ? "yes" : "no");
    else
        text_add_bytes(answer, token->start, token->length);
}

bool tidy_add(Text *answer, Span value)
{
    if (span_length(value) == 0)
        return false;
    if (add_simple_fraction(answer, value))
        return true;
    for (const Token *token = value.at; token < value.end; token++) {
        if (token > value.at && needs_space(token))
            text_add_char(answer, ' ');
        add_token(answer, token, value.at->kind == TOKEN_OPEN);
    }
    return true;
}

/* A base, or the "pm" of a time, is part of the answer; and a list keeps all its units or none. */
static Span without_unit(Span value)
{
    const Token *unit = unit_start(value);
    if (unit->kind != TOKEN_SUBSCRIPT && !token_among(unit, "am pm a.m a.m. p.m p.m.") &&
        !is_list(value))
        value.end = unit;
    return value;
}

bool tidy_add_formula(Text *answer, const char *formula, size_t length)
{
    char *source = alloc_substring(formula, length);
    Span tokens = tokens_read(source, NOTATION_FORMULA);
    bool found = tidy_add(answer, starts_with_choice(tokens) ? (Span){tokens.at + 1, tokens.at + 2}
                                                             : without_unit(tidy_result(tokens)));
    tokens_free(tokens);
    free(source);
    return found;
}
