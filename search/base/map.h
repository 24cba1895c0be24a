/* A hash map from 64-bit keys to 32-bit values. An absent key reads as 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* All zeros is an empty map. */
typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
} Map;

uint32_t map_get(const Map *map, uint64_t key);
void map_put(Map *map, uint64_t key, uint32_t value);
void map_free(Map *map);

/* Gives a map that was copied by assignment slots of its own. Returns their size in bytes. */
size_t map_detach(Map *map);
