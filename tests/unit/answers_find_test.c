#include "tests/unit/unit.h"

#include "search/answers/answer.h"

typedef struct {
    const char *text, *answer; /* NULL if there is none */
} Case;

static void check(bool (*find)(const char *, Text *), const Case *cases, size_t count)
{
    size_t wrong = 0;
    for (const Case *c = cases; c < cases + count; c++) {
        Text answer = {0};
        bool found = find(c->text, &answer);
        if (found != (c->answer != NULL) ||
            !string_equal(text_string(&answer), found ? c->answer : "")) {
            print_error("\"%s\" gave \"%s\"\n", c->text, text_string(&answer));
            wrong++;
        }
        text_free(&answer);
    }
    assert_int_equal(wrong, 0);
}

TEST(declared_answers_come_out_clean)
{
    static const Case CASES[] = {
        {"The answer is 18.", "18"},
        {"The answer is: $18", "18"},
        {"Final answer: **18**", "18"},
        {"**Final Answer:**\n\n18", "18"},
        {"### Final Answer\nShe keeps 18 marbles.", "18"},
        {"So the final answer is 18 dollars", "18"},
        {"The answer is 18!", "18"},
        {"The answer is *18*.", "18"},
        {"The answer is \"18\".", "18"},
        {"The answer is 18, since 9 * 2 = 18.", "18"},
        {"The answer is 18 (9 pairs).", "18"},
        {"The answer is 18 km/h.", "18"},
        {"The answer is 9 * 2 = 18.", "18"},
        {"The answer is 9 bags * 2 = 18 pears.", "18"},
        {"The answer is x = 18.", "18"},
        {"The answer is Mia has 18 pears.", "18"},
        {"The answer is: The 2 shops made $18 in all.", "18"},
        {"The answer is There are 18 left. 18", "18"},
        {"The answer is total cost = 9 + 9 = 18", "18"},
        {"The answer is eighteen.", "18"},
        {"The answer to the question is about 18.", "18"},
        {"So 18 is the answer.", "18"},
        {"The answer would be -$18.50.", "-18.50"},
        {"The answer is $72,500.00.", "72500"},
        {"The answer is 2.5 million.", "2.5 million"},
        {"The answer is 35%.", "35%"},
        {"The answer is 2 3/4 cups.", "2 3/4"},
        {"The answer is 7:15 pm.", "7:15 pm"},
        {"The answer is $\\frac{2}{9}$.", "2/9"},
        {"The answer is \\(2\\sqrt{7}\\). I hope so.", "2\\sqrt{7}"},
        {"The answer is (14,205).", "(14,205)"},
        {"The answer is 2 or 7.", "2 or 7"},
        {"The answer is 5. No, the answer is 6.", "6"},
        {"Answer: 18 eggs", "18"},
        {"Answer: Yes, it floats.", "yes"},
        {"So the answer is no.", "no"},
        {"The answer is no because it sinks.", "no"},
        {"The answer is (B) copper.", "B"},
        {"The answer is B) 12", "B"},
        {"The answer is A.", "A"},
        {"The correct option is D.", "D"},
        {"The answer is New Zealand.", "New Zealand"},
        {"#### 18", "18"},
        {"Twice 9 is 18.\n#### 1,800", "1800"},
        {"\\boxed{18}", "18"},
        {"\\[ \\boxed{The answer is 10} \\]", "10"},
        {"\\boxed{\\text{The answer is } 10}", "10"},
        {"\\boxed{18 \\text{ cm}^2}", "18"},
        {"\\boxed{\\$1,\\!800}", "1800"},
        {"\\boxed{45^\\circ}", "45"},
        {"\\boxed{-\\dfrac27}", "-2/7"},
        {"\\boxed{\\textbf{(E)}\\ 12}", "E"},
        {"\\boxed{y = 3x - 1}", "y = 3x - 1"},
        {"\\boxed{\\{1, 2\\}}", "\\{1, 2\\}"},
        {"First \\boxed{4}. Better, \\boxed{5}. Use \\boxed{}.", "5"},
        {"$\\boxed{4}$ and $\\boxed{5}$", "4, 5"},
        {"<think>\\boxed{1}</think>The answer is 2.", "2"},
    };
    check(answer_declared, CASES, COUNT_OF(CASES));
}

TEST(working_and_talk_declare_nothing)
{
    static const Case CASES[] = {
        {"", NULL},
        {"She has 9 * 2 = 18 pears.", NULL},
        {"To find the answer, add 3 and 4.", NULL},
        {"To get the final answer: multiply 3 by 4.", NULL},
        {"So the answer is the sum of both:", NULL},
        {"The answer is obtained by adding 3.", NULL},
        {"The answer is a multiple of 3.", NULL},
        {"The answer is not 12.", NULL},
        {"The answer is NOT 12.", NULL},
        {"The answer is wrong because 3 + 4 = 7.", NULL},
        {"The answer is The sum of these 2 numbers:", NULL},
        {"The answer is no more than 12.", NULL},
        {"The answer is correct.", NULL},
        {"The answer is 3 times the width.", NULL},
        {"The answer is 3 more than the width.", NULL},
        {"Suppose 5 is the answer.", NULL},
        {"The answer is 3 +", NULL},
        {"The answer is 3 + 4 =", NULL},
        {"The answer is", NULL},
        {"If the answer is 5, the rest is 2.", NULL},
        {"Perhaps the answer is 5?", NULL},
        {"The answer to the first part is 5.", NULL},
        {"Answer: First we count the 3 red ones.", NULL},
        {"Answer: 48 / 2 = 24 were sold in May.", NULL},
        {"Answer: 3 hens lay 16 eggs on each day.", NULL},
        {"Answer:\n1. Count the hens.", NULL},
        {"#### Step 2: add 5", NULL},
        {"#### 2. Add them", NULL},
        {"Put it in \\boxed{}.", NULL},
        {"\\boxed{\\frac{1}{2}", NULL},
        {"<think>The answer is 4.", NULL},
    };
    check(answer_declared, CASES, COUNT_OF(CASES));
}

TEST(a_finished_response_falls_back_on_its_last_value)
{
    static const Case CASES[] = {
        {"The answer is 7, out of 12.", "7"},
        {"He pays $1,250.00 in all.", "1250"},
        {"2 + 3 = <<2+3=5>>5\nA: 5", "5"},
        {"It falls to -4 degrees.", "-4"},
        {"That leaves 2/3 of the pie.", "2/3"},
        {"6 * 3 = 18. So she walks 18 miles in 3 days.", "18"},
        {"It takes a 5-day trip.", "5"},
        {"(C)", "C"},
        {"Yes, 2 of them can.", "yes"},
        {"x^2 + 1", "x^2 + 1"},
        {"and so we see", NULL},
        {"", NULL},
    };
    check(answer_extract, CASES, COUNT_OF(CASES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declared_answers_come_out_clean),
        cmocka_unit_test(working_and_talk_declare_nothing),
        cmocka_unit_test(a_finished_response_falls_back_on_its_last_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
