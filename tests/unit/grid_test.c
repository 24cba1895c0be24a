#include "tests/unit/unit.h"

#include "render/grid.h"
#include "render/maths.h"

#include <locale.h>

static void assert_shows(Grid *grid, const char *expected)
{
    Text text = {0};
    grid_write(grid, &text);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    grid_free(grid);
}

TEST(a_page_wraps_by_the_width_of_its_characters)
{
    static const struct {
        const char *lead, *text;
        int width;
        const char *rows;
    } cases[] = {
        {"", "one two three", 7, "one two\nthree\n"},
        {"", "abcdefgh\n\nz", 5, "abcde\nfgh\n\nz\n"},
        {"1. ", "one two six", 8, "1. one\n   two\n   six\n"},
        {"", "日本語です", 5, "日本\n語で\nす\n"},
        {"", "cafe\u0301 x", 4, "cafe\u0301\nx\n"},
        {"", "a\033[0m", 9, "a\uFFFD[0m\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Page page = {0};
        page_add(&page, STYLE_PLAIN, cases[i].lead);
        page_hang(&page);
        page_add(&page, STYLE_PLAIN, cases[i].text);
        Rect area = {0, 0, cases[i].width, page_rows(&page, cases[i].width)};
        Grid grid = grid_new(area.width, area.height, false);
        grid_page(&grid, area, &page, 0);
        assert_shows(&grid, cases[i].rows);
        page_free(&page);
    }
}

TEST(a_line_is_cut_and_never_leaves_half_a_character)
{
    static const struct {
        const char *under, *over;
        int x;
        const char *row;
    } cases[] = {
        {"abcdef", "", 0, "abcdef\n"},    {"abcdefg", "", 0, "abcde…\n"},
        {"日本語です", "", 0, "日本…\n"}, {"日本語", "x", 2, "日x 語\n"},
        {"日本語", "x", 3, "日 x語\n"},   {"abcdef", "日", 5, "abcdef\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Grid grid = grid_new(6, 1, false);
        grid_text(&grid, (Rect){0, 0, 6, 1}, STYLE_PLAIN, cases[i].under);
        grid_text(&grid, (Rect){cases[i].x, 0, 6, 1}, STYLE_PLAIN, cases[i].over);
        assert_shows(&grid, cases[i].row);
    }
}

TEST(latex_reads_as_plain_mathematics)
{
    static const char *const cases[][2] = {
        {"\\(3 \\times 4\\)", "3 × 4"},
        {"\\frac{a+b}{2}", "(a+b)/2"},
        {"\\boxed{\\dfrac{1}{\\sqrt{2}}}", "1/(sqrt(2))"},
        {"\\$1{,}200 \\text{a day}", "$1,200 a day"},
        {"$5 and $6", "$5 and $6"},
        {"\\pine \\unknown{x}", "\\pine \\unknown{x}"},
        {"\\frac{1}{2", "\\frac{1}{2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text plain = {0};
        maths_add_plain(&plain, cases[i][0], SIZE_MAX);
        assert_string_equal(text_string(&plain), cases[i][1]);
        text_free(&plain);
    }
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_wraps_by_the_width_of_its_characters),
        cmocka_unit_test(a_line_is_cut_and_never_leaves_half_a_character),
        cmocka_unit_test(latex_reads_as_plain_mathematics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
