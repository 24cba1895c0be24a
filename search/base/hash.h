/* 64-bit hashes. Sessions store them, so their values must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Scrambles `value` into `hash`; the order of a series of values matters. */
uint64_t hash_mix(uint64_t hash, uint64_t value);

uint64_t hash_bytes(const char *bytes, size_t length);
uint64_t hash_string(const char *string);
uint64_t hash_mix_string(uint64_t hash, const char *string);
