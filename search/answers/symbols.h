/* The spellings of mathematics that are fixed: signs, LaTeX's commands and a few words. */
#pragma once

#include "search/answers/token.h"

/* What a spelling does if it makes no token. */
typedef enum { ROLE_TOKEN, ROLE_NOTHING, ROLE_SPACE, ROLE_CURRENCY, ROLE_TEXT } Role;

typedef struct {
    const char *spellings; /* with spaces between */
    TokenKind kind;
    int detail;
    Role role;
} Symbol;

/* The symbol with the longest spelling that `source` starts with, or NULL. A spelling that ends in
 * a letter does not match where another letter follows. */
const Symbol *symbol_at(const char *source, size_t *length);
