#include "search/base/hash.h"

#include <string.h>

/* The output function of SplitMix64. */
uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t x = hash * 0xD6E8FEB86659FD93U + (value + 1) * 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

/* FNV-1a, mixed once more so that the low bits are good. */
uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001B3U;
    return hash_mix(hash, length);
}

uint64_t hash_string(const char *string)
{
    return hash_bytes(string, strlen(string));
}

uint64_t hash_mix_string(uint64_t hash, const char *string)
{
    return hash_mix(hash, hash_string(string));
}
