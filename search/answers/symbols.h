/* The spellings of mathematics that are fixed: signs, LaTeX's commands and a few words. */
#pragma once

#include "search/answers/token.h"

/* What a spelling does if it makes no token: nothing, for one that changes only the looks. */
typedef enum {
    DRESSING_NONE,
    DRESSING_LOOKS,
    DRESSING_SPACE,
    DRESSING_CURRENCY,
    DRESSING_TEXT
} Dressing;

typedef struct {
    const char *spellings; /* with spaces between */
    TokenKind kind;
    int detail;
    Dressing dressing;
} Symbol;

/* The symbol with the longest spelling that `source` starts with, or NULL. A spelling that ends in
 * a letter does not match where another letter follows. */
const Symbol *symbol_at(const char *source, size_t *length);
