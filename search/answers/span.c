/* Questions about tokens that have been read. */
#include "search/answers/token.h"

#include <string.h>
#include <strings.h>

bool token_among(const Token *token, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " "), same = 0;
        while (length == token->length && same < length &&
               to_lower(token->start[same]) == words[same])
            same++;
        if (same == length)
            return true;
        words = string_skip_space(words + length);
    }
    return false;
}

bool token_starts_operand(const Token *token)
{
    return token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_OPEN;
}

bool token_ends_operand(const Token *token)
{
    return (token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_PI) ||
           (token->kind >= TOKEN_CLOSE && token->kind <= TOKEN_SCALE);
}

bool token_is_operator(const Token *token)
{
    return token->kind >= TOKEN_PLUS && token->kind <= TOKEN_BAR;
}

const Token *span_find(Span span, TokenKind kind)
{
    long depth = 0;
    for (const Token *token = span.at; token < span.end; token++) {
        if (depth == 0 && token->kind == kind)
            return token;
        depth += (token->kind == TOKEN_OPEN) - (token->kind == TOKEN_CLOSE);
    }
    return span.end;
}

bool span_has(Span span, TokenKind kind)
{
    for (const Token *token = span.at; token < span.end; token++)
        if (token->kind == kind)
            return true;
    return false;
}

bool span_is_bracketed(Span span)
{
    return span_length(span) >= 2 && span.at->kind == TOKEN_OPEN &&
           span_find((Span){span.at + 1, span.end}, TOKEN_CLOSE) == span.end - 1;
}

Span span_inside(Span span)
{
    return (Span){span.at + 1, span.end - 1};
}

bool token_same(const Token *a, const Token *b)
{
    if (a->kind != b->kind || a->detail != b->detail)
        return false;
    if (a->kind == TOKEN_WORD)
        return a->length == b->length && strncasecmp(a->start, b->start, a->length) == 0;
    if (a->kind == TOKEN_NUMBER || a->kind == TOKEN_FUNCTION || a->kind == TOKEN_OTHER)
        return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
    return true;
}

bool span_same(Span a, Span b)
{
    if (span_length(a) != span_length(b))
        return false;
    for (size_t i = 0; i < span_length(a); i++)
        if (!token_same(a.at + i, b.at + i))
            return false;
    return true;
}

const Token *span_numeral(Span span)
{
    const Token *numeral = span.at + (span.at->kind == TOKEN_MINUS);
    if (numeral >= span.end || numeral->kind != TOKEN_NUMBER)
        return NULL;
    TokenKind last = span.end[-1].kind;
    bool marked = last == TOKEN_PERCENT || last == TOKEN_DEGREE || last == TOKEN_SCALE;
    return numeral + 1 + marked == span.end ? numeral : NULL;
}
