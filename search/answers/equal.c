/* answer_equal(): takes two answers apart in step, down to the parts that compare.h judges. */
#include "search/answers/answer.h"

#include "search/answers/compare.h"
#include "search/answers/narrow.h"
#include "search/answers/units.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LENGTH = 1000, MAX_NESTING = 6 };

typedef VEC(Part) Parts;

static bool same_answer(Part a, Part b, int depth);

static bool has_outside_brackets(Span span, TokenKind kind)
{
    return span_find(span, kind) < span.end;
}

/* Appends the parts of `whole` that lie between tokens of either kind. Empty ones are left out. */
static void split(Parts *parts, Part whole, TokenKind kind, TokenKind other_kind)
{
    for (Span rest = whole.span; rest.at < rest.end;) {
        const Token *end = span_find((Span){rest.at, span_find(rest, kind)}, other_kind);
        if (end > rest.at)
            VEC_PUSH(parts, (Part){{rest.at, end}, whole.sign});
        rest.at = end + 1;
    }
}

static bool is_set(Span span)
{
    return span_is_bracketed(span) &&
           (span.at->detail == BRACKET_SET || span.at->detail == BRACKET_GROUP);
}

/* What an answer lists, in no order: "1, 2", "1 or 2", "{1, 2}", "±1", a union of intervals. */
static Parts members_of(Part whole)
{
    Parts members = {0};
    if (is_set(whole.span))
        whole.span = span_inside(whole.span);
    bool is_union = has_outside_brackets(whole.span, TOKEN_UNION);
    split(&members, whole, is_union ? TOKEN_UNION : TOKEN_COMMA, TOKEN_AND);
    for (size_t i = 0, count = members.count; i < count; i++) {
        Span span = members.at[i].span;
        if (whole.sign == 0 && span_has(span, TOKEN_PLUS_MINUS)) {
            members.at[i].sign = 1;
            VEC_PUSH(&members, (Part){span, -1});
        }
    }
    return members;
}

/* Whether it is a tuple, an interval or a matrix. */
static bool is_array(Span span)
{
    return span_is_bracketed(span) && !is_set(span) &&
           (span.at->detail == BRACKET_MATRIX ||
            has_outside_brackets(span_inside(span), TOKEN_COMMA));
}

/* The entries of an array, row by row. Returns the number of rows, which is 1 for any vector. */
static size_t entries_of(Parts *entries, Part array)
{
    Parts rows = {0};
    split(&rows, (Part){span_inside(array.span), array.sign}, TOKEN_ROW, TOKEN_ROW);
    VEC_EACH(row, &rows)
        split(entries, *row, TOKEN_COMMA, TOKEN_COLUMN);
    size_t count = rows.count == entries->count ? 1 : rows.count;
    VEC_FREE(&rows);
    return count;
}

static bool same_brackets(Span a, Span b)
{
    if (a.at->detail == BRACKET_MATRIX || b.at->detail == BRACKET_MATRIX)
        return true;
    return a.at->detail == b.at->detail && a.end[-1].detail == b.end[-1].detail;
}

/* What follows the name in "x = 5", "f(x) = 2x", "(x, y) = (1, 2)" or "x ∈ [0, 1]"; or else all. */
static Part without_name(Part part)
{
    const Token *token = part.span.at;
    bool in_name = token->kind == TOKEN_VARIABLE || token->kind == TOKEN_OPEN;
    for (; in_name && token < part.span.end; token++) {
        if (token->kind == TOKEN_EQUALS || token->kind == TOKEN_IN)
            return (Part){{token + 1, part.span.end}, part.sign};
        in_name = token->kind == TOKEN_VARIABLE || token->kind == TOKEN_OPEN ||
                  token->kind == TOKEN_CLOSE || token->kind == TOKEN_COMMA ||
                  token->kind == TOKEN_SUBSCRIPT ||
                  (token->kind == TOKEN_NUMBER && token[-1].kind != TOKEN_VARIABLE);
    }
    return part;
}

/* NOLINTBEGIN(misc-no-recursion): same_answer() stops at MAX_NESTING */

static bool same_array(Part a, Part b, int depth)
{
    Parts x = {0}, y = {0};
    size_t rows = entries_of(&x, a);
    bool same = rows == entries_of(&y, b) && x.count == y.count && same_brackets(a.span, b.span);
    for (size_t i = 0; same && i < x.count; i++)
        same = same_answer(x.at[i], y.at[i], depth + 1);
    VEC_FREE(&x);
    VEC_FREE(&y);
    return same;
}

