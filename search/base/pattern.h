/* The user's regular expressions, in PCRE2's syntax and blind to letter case. None can hang the
 * program: a match has limits on its steps, its memory and its time. */
#pragma once

#include "search/base/error.h"

#include <stdint.h>

typedef struct Pattern Pattern;

typedef enum { PATTERN_MISSES, PATTERN_MATCHES, PATTERN_GAVE_UP } PatternResult;

/* Returns NULL with the place of the mistake. */
Pattern *pattern_compile(const char *source, Error *error);
void pattern_free(Pattern *pattern);

/* One thread at a time. Once it has given up, it gives up at once ever after. */
PatternResult pattern_match(Pattern *pattern, const char *text);

/* The same, with less time than is usual. */
PatternResult pattern_match_within(Pattern *pattern, const char *text, int64_t most_ms);
