#include "search/base/random.h"

#include "search/base/hash.h"

uint64_t random_next(Random *random)
{
    return hash_mix(hash_mix(hash_mix(0, random->seed), random->stream), random->draw++);
}

uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

double random_unit(Random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}
