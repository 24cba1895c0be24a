#include "tests/unit/unit.h"

#include "search/answers/equations.h"

static void check(EquationsVerdict expected, const char *const *texts, size_t count)
{
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        Text reason = {0};
        EquationsVerdict verdict = equations_check(texts[i], &reason);
        if (verdict != expected || reason.length > 0) {
            print_error("\"%s\" gave %d \"%s\"\n", texts[i], (int)verdict, text_string(&reason));
            wrong++;
        }
        text_free(&reason);
    }
    assert_int_equal(wrong, 0);
}

TEST(true_equations_pass)
{
    static const char *const TEXTS[] = {
        "She sold 48/2 = 24 clips.",
        "It costs $1,200 + $350.50 = $1,550.50.",
        "That is 6 x 7 = <<6*7=42>>42 chairs.",
        "3 bags × 6 pears/bag = 18 pears",
        "A = (2 - -3) * 4 = 5 * 4 = 20.",
        "\\[ \\frac{3}{4} \\times 20 \\text{ km} = 15 \\text{ km} \\]",
        "Each gets 10 / 3 = 3.33.",
        "We need 10 / 3 = 4 vans.",
        "3.33 * 3 = 10",
        "<<0.1+0.2=0.30000000000000004>>0.3",
        "20% * 50 = 10",
        "10 / 50 * 100 = 20%",
        "1 1/2 + 2 1/4 = 3 3/4",
        "1½ * 2 = 3",
        "\\sqrt{2} \\cdot 10 = 14.14",
        "2^100 - 1 = 1267650600228229401496703205375",
    };
    check(EQUATIONS_TRUE, TEXTS, COUNT_OF(TEXTS));
}

TEST(false_equations_are_explained)
{
    static const struct {
        const char *text, *reason;
    } CASES[] = {
        {"She sold 48/2 = 26 clips.", "48/2 is 24, not 26"},
        {"1 + 1 = 2, so 2 * 3 = 7 and then 7 - 1 = 5.", "2 * 3 is 6, not 7"},
        {"It costs $1,200 + $300 = $1,600.", "1,200 + 300 is 1500, not 1,600"},
        {"So 6*7 = <<6*7=42>>43 chairs", "6*7 is 42, not 43"},
        {"There are <<6*7=43>>43 chairs", "6*7 is 42, not 43"},
        {"3 bags x 6 pears per bag = 19 pears", "3 x 6 is 18, not 19"},
        {"3 cats + 6 cats = 10 cats", "3 + 6 is 9, not 10"},
        {"Each day 3 + 6 = 10 are sold.", "3 + 6 is 9, not 10"},
        {"B = (7 - -2) * 2 = 5 * 2 = 10", "(7 - -2) * 2 is 18, but 5 * 2 is 10"},
        {"\\(\\frac{1}{2} + \\frac{1}{4} = 0.85\\)",
         "\\frac{1}{2} + \\frac{1}{4} is 0.75, not 0.85"},
        {"Total = 4 * 5\n= 21", "4 * 5 is 20, not 21"},
        {"- Pens: 4 * 5 = 21", "4 * 5 is 20, not 21"},
        {"0.1 + 0.2 = 0.4", "0.1 + 0.2 is 0.3, not 0.4"},
        {"10 / 3 = 3.5", "10 / 3 is 3.333333333, not 3.5"},
        {"25% * 80 = 25", "25% * 80 is 20, not 25"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Text reason = {0};
        EquationsVerdict verdict = equations_check(CASES[i].text, &reason);
        assert_string_equal(text_string(&reason), CASES[i].reason);
        assert_int_equal(verdict, EQUATIONS_FALSE);
        text_free(&reason);
    }
}

TEST(doubtful_readings_get_no_opinion)
{
    static const char *const TEXTS[] = {
        "",
        "No sums here.",
        "=",
        "3 + 4 =",
        "x + 3 + 4 = 10",
        "65 + 2xy = 105",
        "2 m + 3 = 11",
        "10^2 s = 36",
        "12 pens in 1 box * 3 boxes = 36 pens",
        "3 + 4 = 2x",
        "Half of 10 + 2 = 7",
        "20% of 50 + 5 = 15",
        "2 dozen + 3 = 27",
        "twice 3 + 4 = 10",
        "the total - 3 * 2 = 5",
        "9 guests + their 1 host + 1 cook = 11",
        "1 foot = 12 inches",
        "1/2 inch = 20 miles",
        "Pages 3-7 = 5",
        "Day 1 + Day 2 = 30",
        "1 hour + 30 minutes = 1.5 hours",
        "2 * 3 feet = 2 yards",
        "4 * 25 = $1",
        "3 adults + 2 children = $50",
        "32 / 2 = 16 million",
        "80 + 25% = 100",
        "6/2(1+2) = 1",
        "10 / 1/2 = 20",
        "2 * 150 000 = 300 000",
        "2,5 * 2 = 5",
        "9:30 + 0:45 = 10:15",
        "0900 - 0130 = 0730",
        "11 am + 3 = 2 pm",
        "3 * 4 = 2 (mod 5)",
        "In base 8, 5 + 4 = 11.",
        "2 + 5 = 3 (red) + 4 (blue)",
        "Is 3 + 4 = 8?",
        "Then 2 + 2 = 5, which is impossible.",
        "- 3 * 4 = 12",
        "f(2 + 1) = 10",
        "\\sum_{i=1}^{3} 2 + 1 = 9",
        "1 + 2 + ... + 9 = 45",
        "1/0 = 5",
        "Step 1 - 15 * 6 = 90",
        "Day 2 - 3 * 4 = 12",
    };
    check(EQUATIONS_NONE, TEXTS, COUNT_OF(TEXTS));
}

TEST(a_running_total_is_not_false)
{
    Text reason = {0};
    assert_int_equal(equations_check("3 + 4 = 7 * 2 = 14", &reason), EQUATIONS_TRUE);
    assert_int_equal(equations_check("3 + 4 = 7 * 2 = 15", &reason), EQUATIONS_FALSE);
    text_free(&reason);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(true_equations_pass),
        cmocka_unit_test(false_equations_are_explained),
        cmocka_unit_test(doubtful_readings_get_no_opinion),
        cmocka_unit_test(a_running_total_is_not_false),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