static bool same_member(Part a, Part b, int depth)
{
    if (has_outside_brackets(a.span, TOKEN_EQUALS) && has_outside_brackets(b.span, TOKEN_EQUALS) &&
        same_equation(a, b))
        return true;
    Part x = without_name(a), y = without_name(b);
    Span name_a = {a.span.at, x.span.at}, name_b = {b.span.at, y.span.at};
    if (span_length(name_a) > 0 && span_length(name_b) > 0 && !span_same(name_a, name_b))
        return false;
    if (is_set(x.span) || is_set(y.span))
        return same_answer(x, y, depth + 1);
    if (is_array(x.span) && is_array(y.span))
        return same_array(x, y, depth);
    return same_quantity(x, y) || same_range(x, y);
}

/* Removes from `members` one that is the same as `wanted`, if there is one. */
static bool remove_match(Parts *members, Part wanted, int depth)
{
    VEC_EACH(member, members) {
        if (same_member(wanted, *member, depth)) {
            VEC_REMOVE(members, member);
            return true;
        }
    }
    return false;
}

static bool same_answer(Part a, Part b, int depth)
{
    if (depth > MAX_NESTING)
        return false;
    Parts x = members_of(a), y = members_of(b);
    bool same = x.count == y.count && x.count > 0;
    for (size_t i = 0; same && i < x.count; i++)
        same = remove_match(&y, x.at[i], depth);
    VEC_FREE(&x);
    VEC_FREE(&y);
    return same;
}

/* NOLINTEND(misc-no-recursion) */

/* The one word, letter or number that an answer is, perhaps in parentheses; or else NULL. */
static const Token *lone_token(Span span)
{
    if (span_is_bracketed(span) && span.at->detail == BRACKET_ROUND)
        span = span_inside(span);
    return span_length(span) == 1 ? span.at : NULL;
}

static bool spells(const Token *word, const Token *numeral)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", word_number(word));
    return word_number(word) >= 0 && token_among(numeral, digits);
}

static bool same_word(const Token *a, const Token *b)
{
    static const char *const SYNONYMS[] = {"yes true", "no false"};
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
        if (token_among(a, SYNONYMS[i]) && token_among(b, SYNONYMS[i]))
            return true;
    if (a->kind == TOKEN_VARIABLE && a->length == 1 && b->length == 1)
        return to_lower(*a->start) == to_lower(*b->start);
    return token_same(a, b) || spells(a, b) || spells(b, a);
}

/* Whether it is surely a word, and not a product such as "ab". */
static bool is_plain_word(const Token *token)
{
    return token && token->kind == TOKEN_WORD && (token->length > 2 || token_among(token, "no"));
}

static Span without_full_stop(Span span)
{
    return (Span){span.at, span.end - (span.end[-1].kind == TOKEN_STOP)};
}

/* Compares as prose. Sets `settled` if they must not be tried as formulas: "cat" is no "act". */
static bool same_as_words(const char *a, const char *b, bool *settled)
{
    Span x = tokens_read(a, NOTATION_PROSE), y = tokens_read(b, NOTATION_PROSE);
    const Token *first = lone_token(without_full_stop(x)),
                *second = lone_token(without_full_stop(y));
    bool same = first && second ? same_word(first, second)
                                : span_has(x, TOKEN_WORD) &&
                                      span_same(without_full_stop(x), without_full_stop(y));
    *settled = is_plain_word(first) && second && second->kind == TOKEN_WORD;
    *settled |= is_plain_word(second) && first && first->kind == TOKEN_WORD;
    tokens_free(x);
    tokens_free(y);
    return same;
}

static bool same_as_formulas(const char *a, const char *b)
{
    Span x = tokens_read(a, NOTATION_FORMULA), y = tokens_read(b, NOTATION_FORMULA);
    bool same =
        (span_length(x) > 0 && span_same(x, y)) || same_answer((Part){x, 0}, (Part){y, 0}, 0);
    tokens_free(x);
    tokens_free(y);
    return same;
}

static bool same_in_ascii(const char *a, const char *b)
{
    int order = strcmp(a, b);
    if (order == 0)
        return *string_skip_space(a) != '\0';
    if (strlen(a) > MAX_LENGTH || strlen(b) > MAX_LENGTH)
        return false;
    /* Members are paired greedily, so only a fixed order makes this symmetric. */
    const char *first = order < 0 ? a : b, *second = order < 0 ? b : a;
    bool settled;
    return same_as_words(first, second, &settled) || (!settled && same_as_formulas(first, second));
}

bool answer_equal(const char *a, const char *b)
{
    char *x = narrow_copy(a), *y = narrow_copy(b);
    bool same = same_in_ascii(x, y);
    free(x);
    free(y);
    return same;
}
