/* Random numbers that depend only on (seed, stream, draw), so there is no state to save. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t seed, stream, draw;
} Random;

uint64_t random_next(Random *random);
uint32_t random_below(Random *random, uint32_t bound);
double random_unit(Random *random); /* at least 0, below 1 */
