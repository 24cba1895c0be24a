#include "search/batch/eval/forecast.h"

#include <math.h>

/* A search that has outlasted the usual time is likely to go on for about as long again. */
static double remainder_of(const Underway *search, const Workload *load)
{
    double usual = load->done ? load->seconds / (double)load->done : 0;
    return fmax(usual - search->seconds, search->seconds - usual / 2);
}

double forecast_seconds(const Workload *loads, size_t variants, const Underway *searches,
                        size_t count)
{
    double work = 0, longest = 0;
    size_t done = 0;
    for (size_t variant = 0; variant < variants; variant++) {
        const Workload *load = &loads[variant];
        double seconds = load->seconds;
        size_t flying = 0;
        for (const Underway *search = searches; search < searches + count; search++) {
            if (search->variant != variant)
                continue;
            double remainder = remainder_of(search, load);
            flying++;
            work += remainder;
            seconds += search->seconds + remainder;
            longest = fmax(longest, remainder);
        }
        if (load->left > flying && !(load->done + flying))
            return NAN;
        if (load->left > flying)
            work += seconds / (double)(load->done + flying) * (double)(load->left - flying);
        done += load->done;
    }
    return count && done ? fmax(work / (double)count, longest) : NAN;
}
