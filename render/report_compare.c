/* Two things side by side: trajectories, or whole searches. */
#include "render/report.h"

#include "render/grid.h"
#include "render/pieces.h"

enum { GUTTER = 3, SIDES = 2 };

/* Adds two pages as columns, and clears them for the next pair. */
static void add_beside(Page *page, Page sides[SIDES], int width)
{
    int half = MAX_OF((width - GUTTER) / SIDES, 8);
    int rows = MAX_OF(page_rows(&sides[0], half), page_rows(&sides[1], half));
    Grid grid = grid_new(SIDES * half + GUTTER, rows, false);
    grid_fill(&grid, (Rect){half + 1, 0, 1, rows}, U'│', STYLE_RULE);
    for (int side = 0; side < SIDES; side++) {
        grid_page(&grid, (Rect){side * (half + GUTTER), 0, half, rows}, &sides[side], 0);
        page_clear(&sides[side]);
    }
    grid_add_to_page(&grid, page);
    grid_free(&grid);
}

size_t paths_shared(const State *const states[2], const NodeList paths[2])
{
    size_t shared = 0;
    while (shared < paths[0].count && shared < paths[1].count &&
           (states[0] == states[1]
                ? paths[0].at[shared] == paths[1].at[shared]
                : string_equal(tree_node(&states[0]->tree, paths[0].at[shared])->text,
                               tree_node(&states[1]->tree, paths[1].at[shared])->text)))
        shared++;
    return shared;
}

void report_diff(Page *page, const State *const states[2], const NodeId ends[2], bool raw,
                 int width)
{
    NodeList paths[SIDES] = {0};
    Page sides[SIDES] = {0};
    for (int side = 0; side < SIDES; side++)
        tree_path(&states[side]->tree, ends[side], &paths[side]);
    size_t shared = paths_shared(states, paths), longest = MAX_OF(paths[0].count, paths[1].count);
    if (shared) {
        page_add(page, STYLE_TITLE, shared == longest ? "They are the same\n" : "Both start\n");
        report_trajectory(page, states[0], paths[0].at[shared - 1], raw, false);
    }
    if (shared < longest)
        page_addf(page, STYLE_TITLE, "%sThey part at step %zu\n", shared ? "\n" : "", shared);
    for (size_t depth = shared; depth < longest; depth++) {
        for (int side = 0; side < SIDES; side++)
            if (depth < paths[side].count)
                report_trajectory_step(&sides[side], states[side], paths[side].at[depth], raw,
                                       false);
        add_beside(page, sides, width);
    }
    for (int side = 0; side < SIDES; side++) {
        VEC_FREE(&paths[side]);
        page_free(&sides[side]);
    }
}

static void add_options_that_differ(Page *page, const State *state, const State *other)
{
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (string_equal(state->options.texts[i], other->options.texts[i]))
            continue;
        page_addf(page, STYLE_DIM, "%s ", option_table[i].name);
        page_addf(page, STYLE_USER, "%s\n", state->options.texts[i]);
    }
}

static void add_edits(Page *page, const State *state)
{
    VEC_EACH(event, &state->undo) {
        if (event->type == EVENT_EDIT) {
            page_add(page, STYLE_DIM, "you ");
            page_addf(page, STYLE_USER, "%s\n", event->text);
        }
    }
}

void report_comparison(Page *page, const State *const states[2], const char *const names[2],
                       int width)
{
    Page sides[SIDES] = {0};
    NodeId ends[SIDES];
    for (int side = 0; side < SIDES; side++)
        page_addf(&sides[side], STYLE_TITLE, "%s\n", names[side]);
    add_beside(page, sides, width);
    for (int side = 0; side < SIDES; side++) {
        report_outcome(&sides[side], states[side]);
        page_end_line(&sides[side]);
        add_options_that_differ(&sides[side], states[side], states[!side]);
        add_edits(&sides[side], states[side]);
    }
    add_beside(page, sides, width);
    for (int side = 0; side < SIDES; side++) {
        size_t heuristics = entries_count(states[side], KIND_HEURISTIC);
        size_t fallacies = entries_count(states[side], KIND_FALLACY);
        page_addf(&sides[side], STYLE_PLAIN, "\n%zu heuristic%s, %zu fallac%s\n", heuristics,
                  plural(heuristics), fallacies, fallacies == 1 ? "y" : "ies");
        report_answers(&sides[side], states[side], BRIEF);
        ends[side] = best_line_end(states[side]);
    }
    add_beside(page, sides, width);
    page_add(page, STYLE_DIM, "\nTheir best trajectories:\n");
    report_diff(page, states, ends, false, width);
    for (int side = 0; side < SIDES; side++)
        page_free(&sides[side]);
}
