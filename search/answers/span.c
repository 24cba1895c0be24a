/* Questions about tokens that have been read. */
#include "search/answers/token.h"

#include <string.h>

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
