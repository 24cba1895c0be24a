#include "tui/eval/pace.h"

#include "search/base/clock.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { LOG_MS = 60000 };

Pace pace_new(size_t problems, size_t variants)
{
    return (Pace){problems, variants, .laps = alloc_zeroed(variants, sizeof(struct Lap)),
                  .logged = clock_ms()};
}

void pace_count(Pace *pace, size_t search, double seconds)
{
    pace->done++;
    pace->laps[search % pace->variants].count++;
    pace->laps[search % pace->variants].seconds += seconds;
}

/* Variants differ many times over in cost, so this is NAN until each has ended a search. Those in
 * flight are taken to be half done. */
static double seconds_left(const Pace *pace, size_t searching)
{
    double work = 0, left = (double)(pace->problems * pace->variants - pace->done);
    for (const struct Lap *lap = pace->laps; lap < pace->laps + pace->variants; lap++)
        work += lap->count
                    ? lap->seconds / (double)lap->count * (double)(pace->problems - lap->count)
                    : NAN;
    return searching ? work * (1 - (double)searching / 2 / left) / (double)searching : NAN;
}

static void add_time_left(Text *line, double seconds)
{
    if (seconds < 90)
        text_addf(line, ", about %.0f s left", seconds);
    else if (seconds < 90 * 60)
        text_addf(line, ", about %.0f min left", seconds / 60);
    else if (!isnan(seconds))
        text_addf(line, ", about %.1f h left", seconds / 3600);
}

void pace_show(Pace *pace, const FleetStatus *status)
{
    Text line = {0};
    text_addf(&line, "%zu of %zu searches", pace->done, pace->problems * pace->variants);
    if (status->tokens)
        text_addf(&line, ", %" PRId64 " tokens", status->tokens);
    add_time_left(&line, seconds_left(pace, status->searching));
    if (isatty(STDERR_FILENO)) {
        meter_show(&pace->meter, "evaluating", "%s", line.data);
    } else if (clock_ms() - pace->logged >= LOG_MS) {
        output_notice("evaluating: %s", line.data);
        pace->logged = clock_ms();
    }
    text_free(&line);
}

void pace_end(Pace *pace)
{
    meter_end(&pace->meter);
    free(pace->laps);
}
