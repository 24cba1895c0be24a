#include "render/screen.h"

#include "render/bars.h"
#include "render/chart.h"
#include "render/layout.h"
#include "render/outline.h"
#include "render/pieces.h"
#include "render/report.h"
#include "render/teach/band.h"
#include "render/teach/teach.h"
#include "render/timeline.h"

enum { LEAST_WIDTH = 40, LEAST_HEIGHT = 10 };

static const char *const tab_names[TAB_COUNT] = {"Step", "Why", "Trajectory", "Answers", "Events"};

int screen_outline_rows(const View *view)
{
    return MAX_OF(layout_of(view).outline.height - 1, 1);
}

static Rect page_area(const View *view)
{
    return (Rect){1, 2, MAX_OF(view->width - 2, 1), MAX_OF(layout_bottom(view) - 3, 1)};
}

int screen_page_rows(const View *view)
{
    return page_area(view).height;
}

/* All between the status line and the rule over the footer. */
static Rect body_area(const View *view)
{
    return (Rect){0, 1, view->width, layout_bottom(view) - 2};
}

int screen_drawer_rows(const View *view)
{
    return drawer_rows(body_area(view).height);
}

int screen_last_scroll(const View *view)
{
    int rows = page_rows(&view->page, page_area(view).width);
    return MAX_OF(0, rows - screen_page_rows(view));
}

static void draw_rule(Grid *grid, Rect pane, const Page *title)
{
    grid_fill(grid, (Rect){pane.x, pane.y - 1, pane.width, 1}, U'─', STYLE_RULE);
    if (title)
        grid_line(grid, (Rect){pane.x + 1, pane.y - 1, pane.width - 2, 1}, title);
}

static void draw_aside(Grid *grid, Rect pane, int y, const char *text)
{
    Page aside = {0};
    page_addf(&aside, STYLE_DIM, " %s ", text);
    int width = page_width(&aside);
    grid_line(grid, (Rect){pane.x + pane.width - width - 1, y, width, 1}, &aside);
    page_free(&aside);
}

/* Until there is a tree, its place tells a newcomer what this is. */
static void draw_welcome(Grid *grid, Rect area, const View *view)
{
    Page page = {0};
    page_add(&page, STYLE_PLAIN,
             "A tree of reasoning steps will grow here. Each rollout selects a step, expands it, "
             "evaluates the new steps and backs up a reward.\n\n");
    static const char *const terms[][2] = {
        {"N", "visits"}, {"Q", "mean reward"}, {"UCT", "priority"}, {"PRM", "the step's score"}};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        page_add(&page, STYLE_STRONG, terms[i][0]);
        page_addf(&page, STYLE_DIM, " %s   ", terms[i][1]);
    }
    page_add(&page, STYLE_PLAIN, "\n\n");
    for (size_t i = 0; i < MIN_OF(view->hints.count, 2); i++) {
        page_add(&page, STYLE_PLAIN, i ? ", or " : "Press ");
        page_add(&page, STYLE_KEY, view->hints.at[i].key);
        page_addf(&page, STYLE_PLAIN, " to %s", view->hints.at[i].label);
    }
    page_add(&page, STYLE_PLAIN,
             view->hints.count ? ". New to this? `prism teach` has lessons." : "");
    grid_page(grid, (Rect){area.x + 4, area.y + 3, area.width - 8, area.height - 3}, &page, 0);
    page_free(&page);
}

/* The end of the path matters most, so a long one is clipped, and then loses its start. */
static int write_trajectory(Page *page, const State *state, const View *view, Rect area)
{
    NodeId end = view->cursor == NODE_ROOT ? best_line_end(state) : view->cursor;
    report_trajectory(page, state, end, view->raw, false);
    if (end == NODE_ROOT || page_rows(page, area.width) <= area.height)
        return 0;
    page_clear(page);
    report_trajectory(page, state, end, view->raw, true);
    return MAX_OF(0, tree_node(&state->tree, end)->depth + 1 - area.height);
}

static void write_scoring(Page *page, const View *view)
{
    VEC_EACH(pending, view_pending(view))
        if (pending->node == view->cursor && pending->role == ROLE_SCORER)
            page_addf(page, STYLE_ACTIVE, "judging… %s\n", pending->text ? pending->text : "");
}

