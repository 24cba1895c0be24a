/* Estimates from a sample, each with its 95% interval. With no sample, all three are NAN. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double value, low, high;
} Estimate;

/* A share, with Wilson's interval. */
Estimate stats_share(int64_t hits, int64_t count);

/* The difference of two shares on the same `count` cases, of which only the first got `wins` and
 * only the second `losses`. The interval is Bonett and Price's, which holds for small samples. */
Estimate stats_difference(int64_t wins, int64_t losses, int64_t count);

static inline bool estimate_excludes_zero(Estimate estimate)
{
    return estimate.low > 0 || estimate.high < 0;
}
