#include "render/layout.h"

#include "render/chart.h"
#include "render/teach/band.h"

enum { WIDE_WIDTH = 110, WIDE_HEIGHT = 28, FOOTER_ROWS = 2 };
enum { LEAST_OUTLINE_WIDTH = 40, LEAST_CHART_WIDTH = 20 };

/* A verifier's verdicts need room, and take the memories' for as long as those have no use. */
static bool favours_answers(const State *state)
{
    return state && state->options.choose == CHOOSE_VERIFIED && !state->options.heuristics &&
           !state->options.fallacies && !state->memory.live.count;
}

/* Takes `height` rows, and one for their rule, from the bottom of `area`. */
static Rect take_bottom(Rect *area, int height)
{
    area->height -= height + 1;
    return (Rect){area->x, area->y + area->height + 1, area->width, height};
}

static Layout lay_out_wide(Rect body, bool answers, bool charted)
{
    int side = MIN_OF(MAX_OF(44, body.width * 3 / 8), 70), rows = body.height;
    Layout layout = {.divider = body.width - side - 1};
    Rect left = {0, body.y + 1, layout.divider, rows - 1};
    Rect right = {layout.divider + 1, body.y + 1, side, rows - 1};
    layout.tabs[TAB_EVENTS] = take_bottom(&left, rows / 10);
    layout.tabs[TAB_TRAJECTORY] = take_bottom(&left, rows / 5);
    layout.outline = left;
    if (!charted)
        layout.tabs[TAB_ANSWERS] = take_bottom(&right, answers ? rows * 2 / 5 : rows / 10);
    for (Kind kind = KIND_COUNT; !answers && kind--;)
        layout.memories[kind] = take_bottom(&right, rows / 8 + (rows >= 30));
    layout.tabs[TAB_WHY] = take_bottom(&right, rows / 5);
    *(charted ? &layout.chart : &layout.tabs[TAB_STEP]) = right;
    return layout;
}

static Layout lay_out_narrow(Rect body, Tab tab, bool answers)
{
    Layout layout = {0};
    int rows = body.height;
    if (rows >= 15 && !answers) {
        Rect strip = take_bottom(&body, MAX_OF(rows / 10, 2));
        int half = strip.width / 2;
        layout.memories[KIND_HEURISTIC] = (Rect){0, strip.y, half, strip.height};
        layout.memories[KIND_FALLACY] = (Rect){half, strip.y, strip.width - half, strip.height};
    }
    if (rows >= 12)
        layout.tabs[tab] = take_bottom(&body, answers ? rows * 2 / 5 : rows / 4);
    layout.outline = body;
    return layout;
}

int layout_bottom(const View *view)
{
    return view->height - FOOTER_ROWS - band_rows(view);
}

bool layout_has_tabs(const View *view)
{
    return view->width < WIDE_WIDTH || layout_bottom(view) + FOOTER_ROWS < WIDE_HEIGHT;
}

Layout layout_of(const View *view)
{
    Rect body = {0, 1, view->width, layout_bottom(view) - 1};
    bool narrow = layout_has_tabs(view), answers = favours_answers(view->shown);
    body.y += narrow && view->past;
    body.height -= !narrow || view->past;
    int chart = view->shown && view->shown->tree.nodes.count ? chart_width(view->shown) : 0;
    if (!narrow)
        return lay_out_wide(body, answers, chart);

    Layout layout = lay_out_narrow(body, view->tab, answers);
    Rect *outline = &layout.outline;
    chart = MIN_OF(chart + 1, outline->width - LEAST_OUTLINE_WIDTH);
    if (chart >= LEAST_CHART_WIDTH) {
        outline->width -= chart;
        layout.chart = (Rect){outline->width + 1, outline->y + 1, chart - 1, outline->height - 1};
    }
    return layout;
}
