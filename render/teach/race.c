/* A race: for each side, its best and its recent value against rollouts, on the same axes, and how
 * it has spread its visits over the first steps. */
#include "render/teach/teach.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    AXIS_CELLS = 5,
    BAR_LABEL_CELLS = 10,
    MOST_BARS = 5,
    LEAST_CHART_ROWS = 4,
    MOST_CHART_ROWS = 16,
    RECENT_SHARE = 12
};

static size_t laps_run(const Runner *runner, size_t laps)
{
    return MIN_OF(laps, runner->laps.count);
}

void race_add_outcome(Text *text, const Runner *runner, size_t laps)
{
    size_t run = laps_run(runner, laps);
    if (runner->solved && runner->solved <= laps)
        text_addf(text, "solved it in %zu rollout%s", runner->solved, plural(runner->solved));
    else if (run == runner->laps.count)
        text_addf(text, "had not solved it after %zu rollout%s", run, plural(run));
    else
        text_add(text, "is searching");
}

/* The mean value of the laps from `from` up to `to`. */
static double mean_value(const Runner *runner, size_t from, size_t to)
{
    double sum = 0;
    for (size_t i = from; i < to; i++)
        sum += runner->laps.at[i].value;
    return to > from ? sum / (double)(to - from) : 0;
}

static void plot(Grid *grid, Rect chart, int x, double value, uint32_t character, Style style)
{
    /* Only a solution reaches the top row. */
    int row = value >= 1 ? chart.height - 1
                         : MIN_OF((int)lround(value * (chart.height - 1)), chart.height - 2);
    grid_put(grid, chart.x + x, chart.y + chart.height - 1 - row, character, style);
}

static void draw_chart(Grid *grid, Rect area, const Runner *runner, size_t laps, size_t all)
{
    Rect chart = {area.x + AXIS_CELLS, area.y, area.width - AXIS_CELLS, area.height - 1};
    size_t run = laps_run(runner, laps), window = MAX_OF(all / RECENT_SHARE, 1),
           width = (size_t)chart.width;
    grid_fill(grid, (Rect){chart.x - 1, chart.y, 1, chart.height}, U'│', STYLE_RULE);
    grid_text(grid, (Rect){area.x, chart.y, 4, 1}, STYLE_DIM, "  1");
    grid_text(grid, (Rect){area.x, chart.y + chart.height - 1, 4, 1}, STYLE_DIM, "  0");
    for (size_t x = 0; x < width && x * all / width < run; x++) {
        size_t lap = MIN_OF(MAX_OF((x + 1) * all / width, x * all / width + 1), run);
        plot(grid, chart, (int)x, mean_value(runner, lap - MIN_OF(lap, window), lap), U'·',
             STYLE_USER);
        plot(grid, chart, (int)x, runner->laps.at[lap - 1].best, U'━', STYLE_BEST);
    }

    Page label = {0};
    int y = chart.y + chart.height;
    grid_fill(grid, (Rect){chart.x, y, chart.width, 1}, U'─', STYLE_RULE);
    grid_put(grid, chart.x - 1, y, U'└', STYLE_RULE);
    page_addf(&label, STYLE_DIM, " %zu rollouts", all);
    int cells = MIN_OF(page_width(&label), chart.width);
    grid_line(grid, (Rect){chart.x + chart.width - cells, y, cells, 1}, &label);
    page_free(&label);
}

static void add_bars(Page *page, const Runner *runner, size_t run, Rect area)
{
    size_t *visits = alloc_zeroed(runner->openings.count + 1, sizeof *visits), left = 0;
    for (size_t i = 0; i < run; i++)
        left += !visits[runner->laps.at[i].opening]++;
    for (int row = 0; left && row < area.height; row++, left--) {
        size_t most = 0;
        for (size_t i = 1; i < runner->openings.count; i++)
            most = visits[i] > visits[most] ? i : most;
        page->clip = true;
        if (row == area.height - 1 && left > 1) {
            page_addf(page, STYLE_DIM, "and %zu other first steps\n", left);
            break;
        }
        const char *step = runner->openings.at[most];
        page_addf(page, STYLE_PLAIN, "%-*.*s", BAR_LABEL_CELLS,
                  (int)MIN_OF(strcspn(step, "="), BAR_LABEL_CELLS), step);
        page_add_bar(page, STYLE_ACTIVE, (double)visits[most] / (double)run,
                     MAX_OF(area.width - BAR_LABEL_CELLS - 6, 1));
        page_addf(page, STYLE_PLAIN, " %4zu\n", visits[most]);
        visits[most] = 0;
    }
    free(visits);
}

