#include "tui/eval/pace.h"

#include "search/base/clock.h"

#include <inttypes.h>
#include <math.h>

enum { LOG_MS = 60000 };

Pace pace_new(size_t problems, size_t variants)
{
    Pace pace = {problems, variants, .loads = alloc_zeroed(variants, sizeof(Workload))};
    for (size_t i = 0; i < variants; i++)
        pace.loads[i].left = problems;
    return pace;
}

void pace_start(Pace *pace, size_t search)
{
    VEC_PUSH(&pace->flying, (Start){search, clock_ms()});
}

void pace_stop(Pace *pace, size_t search)
{
    VEC_EACH(start, &pace->flying) {
        if (start->search == search) {
            VEC_REMOVE(&pace->flying, start);
            return;
        }
    }
}

void pace_count(Pace *pace, size_t search, double seconds)
{
    Workload *load = &pace->loads[search % pace->variants];
    pace->done++;
    *load = (Workload){load->done + 1, load->left - 1, load->seconds + seconds};
}

static double seconds_left(const Pace *pace)
{
    VEC(Underway) searches = {0};
    VEC_EACH(start, &pace->flying)
        VEC_PUSH(&searches, (Underway){start->search % pace->variants,
                                       (double)(clock_ms() - start->ms) / 1000});
    double seconds =
        searches.count ? forecast_seconds(pace->loads, pace->variants, searches.at, searches.count)
                       : NAN;
    VEC_FREE(&searches);
    return seconds;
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
    add_time_left(&line, seconds_left(pace));
    meter_log(&pace->meter, "evaluating", line.data, LOG_MS);
    text_free(&line);
}

void pace_end(Pace *pace)
{
    meter_end(&pace->meter);
    free(pace->loads);
    VEC_FREE(&pace->flying);
}
