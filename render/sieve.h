/* Which nodes a filter leaves in sight. */
#pragma once

#include "search/core/condition.h"

enum { SIFTED_OUT, SIFTED_ON_THE_WAY, SIFTED_MATCH };

/* One of those values for each node; empty where there is no filter. */
typedef VEC(uint8_t) Sieve;

void sieve_fill(Sieve *sieve, const State *state, Condition *condition);

/* A node made since the sieve was filled is out of sight until it is filled again. */
static inline bool sieve_shows(const Sieve *sieve, NodeId id)
{
    return !sieve || !sieve->count || id == NODE_ROOT || (id < sieve->count && sieve->at[id]);
}
