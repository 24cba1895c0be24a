/* The two sides of an equals sign in prose: where each starts and ends, if that is certain. */
#pragma once

#include "search/answers/token.h"

typedef struct {
    Span source;       /* as written, units and all */
    VEC(Token) tokens; /* the arithmetic alone, between two edges */
    bool goes_on;      /* another equals sign follows it */
} Side;

/* Each fills in an empty side, which is to be freed whether or not they succeed. */
bool side_before(Side *side, const Token *equals);
bool side_after(Side *side, const Token *equals);

Span side_arithmetic(const Side *side);
void side_free(Side *side);
