#include "search/base/arena.h"

#include <string.h>

enum { BLOCK_SIZE = 64 * 1024 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used, size;
    char bytes[];
} ArenaBlock;

const char *arena_string(Arena *arena, const char *string)
{
    if (!string)
        return NULL;
    size_t needed = strlen(string) + 1;
    ArenaBlock *block = arena->newest;
    if (!block || block->size - block->used < needed) {
        size_t size = MAX_OF(needed, BLOCK_SIZE);
        block = alloc_resize(NULL, 1, sizeof *block + size);
        *block = (ArenaBlock){.older = arena->newest, .size = size};
        arena->newest = block;
    }
    char *copy = memcpy(block->bytes + block->used, string, needed);
    block->used += needed;
    return copy;
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}
