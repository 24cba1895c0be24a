#include "search/answers/phrase.h"

#include "search/answers/tidy.h"
#include "search/answers/units.h"

enum { LONGEST_NAME = 4, LONGEST_PHRASE = 200 }; /* in tokens */

Span phrase_from(const Token *start, Span text)
{
    return (Span){start, start + MIN_OF(text.end - start, LONGEST_PHRASE)};
}

static bool ends_sentence(const Token *token)
{
    return token->kind == TOKEN_EDGE || token->kind == TOKEN_NEWLINE || token->kind == TOKEN_STOP;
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
    case TOKEN_WORD: /* the "ab" of "1 + ab" */
        return token->length == 2 && !unit_named(token) && token_is_operator(token - 1);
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
    bool compares = token_among(after, "more less") && token_among(after + 1, "than");
    while (after < phrase.end && after->kind == TOKEN_WORD && !word_is_arithmetic(after))
        after++;
    bool unfinished =
        compares || (after == value.end && word_is_arithmetic(after)) ||
        (token_is_operator(after) && after->spaced && after[1].kind == TOKEN_NUMBER) ||
        token_is_operator(value.end - 1) || value.end[-1].kind == TOKEN_EQUALS;
    if (unfinished && value.end[-1].kind != TOKEN_BAR) {
        while (after < phrase.end && !ends_sentence(after) && after->kind != TOKEN_EQUALS)
            after++;
        if (after->kind != TOKEN_EQUALS || !starts_value(after + 1))
            return none;
        value = leading_formula((Span){after + 1, phrase.end});
    }
    value = tidy_result(value);
    value.end -= span_length(value) == 2 && value.end[-1].kind == TOKEN_DEGREE;
    value.end += value.end < phrase.end && token_among(value.end, "am pm a.m a.m. p.m p.m.");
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
    bool is_name = end - phrase.at <= LONGEST_NAME &&
                   (ends_sentence(end) || token_among(end, "\" ”")) &&
                   !token_among(phrase.at, TALK) && !word_is_arithmetic(phrase.at);
    return (Span){phrase.at, is_name ? end : phrase.at};
}

Span phrase_leading(Span phrase)
{
    static const char HEDGES[] = "about approximately roughly exactly just simply therefore thus "
                                 "then indeed equal to option choice ≈ \\approx * \" “";
    while (phrase.at < phrase.end && token_among(phrase.at, HEDGES))
        phrase.at++;
    const Token *first = phrase.at;
    if (span_length(phrase) == 0)
        return phrase;
    bool is_complete = first[1].kind != TOKEN_WORD || token_among(first + 1, "because since as");
    if (token_among(first, "yes no true false") && is_complete)
        return (Span){first, first + 1};
    if (first->kind == TOKEN_WORD)
        return leading_name(phrase);
    if (starts_with_choice(phrase))
        return (Span){first + 1, first + 2};
    /* "A total of" and "I think" start with no variable. */
    if (token_among(first, "a i") && !is_complete)
        return (Span){first, first};
    bool is_formula = starts_value(first) || first->kind == TOKEN_BAR || *first->start == '\\';
    return is_formula ? leading_value(phrase) : (Span){first, first};
}

/* Whether a number, or a formula with one in it, may start here. */
static bool starts_figure(const Token *token)
{
    if (token->kind == TOKEN_MINUS) /* not a dash or a hyphen */
        return !token[1].spaced && (token->spaced || token[-1].kind != TOKEN_WORD);
    if (token->kind == TOKEN_OPEN)
        return token[1].kind != TOKEN_WORD;
    return token_starts_operand(token) && token->kind != TOKEN_VARIABLE;
}

Span phrase_last_value(Span text)
{
    Span last = {text.end, text.end}, result = last;
    bool restated = false; /* this sentence has repeated the last result: "34 hours in 4 weeks" */
    for (const Token *token = text.at; token < text.end; token++) {
        restated &= !ends_sentence(token);
        if (!starts_figure(token))
            continue;
        Span formula = leading_formula(phrase_from(token, text)), value = tidy_result(formula);
        token = MAX_OF(formula.end - 1, token);
        if (!span_has(value, TOKEN_NUMBER))
            continue;
        if (value.at[-1].kind == TOKEN_EQUALS) {
            last = result = value;
            restated = false;
        } else if (!restated) {
            last = value;
            restated = span_same(value, result);
        }
    }
    return last;
}
