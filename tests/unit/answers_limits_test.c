/* Input that is huge, deep or senseless must end, and never in a wrong verdict. */
#include "tests/unit/unit.h"

#include "search/answers/answer.h"
#include "search/answers/equations.h"
#include "search/base/random.h"

/* A sanitizer measures the whole string at each search in it, which makes a scan quadratic. */
static size_t longest(void)
{
    return is_sanitized() ? 1 << 16 : 1 << 20;
}

static const char *const PIECES[] = {
    "(",
    ")",
    "{",
    "}",
    "\\{",
    "|",
    "-",
    "9",
    "9^",
    "9!",
    "1,",
    ",000",
    "1+",
    "1=",
    "x",
    " ",
    "\n",
    ".",
    "\\frac",
    "\\sqrt",
    "\\sin",
    "\\pm1,",
    "\\boxed{",
    "\\text{",
    "<<",
    ">>",
    "#",
    "_",
    "%",
    "\xE2\x88",
    "answer is ",
    "</think>",
    " cm",
    " and ",
    "<",
    "\\\\",
    "\\overline{3}",
    "\\begin{pmatrix}",
};

static char *repeated(const char *piece, size_t length, const char *ending)
{
    Text text = {0};
    while (text.length < length)
        text_add(&text, piece);
    text_add(&text, ending);
    return text_take(&text);
}

static void read_every_way(const char *text, const char *other)
{
    Text out = {0};
    bool declared = answer_declared(text, &out);
    assert_int_equal(declared, out.length > 0);
    assert_true(answer_extract(text, &out) || !declared);
    equations_check(text, &out);
    assert_int_equal(answer_equal(text, other), answer_equal(other, text));
    text_free(&out);
}

TEST(long_runs_of_anything_end)
{
    const size_t lengths[] = {900, 5000, longest()};
    for (size_t i = 0; i < COUNT_OF(PIECES); i++) {
        for (size_t j = 0; j < COUNT_OF(lengths); j++) {
            char *text = repeated(PIECES[i], lengths[j], "1 = 2");
            char *other = repeated(PIECES[i], lengths[j], "2");
            read_every_way(text, other);
            free(text);
            free(other);
        }
    }
}

TEST(an_answer_is_found_after_the_longest_text)
{
    char *text = repeated("(", longest(), " The answer is 18.");
    Text answer = {0};
    assert_true(answer_declared(text, &answer));
    assert_string_equal(text_string(&answer), "18");
    text_free(&answer);
    free(text);
}

TEST(what_is_too_large_has_no_value)
{
    Text reason = {0};
    assert_int_equal(equations_check("9^9^9^9 = 1", &reason), EQUATIONS_NONE);
    assert_int_equal(equations_check("1000000! = 1", &reason), EQUATIONS_NONE);
    assert_false(answer_equal("2^{-9^9}", "0"));
    assert_false(answer_equal("\\pi^{-9^9}", "0"));
    assert_false(answer_equal("\\sqrt2 \\cdot 10^{-400}", "0"));
    assert_false(answer_equal("\\sqrt2 / 10^{400}", "0"));
    assert_true(answer_equal("9^{9^{9^9}}", "9 ^ {9^{9^9}}"));
}

TEST(random_pieces_end)
{
    Random random = {.seed = 1};
    Text texts[2] = {0};
    for (int i = 0; i < 5000; i++) {
        Text *text = &texts[i % 2];
        text_clear(text);
        for (uint32_t count = random_below(&random, 12); count > 0; count--)
            text_add(text, PIECES[random_below(&random, COUNT_OF(PIECES))]);
        read_every_way(text_string(text), text_string(&texts[1 - i % 2]));
    }
    text_free(&texts[0]);
    text_free(&texts[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_runs_of_anything_end),
        cmocka_unit_test(an_answer_is_found_after_the_longest_text),
        cmocka_unit_test(what_is_too_large_has_no_value),
        cmocka_unit_test(random_pieces_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
