/* What holds of the outline and the screen, whatever their layout. */
#include "tests/unit/unit.h"

#include "render/outline.h"
#include "render/screen.h"
#include "search/base/utf8.h"
#include "tests/unit/sample.h"

#include <locale.h>

/* The row of the outline that is selected, which must show `text`. */
static int cursor_row(const State *state, const View *view, int rows, const char *text)
{
    Grid grid = grid_new(80, rows + 1, false);
    outline_draw(&grid, (Rect){0, 0, grid.width, grid.height}, state, view);
    int y = 0;
    while (y < rows && !grid_cell(&grid, 0, y)->selected)
        y++;
    assert_true(grid_cell(&grid, 0, y)->selected);
    Text line = {0};
    grid_write(&(Grid){.cells = grid_cell(&grid, 0, y), .width = grid.width, .height = 1}, &line);
    assert_contains(text_string(&line), text);
    text_free(&line);
    grid_free(&grid);
    return y;
}

TEST(the_cursor_keeps_its_node_and_row_while_the_tree_grows)
{
    enum { ROWS = 12 };
    State state = sample_state("reasoning", "?");
    View view = {0};
    for (int i = 0; i < 5; i++)
        sample_step(&state, NODE_ROOT, "before");
    outline_go(&view, &state, ROWS, sample_step(&state, NODE_ROOT, "watched"));
    int row = cursor_row(&state, &view, ROWS, "watched");
    for (NodeId i = 0; i < 200; i++) {
        sample_visit(&state, sample_step(&state, i / 2, "later"), i % 7 / 7.0);
        assert_int_equal(cursor_row(&state, &view, ROWS, "watched"), row);
    }
    view_free(&view);
    state_free(&state);
}

TEST(a_deep_step_is_hoisted_into_sight)
{
    enum { ROWS = 10, DEPTH = 200 };
    State state = sample_state("reasoning", "?");
    View view = {0};
    for (NodeId id = 0; id < DEPTH; id++)
        sample_step(&state, id, "a legible step");
    outline_move(&view, &state, ROWS, MOVE_BOTTOM);
    for (NodeId id = DEPTH; id > NODE_ROOT; id--) {
        assert_int_equal(view.cursor, id);
        cursor_row(&state, &view, ROWS, "a legible step");
        outline_move(&view, &state, ROWS, MOVE_UP);
    }
    view_free(&view);
    state_free(&state);
}

static const char hostile[] = "\033]0;x\a\302\233\r\n\t日本e\u0301\377 \\frac{1}{";

static State hostile_state(View *view)
{
    State state = sample_state("reasoning", hostile);
    NodeId step = sample_step(&state, NODE_ROOT, hostile);
    sample_visit(&state, sample_answer(&state, step, hostile), 0.5);
    const Event events[] = {
        {EVENT_SCORE, .node = step, .name = hostile, .reason = hostile},
        {EVENT_ERROR, .node = step, .name = hostile, .reason = hostile},
        {EVENT_ENTRY, .entry = 1, .node = step, .text = hostile},
        {EVENT_CALL, .call = 1, .node = step, .name = hostile},
        {EVENT_STOP, .reason = hostile, .stop.why = STOP_FAILED},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        sample_apply(&state, events[i]);
        view_observe(view, &events[i]);
    }
    view_stream(view, 1, alloc_string(hostile));
    return state;
}

static void check_screen(const State *state, const View *view)
{
    Grid grid = screen_draw(state, view);
    assert_true(grid.caret_y < 0 || (grid.caret_y < grid.height && grid.caret_x < grid.width));
    for (const Cell *cell = grid.cells; cell < grid_cell(&grid, 0, grid.height); cell++) {
        uint32_t c = cell->character;
        if (c ? c < ' ' || utf8_harmless(c) != c : glyph_width(cell[-1].character) != 2)
            fail_msg("U+%04X at %dx%d", c, grid.width, grid.height);
        if (cell->mark && (cell->mark < ' ' || utf8_harmless(cell->mark) != cell->mark))
            fail_msg("the mark U+%04X at %dx%d", cell->mark, grid.width, grid.height);
    }
    grid_free(&grid);
}

TEST(no_size_lets_a_control_character_through)
{
    View view = {0};
    State state = hostile_state(&view);
    unsigned turn = 0;
    for (view.width = 1; view.width <= 125; view.width++) {
        for (view.height = 1; view.height <= 36; view.height++, turn++) {
            view.tab = turn % TAB_COUNT;
            view.cursor = turn / 7 % 3;
            view.ascii = turn % 11 == 0;
            view.typing = (Typing){turn % 13 ? NULL : ":", hostile, sizeof hostile - 1, hostile};
            view_close_page(&view);
            if (turn % 17 == 0) {
                Page page = {0};
                page_add(&page, STYLE_PLAIN, hostile);
                view_open_page(&view, hostile, &page);
            }
            check_screen(&state, &view);
        }
    }
    view_free(&view);
    state_free(&state);
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cursor_keeps_its_node_and_row_while_the_tree_grows),
        cmocka_unit_test(a_deep_step_is_hoisted_into_sight),
        cmocka_unit_test(no_size_lets_a_control_character_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
