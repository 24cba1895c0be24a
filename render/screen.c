/*        wide                          narrow
 *   status                        status
 *   outline     | step            outline
 *               | why             one pane, chosen by Tab
 *   trajectory  | heuristics      heuristics | fallacies
 *   events      | fallacies       hints
 *               | answers         message
 *   hints, message
 */
#include "render/screen.h"

#include "render/bars.h"
#include "render/outline.h"
#include "render/pieces.h"
#include "render/report.h"
#include "render/teach/teach.h"
#include "render/timeline.h"

enum { LEAST_WIDTH = 40, LEAST_HEIGHT = 10, WIDE_WIDTH = 110, WIDE_HEIGHT = 28, FOOTER_ROWS = 2 };

static const char *const tab_names[TAB_COUNT] = {"Step", "Why", "Trajectory", "Answers", "Events"};

/* Each pane has a rule, with its title, on the row above it. One of no height is not shown. */
typedef struct {
    Rect outline, tabs[TAB_COUNT], memories[KIND_COUNT];
    int divider; /* the column between the two sides; 0 if there is one side */
} Layout;

/* Takes `height` rows, and one for their rule, from the bottom of `area`. */
static Rect take_bottom(Rect *area, int height)
{
    area->height -= height + 1;
    return (Rect){area->x, area->y + area->height + 1, area->width, height};
}

static Layout lay_out_wide(Rect body)
{
    int side = MIN_OF(MAX_OF(44, body.width * 3 / 8), 70), rows = body.height;
    Layout layout = {.divider = body.width - side - 1};
    Rect left = {0, body.y + 1, layout.divider, rows - 1};
    Rect right = {layout.divider + 1, body.y + 1, side, rows - 1};
    layout.tabs[TAB_EVENTS] = take_bottom(&left, rows / 10);
    layout.tabs[TAB_TRAJECTORY] = take_bottom(&left, rows / 5);
    layout.outline = left;
    layout.tabs[TAB_ANSWERS] = take_bottom(&right, rows / 10);
    layout.memories[KIND_FALLACY] = take_bottom(&right, rows / 8 + (rows >= 30));
    layout.memories[KIND_HEURISTIC] = take_bottom(&right, rows / 8 + (rows >= 30));
    layout.tabs[TAB_WHY] = take_bottom(&right, rows / 5);
    layout.tabs[TAB_STEP] = right;
    return layout;
}

static Layout lay_out_narrow(Rect body, Tab tab)
{
    Layout layout = {0};
    int rows = body.height;
    if (rows >= 15) {
        Rect strip = take_bottom(&body, MAX_OF(rows / 10, 2));
        int half = strip.width / 2;
        layout.memories[KIND_HEURISTIC] = (Rect){0, strip.y, half, strip.height};
        layout.memories[KIND_FALLACY] = (Rect){half, strip.y, strip.width - half, strip.height};
    }
    if (rows >= 12)
        layout.tabs[tab] = take_bottom(&body, rows / 4);
    layout.outline = body;
    return layout;
}

/* The row under all that the view draws: a lesson's band comes between there and the footer. */
static int bottom_of(const View *view)
{
    return view->height - FOOTER_ROWS - band_rows(view);
}

bool screen_has_tabs(const View *view)
{
    return view->width < WIDE_WIDTH || bottom_of(view) + FOOTER_ROWS < WIDE_HEIGHT;
}

static Layout lay_out(const View *view)
{
    Rect body = {0, 1, view->width, bottom_of(view) - 1};
    if (screen_has_tabs(view) && view->past)
        body = (Rect){0, body.y + 1, body.width, body.height - 1};
    if (screen_has_tabs(view))
        return lay_out_narrow(body, view->tab);
    body.height--;
    return lay_out_wide(body);
}

int screen_outline_rows(const View *view)
{
    return MAX_OF(lay_out(view).outline.height - 1, 1);
}

static Rect page_area(const View *view)
{
    return (Rect){1, 2, MAX_OF(view->width - 2, 1), MAX_OF(bottom_of(view) - 3, 1)};
}

int screen_page_rows(const View *view)
{
    return page_area(view).height;
}

/* All between the status line and the rule over the footer. */
static Rect body_area(const View *view)
{
    return (Rect){0, 1, view->width, bottom_of(view) - 2};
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
    if (screen_has_tabs(view)) {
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

static void draw_memory(Grid *grid, Rect pane, const State *state, const View *view, Kind kind)
{
    Page page = {0};
    page_add(&page, STYLE_TITLE, kind == KIND_FALLACY ? " Fallacies " : " Heuristics ");
    page_addf(&page, STYLE_DIM, "%zu ", entries_count(state, kind));
    draw_rule(grid, pane, &page);
    page_clear(&page);
    report_entries(&page, state, kind, view->cursor, BRIEF);
    grid_page(grid, (Rect){pane.x, pane.y, pane.width - 1, pane.height}, &page, 0);
    page_free(&page);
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
        grid_fill(grid, (Rect){x, y, 1, 1},
                  y == top      ? U'┬'
                  : y == bottom ? U'┴'
                                : joints[left][right],
                  STYLE_RULE);
    }
}

static void draw_panes(Grid *grid, const State *state, const View *view)
{
    Layout layout = lay_out(view);
    bool more = outline_draw(grid, layout.outline, state, view);
    if (!state->rollouts && state->tree.nodes.count == 1)
        draw_welcome(grid, layout.outline, view);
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
        draw_divider(grid, layout.divider, bottom_of(view) - 1);
    if (view->history && (view->past || (layout.divider && state->rollouts)))
        timeline_draw(grid, (Rect){0, 1, layout.outline.width, 1}, view);
    int under = layout.outline.y + layout.outline.height;
    if (more && under < bottom_of(view))
        draw_aside(grid, layout.outline, under, "↓ more");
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
    Rect all = {0, 0, view->width, bottom_of(view)};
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
    int bottom = bottom_of(view);
    bool panes = draw_view(&grid, state, view);
    if (band_rows(view))
        band_draw(&grid, (Rect){0, bottom, view->width, band_rows(view)}, view);
    bars_draw_footer(&grid, state, view, panes && screen_has_tabs(view));
    bool silent = !view->message.glyphs.count && !view->echo.glyphs.count && !view->typing.prompt &&
                  !view->running;
    if (silent && view->teaching.open && !is_covered(view) && !view->race.problem)
        teach_draw_legend(&grid, view->height - 1);
    return grid;
}
