#include "tests/unit/unit.h"

#include "search/answers/answer.h"

typedef struct {
    const char *a, *b;
} Pair;

static void check(bool expected, const Pair *pairs, size_t count)
{
    size_t wrong = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        if (answer_equal(pair->a, pair->b) != expected ||
            answer_equal(pair->b, pair->a) != expected) {
            print_error("\"%s\" against \"%s\"\n", pair->a, pair->b);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(numbers_are_equal_however_written)
{
    static const Pair PAIRS[] = {
        {"18", "18.00"},
        {"7", "007"},
        {"1,250", "1250"},
        {"1{,}250", "1\\,250"},
        {"-3", "−3"},
        {".75", "\\tfrac34"},
        {"2 3/4", "11/4"},
        {"-2\\frac{3}{4}", "-2.75"},
        {"½", "0.5"},
        {"2¾", "11/4"},
        {"0.1\\overline{6}", "1/6"},
        {"0.666667", "2/3"},
        {"1.414214", "\\sqrt2"},
        {"2.5e-07", "2.5 \\times 10^{-7}"},
        {"0.30000000000000004", "0.3"},
        {"2.5 million", "2500000"},
        {"2**10", "1024"},
        {"5!", "120"},
        {"\\binom{6}{2}", "15"},
        {"\\sqrt{50}", "5√2"},
        {"\\sqrt[3]{-8}", "-2"},
        {"\\frac{1}{\\sqrt2}", "sqrt(2)/2"},
        {"\\frac{\\pi}{4}", "pi/4"},
        {"(1+i)^2", "2i"},
        {"\\log_2 32", "5"},
        {"\\sin 30^\\circ", "1/2"},
        {"+\\infty", "∞"},
        {"three", "3"},
    };
    check(true, PAIRS, COUNT_OF(PAIRS));
}

TEST(altered_numbers_differ)
{
    static const Pair PAIRS[] = {
        {"18", "-18"},
        {"18", "18.0001"},
        {"0.67", "2/3"},
        {"0.666666", "2/3"},
        {"3.14", "\\pi"},
        {"2 3/4", "23/4"},
        {"1,2", "12"},
        {"1e-20", "2e-20"},
        {"0", "10^{-400}"},
        {"10^{30}", "10^{30}+1"},
        {"0.1234567", "0.12345671"},
        {"9^{9^9}", "9^{9^8}"},
        {"1/0", "2/0"},
        {"2", "2 million"},
        {"3", "3 squared"},
        {"3", "3 thirds"},
        {"4", "4i"},
        {"\\infty", "-\\infty"},
        {"5", "5 or more"},
        {"", ""},
        {"", "0"},
        {"$", "{}"},
    };
    check(false, PAIRS, COUNT_OF(PAIRS));
}

TEST(units_are_ignored_unless_they_conflict)
{
    static const Pair SAME[] = {
        {"\\$4.50", "4.5 dollars"},
        {"12 cm", "12"},
        {"12 \\text{ cm}^2", "12 square centimetres"},
        {"30 km/h", "30"},
        {"45°", "45 degrees"},
        {"20°C", "20"},
        {"35\\%", "35"},
        {"35%", "0.35"},
        {"101_2", "101"},
        {"101_2", "101_{2}"},
        {"7:15 \\text{ p.m.}", "7:15 PM"},
    };
    static const Pair DIFFERENT[] = {
        {"12 cm", "12 kg"},     {"12 cm^2", "12 cm^3"}, {"35%", "0.35%"}, {"101_2", "101_3"},
        {"7:15 am", "7:15 pm"}, {"7:15", "7:16"},       {"2k", "2"},
    };
    check(true, SAME, COUNT_OF(SAME));
    check(false, DIFFERENT, COUNT_OF(DIFFERENT));
}

TEST(algebra_is_compared_at_sample_points)
{
    static const Pair SAME[] = {
        {"(x+1)^2", "x² + 2x + 1"},
        {"2ab", "2ba"},
        {"ab", "ba"},
        {"\\frac{x^2-1}{x-1}", "x+1"},
        {"\\sin 2x", "2\\sin x\\cos x"},
        {"\\sqrt{x^2}", "|x|"},
        {"a_1 + a_2", "a_2 + a_1"},
        {"x = 4", "4"},
        {"f(x) = 2x", "2x"},
        {"y = 2x + 1", "4x - 2y + 2 = 0"},
    };
    static const Pair DIFFERENT[] = {
        {"x + 1", "y + 1"},           {"|x|", "x"},       {"a_1", "a_2"},
        {"x^{20} + 1", "x^{20} + 2"}, {"x = 4", "y = 4"}, {"y = 2x + 1", "y = 2x - 1"},
        {"x + y = 4", "4"},           {"x = x", "x = 1"},
    };
    check(true, SAME, COUNT_OF(SAME));
    check(false, DIFFERENT, COUNT_OF(DIFFERENT));
}

TEST(collections_keep_order_only_where_it_matters)
{
    static const Pair SAME[] = {
        {"1, 2, 3", "3, 1, and 2"},
        {"\\{1, 2\\}", "2 or 1"},
        {"x = 1 or x = 2", "2, 1"},
        {"2 \\pm \\sqrt3", "2-\\sqrt3, 2+\\sqrt3"},
        {"(1/2, 3)", "\\left(0.5,3\\right)"},
        {"(1,200)", "(1, 200)"},
        {"(1,2), (3,4)", "(3,4), (1,2)"},
        {"(x, y) = (1, 2)", "(1, 2)"},
        {"(-\\infty, 1) \\cup [2, 3]", "[2,3] ∪ (-∞,1)"},
        {"x \\in [0, 1)", "0 \\le x < 1"},
        {"x > 3", "(3, \\infty)"},
        {"x >= 3", "3 ≤ x"},
        {"x < 1 or x > 2", "(-\\infty,1)\\cup(2,\\infty)"},
        {"\\begin{pmatrix} 1 \\\\ 1/2 \\end{pmatrix}", "(1, 0.5)"},
        {"\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}",
         "\\begin{bmatrix}1&2\\\\3&2^2\\\\\\end{bmatrix}"},
    };
    static const Pair DIFFERENT[] = {
        {"1, 2", "1, 2, 3"},
        {"1, 1, 2", "1, 2, 2"},
        {"(1, 2)", "(2, 1)"},
        {"(1, 2)", "1, 2"},
        {"[1, 2)", "[1, 2]"},
        {"\\pm 2", "2"},
        {"x > 3", "x \\ge 3"},
        {"x > 3", "x < 3"},
        {"x > 3", "3"},
        {"\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}", "\\begin{pmatrix}1&3\\\\2&4\\end{pmatrix}"},
        {"\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}", "(1, 2, 3, 4)"},
    };
    check(true, SAME, COUNT_OF(SAME));
    check(false, DIFFERENT, COUNT_OF(DIFFERENT));
}

TEST(words_are_not_products)
{
    static const Pair SAME[] = {
        {"\\text{(B)}", "b"},
        {"Yes", "true"},
        {"no", "No."},
        {"\\text{Ada}", "ada"},
        {"New Zealand", "\\text{new zealand}"},
    };
    static const Pair DIFFERENT[] = {
        {"A", "B"}, {"yes", "no"}, {"no", "on"}, {"cat", "act"}, {"north", "north east"},
    };
    check(true, SAME, COUNT_OF(SAME));
    check(false, DIFFERENT, COUNT_OF(DIFFERENT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_equal_however_written),
        cmocka_unit_test(altered_numbers_differ),
        cmocka_unit_test(units_are_ignored_unless_they_conflict),
        cmocka_unit_test(algebra_is_compared_at_sample_points),
        cmocka_unit_test(collections_keep_order_only_where_it_matters),
        cmocka_unit_test(words_are_not_products),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