static void add_standing(Page *page, const Runner *runner, size_t laps)
{
    Text outcome = {0};
    size_t run = laps_run(runner, laps);
    race_add_outcome(&outcome, runner, laps);
    page_add_clipped(page, STYLE_KEY, runner->settings);
    page_end_line(page);
    page_add_clipped(page, runner->solved && runner->solved <= laps ? STYLE_BEST : STYLE_PLAIN,
                     outcome.data);
    page_end_line(page);
    page->clip = true;
    page_addf(page, STYLE_PLAIN, "best %.2f  mean %.2f  %u nodes\n",
              run ? floor(runner->laps.at[run - 1].best * 100) / 100 : 0,
              mean_value(runner, 0, run), run ? runner->laps.at[run - 1].nodes : 1);
    text_free(&outcome);
}

static void draw_side(Grid *grid, Rect area, const Runner *runner, size_t laps, size_t all)
{
    Page page = {0};
    add_standing(&page, runner, laps);
    int y = area.y + grid_page(grid, area, &page, 0), left = area.y + area.height - y;
    int bars = MAX_OF(MIN_OF(left - LEAST_CHART_ROWS - 3, MOST_BARS), 0);
    int chart = MIN_OF(left - bars, MOST_CHART_ROWS);
    if (chart >= LEAST_CHART_ROWS)
        draw_chart(grid, (Rect){area.x, y, area.width, chart}, runner, laps, all);
    else if (left > 0)
        grid_text(grid, (Rect){area.x, y, area.width, 1}, STYLE_DIM, "(no room to plot)");

    Rect under = {area.x, y + chart, area.width, bars};
    page_clear(&page);
    add_bars(&page, runner, laps_run(runner, laps), under);
    grid_page(grid, under, &page, 0);
    page_free(&page);
}

void race_draw(Grid *grid, Rect area, const View *view)
{
    const Race *race = &view->race;
    size_t laps = view->teaching.lap, all = race_length(race);
    int half = area.width / 2;
    Page line = {0};
    page_add(&line, view->teaching.playing ? STYLE_BADGE_ACTIVE : STYLE_BADGE, " RACE ");
    page_addf(&line, STYLE_PLAIN, " rollout %zu  ", laps);
    page_addf(&line, STYLE_DIM, "%s, seed %" PRId64, race->problem, race->seed);
    grid_line(grid, (Rect){0, 0, area.width, 1}, &line);

    page_clear(&line);
    page_add(&line, STYLE_DIM, " nearness to the target:");
    page_add(&line, STYLE_BEST, " ━");
    page_add(&line, STYLE_DIM, " best so far ");
    page_add(&line, STYLE_USER, " ·");
    page_add(&line, STYLE_DIM, " recent mean ");
    page_add(&line, STYLE_ACTIVE, " ■");
    page_add(&line, STYLE_DIM, " first steps' visits ");
    grid_rule(grid, 1, &line);
    page_free(&line);
    grid_fill(grid, (Rect){half, 2, 1, area.height - 2}, U'│', STYLE_RULE);
    for (int side = 0; side < 2; side++)
        draw_side(grid, (Rect){side ? half + 2 : 1, 2, half - 3, area.height - 2},
                  &race->runners[side], laps, all);
}

void race_report(Page *page, const Race *race)
{
    for (int side = 0; side < 2; side++)
        add_standing(page, &race->runners[side], race_length(race));
}