static void draw_tab(Grid *grid, Rect pane, const State *state, const View *view, Tab tab)
{
    Rect area = {pane.x + 1, pane.y, pane.width - 2, pane.height};
    Page page = {0};
    int skip = 0;
    if (tab == TAB_STEP) {
        report_node(&page, state, view->cursor, view->raw, BRIEF);
        write_scoring(&page, view);
    } else if (tab == TAB_WHY) {
        report_why(&page, state, view->cursor, BRIEF, area.height - 2);
    } else if (tab == TAB_TRAJECTORY) {
        skip = write_trajectory(&page, state, view, area);
    } else if (tab == TAB_ANSWERS) {
        report_answers(&page, state, BRIEF);
    } else {
        timeline_add_recent(&page, view, (size_t)area.height);
    }
    if (grid_page(grid, area, &page, skip) > skip + area.height)
        draw_aside(grid, pane, pane.y + pane.height - 1, "…");
    page_free(&page);
}

static void write_title(Page *title, const State *state, const View *view, Tab tab)
{
    bool at_root = view->cursor == NODE_ROOT;
    if (layout_has_tabs(view)) {
        page_addf(title, STYLE_TITLE, " #%u ", view->cursor);
        for (Tab each = 0; each < TAB_COUNT; each++)
            page_addf(title, each == tab ? STYLE_KEY : STYLE_DIM, each == tab ? "[%s]" : " %s ",
                      tab_names[each]);
        page_add(title, STYLE_DIM, " (Tab) ");
    } else if (tab == TAB_STEP) {
        page_addf(title, STYLE_TITLE, " %s #%u ", at_root ? "Problem" : "Step", view->cursor);
    } else if (tab == TAB_TRAJECTORY && !at_root) {
        page_addf(title, STYLE_TITLE, " Trajectory to #%u ", view->cursor);
    } else if (tab == TAB_WHY) {
        page_addf(title, STYLE_TITLE, " Why: the choice at #%u ", why_parent(state, view->cursor));
    } else {
        page_addf(title, STYLE_TITLE, " %s ",
                  tab == TAB_TRAJECTORY ? "Best trajectory" : tab_names[tab]);
    }
}

/* Reflective-MCTS has more to show than entries, so a memory that is empty makes way. */
static void draw_memory(Grid *grid, Rect pane, const State *state, const View *view, Kind kind)
{
    Page title = {0}, page = {0};
    Rect area = {pane.x + 1, pane.y, pane.width - 2, pane.height};
    size_t count = entries_count(state, kind);
    if (!count && kind == KIND_HEURISTIC && state->options.prior > 0) {
        page_add(&title, STYLE_TITLE, " Prior ");
        report_prior(&page, state, BRIEF);
    } else if (!count && kind == KIND_FALLACY && state->options.commit &&
               state->options.agents > 1) {
        page_add(&title, STYLE_TITLE, " Debate ");
        report_debates(&page, state, BRIEF);
    } else {
        page_add(&title, STYLE_TITLE, kind == KIND_FALLACY ? " Fallacies " : " Heuristics ");
        page_addf(&title, STYLE_DIM, "%zu ", count);
        report_entries(&page, state, kind, view->cursor, BRIEF);
        area = (Rect){pane.x, pane.y, pane.width - 1, pane.height};
    }
    draw_rule(grid, pane, &title);
    grid_page(grid, area, &page, 0);
    page_free(&title);
    page_free(&page);
}

static void draw_chart(Grid *grid, const Layout *layout, const State *state, const View *view)
{
    Rect pane = layout->chart;
    Page title = {0};
    chart_add_title(&title, state);
    draw_rule(grid, pane, &title);
    chart_draw(grid, pane, state, view->cursor);
    if (!layout->divider) {
        grid_put(grid, pane.x - 1, pane.y - 1, U'┌', STYLE_RULE);
        grid_fill(grid, (Rect){pane.x - 1, pane.y, 1, pane.height}, U'│', STYLE_RULE);
    }
    page_free(&title);
}

/* Joins each rule that meets the divider to it. */
static void draw_divider(Grid *grid, int x, int bottom)
{
    static const uint32_t joints[2][2] = {{U'│', U'├'}, {U'┤', U'┼'}};
    int top = 1;
    draw_rule(grid, (Rect){0, top + 1, x, 0}, NULL);
    draw_rule(grid, (Rect){0, bottom + 1, grid->width, 0}, NULL);
    for (int y = top; y <= bottom; y++) {
        bool left = grid_cell(grid, x - 1, y)->style == STYLE_RULE;
        bool right = grid_cell(grid, x + 1, y)->style == STYLE_RULE;
        grid_put(grid, x, y,
                 y == top      ? U'┬'
                 : y == bottom ? U'┴'
                               : joints[left][right],
                 STYLE_RULE);
    }
}

