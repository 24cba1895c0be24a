/* Mathematics as tokens, whether it was written in plain text, Unicode or LaTeX. What only affects
 * its looks (\left, \text{}, spacing, dollar signs, bold) leaves no token. */
#pragma once

#include "search/base/text.h"

typedef enum {
    TOKEN_EDGE, /* before the first token and after the last */
    TOKEN_OTHER,
    TOKEN_WORD,
    /* Operands, and what starts one. */
    TOKEN_NUMBER,
    TOKEN_VULGAR, /* a fraction in one character, such as ½ */
    TOKEN_VARIABLE,
    TOKEN_PI,
    TOKEN_FRACTION,
    TOKEN_BINOMIAL,
    TOKEN_ROOT,
    TOKEN_FUNCTION,
    TOKEN_OPEN,
    /* What ends one. */
    TOKEN_CLOSE,
    TOKEN_PERCENT,
    TOKEN_DEGREE,
    TOKEN_FACTORIAL,
    TOKEN_SUPERSCRIPT,
    TOKEN_SCALE, /* "million" */
    /* Operators. */
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_PLUS_MINUS,
    TOKEN_TIMES,
    TOKEN_DIVIDE,
    TOKEN_POWER,
    TOKEN_SUBSCRIPT,
    TOKEN_BAR,
    /* Structure. */
    TOKEN_INFINITY,
    TOKEN_EQUALS,
    TOKEN_ABOUT,
    TOKEN_LESS,
    TOKEN_GREATER,
    TOKEN_IN,
    TOKEN_UNION,
    TOKEN_COMMA,
    TOKEN_AND, /* or "or" */
    TOKEN_COLON,
    TOKEN_COLUMN,
    TOKEN_ROW,
    /* Prose. */
    TOKEN_NEWLINE,
    TOKEN_STOP, /* ends a sentence, or starts or ends a formula */
} TokenKind;

typedef enum { BRACKET_ROUND, BRACKET_SQUARE, BRACKET_GROUP, BRACKET_SET, BRACKET_MATRIX } Bracket;

enum { VULGAR_WHOLE = 120 };

typedef struct {
    TokenKind kind;
    /* A Bracket; a variable's character; the power of a superscript, or of ten in a scale; a vulgar
     * fraction in parts of VULGAR_WHOLE; 1 if an inequality allows equality; the sign that a
     * plus-minus takes first. */
    int detail;
    const char *start; /* in the source, which must outlive the token */
    size_t length;
    bool spaced; /* white space comes before it */
    bool priced; /* a currency sign comes before it */
} Token;

/* A run of tokens. There is always a token to look at just before it, and one at `end`. */
typedef struct {
    const Token *at, *end;
} Span;

/* In a formula "xy" is a product and "(1,200)" a pair; in prose they are a word and a number. */
typedef enum { NOTATION_FORMULA, NOTATION_PROSE } Notation;

/* Release the result with tokens_free(). */
Span tokens_read(const char *source, Notation notation);
void tokens_free(Span tokens);

/* Whether the token is spelt as one of `words`, which are in lower case with spaces between. */
bool token_among(const Token *token, const char *words);

bool token_starts_operand(const Token *token);
bool token_ends_operand(const Token *token);
bool token_is_operator(const Token *token);

static inline size_t span_length(Span span)
{
    return (size_t)(span.end - span.at);
}

/* The first token of that kind outside all brackets, or `span.end`. */
const Token *span_find(Span span, TokenKind kind);

/* Whether there is a token of that kind at any depth. */
bool span_has(Span span, TokenKind kind);

/* Whether the span is one pair of brackets, alike or not, and what they hold. */
bool span_is_bracketed(Span span);
Span span_inside(Span span);

/* The same symbols, whatever their spelling and spacing and the case of words. */
bool token_same(const Token *a, const Token *b);
bool span_same(Span a, Span b);

/* The numeral, if the span is one with at most a sign before it and a mark such as % after it. */
const Token *span_numeral(Span span);
