#include "search/base/map.h"

#include "search/base/alloc.h"
#include "search/base/hash.h"

#include <stdbool.h>

typedef struct MapSlot {
    uint64_t key;
    uint32_t value;
    bool used;
} MapSlot;

/* The slot that holds `key`, or the free one where it belongs. The capacity is a power of two. */
static MapSlot *probe(const Map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t at = hash_mix(0, key) & mask;
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = MAX_OF(16, old.capacity * 2);
    map->slots = alloc_zeroed(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t map_get(const Map *map, uint64_t key)
{
    return map->capacity ? probe(map, key)->value : 0;
}

void map_put(Map *map, uint64_t key, uint32_t value)
{
    if (map->count * 4 >= map->capacity * 3)
        grow(map);
    MapSlot *slot = probe(map, key);
    map->count += !slot->used;
    *slot = (MapSlot){.key = key, .value = value, .used = true};
}

void map_free(Map *map)
{
    free(map->slots);
    *map = (Map){0};
}

size_t map_detach(Map *map)
{
    size_t size = map->capacity * sizeof *map->slots;
    map->slots = alloc_copy(map->slots, size);
    return size;
}
