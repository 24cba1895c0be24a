#include "search/answers/phrase.h"

#include "search/answers/numeral.h"
#include "search/answers/units.h"

#include <string.h>

enum { LONGEST_NAME = 4 }; /* in words */

static bool ends_sentence(const Token *token)
{
    return token->kind == TOKEN_EDGE || token->kind == TOKEN_NEWLINE || token->kind == TOKEN_STOP;
}

static bool is_choice(const Token *token)
{
    return token->kind == TOKEN_VARIABLE && token->detail >= 'A' && token->detail <= 'J';
}

/* The numerals of \frac{3}{5} or \frac35, if that is what the span is. */
static bool is_simple_fraction(Span span, const Token **top, const Token **bottom)
{
    const Token *numerals[2];
    size_t count = 0;
    for (const Token *token = span.at + 1; token < span.end; token++) {
        if (token->kind == TOKEN_NUMBER && count < 2)
            numerals[count++] = token;
        else if (!token_among(token, "{ }"))
            return false;
    }
    if (span.at->kind != TOKEN_FRACTION || count != 2)
        return false;
    *top = numerals[0];
    *bottom = numerals[1];
    return true;
}

static void add_tokens(Text *answer, Span span)
{
    for (const Token *token = span.at; token < span.end; token++) {
        /* Where dressing was dropped from between two tokens, they must not run together. */
        const char *last_end = token[-1].start + token[-1].length;
        bool would_join =
            token > span.at && last_end != token->start &&
            (is_letter(*token->start) || (is_digit(*token->start) && is_digit(last_end[-1])));
        if ((token->spaced && token > span.at) || would_join)
            text_add_char(answer, ' ');
        if (token->kind == TOKEN_NUMBER)
            numeral_print(answer, token);
        else if (token->kind == TOKEN_PERCENT || token->kind == TOKEN_MINUS)
            text_add_char(answer, token->kind == TOKEN_PERCENT ? '%' : '-');
        else
            text_add_bytes(answer, token->start, token->length);
    }
}

bool phrase_add(Text *answer, Span value)
{
    if (span_length(value) == 0)
        return false;
    bool negative = value.at->kind == TOKEN_MINUS;
    const Token *top, *bottom;
    if (span_length(value) == 3 && span_is_bracketed(value) && is_choice(value.at + 1)) {
        add_tokens(answer, span_inside(value));
    } else if (is_simple_fraction((Span){value.at + negative, value.end}, &top, &bottom)) {
        text_add(answer, negative ? "-" : "");
        numeral_print(answer, top);
        text_add_char(answer, '/');
        numeral_print(answer, bottom);
    } else {
        add_tokens(answer, value);
    }
    return true;
}

/* What "3 + 5 = 8" comes to. An equation in unknowns is an answer as it stands. */
static Span result_of(Span span)
{
    const Token *result = span.at;
    for (const Token *token = span.at; token < span.end; token++) {
        if (token->kind == TOKEN_VARIABLE || token->kind == TOKEN_ABOUT)
            break;
        if (token->kind == TOKEN_EQUALS)
            result = token + 1;
    }
    bool names_number = span_length(span) >= 3 && span.at->kind == TOKEN_VARIABLE &&
                        span.at[1].kind == TOKEN_EQUALS &&
                        !span_has((Span){span.at + 2, span.end}, TOKEN_VARIABLE);
    span.at = names_number ? span.at + 2 : result;
    span.end = span_find(span, TOKEN_ABOUT);
    return span;
}

bool phrase_add_formula(Text *answer, const char *formula, size_t length)
{
    char *source = alloc_substring(formula, length);
    Span tokens = tokens_read(source, DIALECT_FORMULA), value = result_of(tokens);
    const Token *unit = unit_start(value);
    if (unit->kind != TOKEN_SUBSCRIPT && !span_has(value, TOKEN_COLON) &&
        !span_has(value, TOKEN_COMMA) && !span_has(value, TOKEN_AND))
        value.end = unit;
    bool found = phrase_add(answer, value);
    tokens_free(tokens);
    free(source);
    return found;
}

static bool starts_value(const Token *token)
{
    return token_starts_operand(token) || token->kind == TOKEN_MINUS ||
           token->kind == TOKEN_PLUS_MINUS || token->kind == TOKEN_INFINITY;
}

/* Whether a token outside all brackets goes on with the value before it. */
static bool continues_value(const Token *token)
{
    switch (token->kind) {
    case TOKEN_WORD: /* the "ab" of "2ab" */
        return token->length <= 3 && !unit_named(token) &&
               (token_is_operator(token - 1) ||
                (!token->spaced && !token_among(token, "st nd rd th")));
    case TOKEN_COMMA:
    case TOKEN_AND:
        return starts_value(token + 1) ||
               (token->kind == TOKEN_COMMA && token[1].kind == TOKEN_AND);
    case TOKEN_COLON:
        return token[1].kind == TOKEN_NUMBER && !token[1].spaced;
    case TOKEN_OPEN:
        return !token->spaced || !token_ends_operand(token - 1);
    case TOKEN_FACTORIAL: /* an exclamation mark, unless more mathematics follows */
        return token_is_operator(token + 1) || token[1].kind == TOKEN_EQUALS;
    case TOKEN_MINUS:
    case TOKEN_DIVIDE:
    case TOKEN_TIMES:
        return starts_value(token + 1) || (token[1].kind == TOKEN_WORD && token[1].length == 2);
    case TOKEN_OTHER:
        return *token->start == '\\';
    default:
        return token->kind != TOKEN_CLOSE && !ends_sentence(token);
    }
}

