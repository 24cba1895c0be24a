/* Full-width forms and the digits of other scripts, as ASCII, which is all that the lexer reads. */
#pragma once

#include "search/base/text.h"

/* The caller frees it. All else in `text` stays as it is. */
NEVER_NULL char *narrow_copy(const char *text);
