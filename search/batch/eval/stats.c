#include "search/batch/eval/stats.h"

#include <math.h>

static const double z = 1.959964;

Estimate stats_share(int64_t hits, int64_t count)
{
    if (!count)
        return (Estimate){NAN, NAN, NAN};
    double n = (double)count, share = (double)hits / n;
    double centre = ((double)hits + z * z / 2) / (n + z * z);
    double reach = z * sqrt(n * share * (1 - share) + z * z / 4) / (n + z * z);
    return (Estimate){share, hits ? centre - reach : 0, hits < count ? centre + reach : 1};
}

Estimate stats_difference(int64_t wins, int64_t losses, int64_t count)
{
    if (!count)
        return (Estimate){NAN, NAN, NAN};
    double n = (double)count + 2, centre = (double)(wins - losses) / n;
    double reach = z * sqrt(((double)(wins + losses + 2) / n - centre * centre) / n);
    return (Estimate){(double)(wins - losses) / (double)count, fmax(centre - reach, -1),
                      fmin(centre + reach, 1)};
}