static Span leading_formula(Span phrase)
{
    const Token *end = phrase.at, *balanced = phrase.at;
    for (long depth = 0; end < phrase.end; end++) {
        if (depth > 0 ? ends_sentence(end) : end > phrase.at && !continues_value(end))
            break;
        depth += (end->kind == TOKEN_OPEN) - (end->kind == TOKEN_CLOSE);
        balanced = depth == 0 ? end + 1 : balanced;
    }
    while (balanced > phrase.at &&
           (balanced[-1].kind == TOKEN_COMMA || balanced[-1].kind == TOKEN_AND))
        balanced--;
    return (Span){phrase.at, balanced};
}

static Span leading_value(Span phrase)
{
    Span none = {phrase.at, phrase.at}, value = leading_formula(phrase);
    if (span_length(value) == 0)
        return none;
    /* In "3 bags * 6 = 18" or "half of 36 = 18", what counts is the result. */
    const Token *after = value.end;
    while (after < phrase.end && after->kind == TOKEN_WORD && !word_is_arithmetic(after))
        after++;
    bool unfinished =
        (after == value.end && word_is_arithmetic(after)) ||
        (token_is_operator(after) && after->spaced && after[1].kind == TOKEN_NUMBER) ||
        token_is_operator(value.end - 1) || value.end[-1].kind == TOKEN_EQUALS;
    if (unfinished && value.end[-1].kind != TOKEN_BAR) {
        while (after < phrase.end && !ends_sentence(after) && after->kind != TOKEN_EQUALS)
            after++;
        if (after->kind != TOKEN_EQUALS || !starts_value(after + 1))
            return none;
        value = leading_formula((Span){after + 1, phrase.end});
    }
    value = result_of(value);
    value.end -= span_length(value) == 2 && value.end[-1].kind == TOKEN_DEGREE;
    value.end += value.end < phrase.end && token_among(value.end, "am pm a.m p.m");
    return value;
}

/* One word, or a few with capitals, that end the sentence. */
static Span leading_name(Span phrase)
{
    static const char TALK[] = "a an the not to that this it as in of what also now then so still "
                               "correct incorrect right wrong unknown unclear clear obvious simple "
                               "below above here reasonable valid found given needed required";
    const Token *end = phrase.at + 1;
    while (end < phrase.end && end->kind == TOKEN_WORD && *end->start <= 'Z' &&
           *phrase.at->start <= 'Z')
        end++;
    bool is_name = end - phrase.at <= LONGEST_NAME && ends_sentence(end) &&
                   !token_among(phrase.at, TALK) && !word_is_arithmetic(phrase.at);
    return (Span){phrase.at, is_name ? end : phrase.at};
}

Span phrase_leading(Span phrase)
{
    static const char HEDGES[] = "about approximately roughly exactly just simply therefore thus "
                                 "then indeed equal to option choice ≈ \\approx \" “";
    while (phrase.at < phrase.end && token_among(phrase.at, HEDGES))
        phrase.at++;
    const Token *first = phrase.at;
    if (span_length(phrase) == 0)
        return phrase;
    if (token_among(first, "yes no true false") && first[1].kind != TOKEN_WORD)
        return (Span){first, first + 1};
    if (first->kind == TOKEN_WORD)
        return leading_name(phrase);
    if (token_among(first, "(") && is_choice(first + 1) && first[2].kind == TOKEN_CLOSE &&
        first[3].kind != TOKEN_AND)
        return (Span){first + 1, first + 2};
    /* "A total of" and "I think" start with no variable. */
    if (token_among(first, "a i") && first[1].kind == TOKEN_WORD &&
        !token_among(first + 1, "because since as"))
        return (Span){first, first};
    bool is_formula = starts_value(first) || first->kind == TOKEN_BAR || *first->start == '\\';
    return is_formula ? leading_value(phrase) : (Span){first, first};
}

Span phrase_last_value(Span phrase)
{
    Span last = {phrase.end, phrase.end};
    for (const Token *token = phrase.at; token < phrase.end;) {
        bool is_sign = token->kind == TOKEN_MINUS && !token[1].spaced &&
                       (token->spaced || token[-1].kind != TOKEN_WORD);
        bool starts = token_starts_operand(token) && token->kind != TOKEN_VARIABLE &&
                      (token->kind != TOKEN_OPEN || token[1].kind != TOKEN_WORD);
        if (!starts && !is_sign) {
            token++;
            continue;
        }
        Span value = leading_formula((Span){token, MIN_OF(phrase.end - token, 200) + token});
        token = MAX_OF(value.end, token + 1);
        if (span_has(value, TOKEN_NUMBER) && span_length(result_of(value)) > 0)
            last = result_of(value);
    }
    return last;
}
