/* 64-bit hashes. Sessions store them, so their values must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Scrambles `value` into `hash`; the order of a series of values matters. This is the output
 * function of SplitMix64. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t x = hash * 0xD6E8FEB86659FD93U + (value + 1) * 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

uint64_t hash_bytes(const char *bytes, size_t length);
uint64_t hash_string(const char *string);
uint64_t hash_mix_string(uint64_t hash, const char *string);
