/* Strings that never move or change and are freed together. One thread adds to an arena; any
 * thread may read a string that it was handed. */
#pragma once

#include "search/base/alloc.h"

/* All zeros is an empty arena. */
typedef struct {
    struct ArenaBlock *newest;
} Arena;

/* A lasting copy of `string`; NULL for NULL. */
const char *arena_string(Arena *arena, const char *string);

void arena_free(Arena *arena);
