#include "search/base/hash.h"

#include <string.h>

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