static void draw_panes(Grid *grid, const State *state, const View *view)
{
    Layout layout = layout_of(view);
    bool more = outline_draw(grid, layout.outline, state, view);
    if (!state->rollouts && state->tree.nodes.count == 1)
        draw_welcome(grid, layout.outline, view);
    if (layout.chart.width)
        draw_chart(grid, &layout, state, view);
    for (Tab tab = 0; tab < TAB_COUNT; tab++) {
        Page title = {0};
        if (!layout.tabs[tab].height)
            continue;
        write_title(&title, state, view, tab);
        draw_rule(grid, layout.tabs[tab], &title);
        draw_tab(grid, layout.tabs[tab], state, view, tab);
        page_free(&title);
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (layout.memories[kind].height)
            draw_memory(grid, layout.memories[kind], state, view, kind);
    if (layout.divider)
        draw_divider(grid, layout.divider, layout_bottom(view) - 1);
    if (view->history && (view->past || (layout.divider && state->rollouts)))
        timeline_draw(grid, (Rect){0, 1, layout.divider ? layout.divider : view->width, 1}, view);
    int under = layout.outline.y + layout.outline.height;
    if (more && under < layout_bottom(view))
        draw_aside(grid, layout.divider ? layout.outline : (Rect){.width = view->width}, under,
                   "↓ more");
}

static void draw_full_page(Grid *grid, const View *view)
{
    Rect area = page_area(view), across = {0, area.y, grid->width, 0};
    Page title = {0};
    page_addf(&title, STYLE_TITLE, " %s ", view->title);
    draw_rule(grid, across, &title);
    page_free(&title);

    int last = screen_last_scroll(view), scroll = MIN_OF(view->scroll, last);
    grid_page(grid, area, &view->page, scroll);
    across.y += area.height + 1;
    draw_rule(grid, across, NULL);
    if (scroll)
        draw_aside(grid, across, area.y - 1, "↑ more");
    if (scroll < last)
        draw_aside(grid, across, across.y - 1, "↓ more");
}

static void draw_events(Grid *grid, const View *view)
{
    Rect area = page_area(view);
    timeline_draw(grid, (Rect){0, 1, grid->width, 1}, view);
    timeline_draw_events(grid, (Rect){0, area.y, grid->width, area.height}, view);
    draw_rule(grid, (Rect){0, area.y + area.height + 1, grid->width, 0}, NULL);
}

static bool is_covered(const View *view)
{
    return view->draft.title || view->title || view->drawer.open;
}

/* Returns whether it drew the tree's panes. */
static bool draw_view(Grid *grid, const State *state, const View *view)
{
    Rect all = {0, 0, view->width, layout_bottom(view)};
    bool covered = is_covered(view);
    if (!covered && view->race.problem) {
        race_draw(grid, all, view);
        return false;
    }
    if (!covered && view->teaching.open) {
        teach_draw(grid, all, state, view);
        return false;
    }

    bars_draw_status(grid, state, view);
    if (view->draft.title)
        draft_draw(grid, body_area(view), &view->draft, view->typing.point);
    else if (view->title)
        draw_full_page(grid, view);
    else if (view->drawer.open)
        drawer_draw(grid, body_area(view), &view->drawer);
    else if (view->list_events)
        draw_events(grid, view);
    else
        draw_panes(grid, state, view);
    if (view->draft.title || (view->drawer.open && !view->title))
        grid_rule(grid, all.height - 1, NULL);
    return !covered && !view->list_events;
}

Grid screen_draw(const State *state, const View *view)
{
    Grid grid = grid_new(view->width, view->height, view->ascii);
    if (view->width < LEAST_WIDTH || view->height < LEAST_HEIGHT) {
        Page notice = {0};
        page_addf(&notice, STYLE_PLAIN, "Too small: prism needs %dx%d.", LEAST_WIDTH, LEAST_HEIGHT);
        grid_page(&grid, (Rect){0, 0, view->width, view->height}, &notice, 0);
        page_free(&notice);
        return grid;
    }
    int bottom = layout_bottom(view);
    bool panes = draw_view(&grid, state, view);
    if (band_rows(view))
        band_draw(&grid, (Rect){0, bottom, view->width, band_rows(view)}, view);
    bars_draw_footer(&grid, state, view, panes && layout_has_tabs(view));
    bool silent = !view->message.glyphs.count && !view->echo.glyphs.count && !view->typing.prompt &&
                  !view->running;
    if (silent && view->teaching.open && !is_covered(view) && !view->race.problem)
        teach_draw_legend(&grid, view->height - 1);
    return grid;
}
