#include "tests/unit/unit.h"

#include "search/cards/general.h"
#include "search/cards/match.h"

static void finds_the_facts_that_a_lesson_would_leak(void **unused)
{
    static const char problem[] = "Janet’s ducks lay 16 eggs. She sells them to Bob for $1,250.50. "
                                  "How many are left after three days?";
    static const char *const cases[][2] = {
        {"Start from 16", "16"},
        {"There are sixteen", "sixteen"},
        {"Wait 3 days", "3"},
        {"It costs 1250.50.", "1250.50"},
        {"Janet sells the rest", "Janet"},
        {"Ask what bob pays", "bob"},
        {"How much is left matters. She may not know", ""},
        {"Count the eggs that are left", ""},
        {"Never divide by 0, or by 160", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text fact = {0};
        assert_int_equal(lesson_leaks(cases[i][0], problem, &fact), *cases[i][1] != '\0');
        assert_string_equal(text_string(&fact), cases[i][1]);
        text_free(&fact);
    }
}

static bool matches(const Card *card, const Probe *probe)
{
    Sought sought;
    Error error;
    assert_true(sought_make(&sought, card, &error));
    bool found = sought_match(&sought, probe) == PATTERN_MATCHES;
    sought_free(&sought);
    return found;
}

static void a_phrase_matches_whole_words_and_whole_numbers(void **unused)
{
    static const struct {
        const char *phrase, *step;
        bool found;
    } cases[] = {
        {"48/2 = 26", "so 48 / 2=26.", true},
        {"48/2 = 26", "48/2 = 260", false},
        {"48/2 = 26", "48/2 = 26.5", false},
        {"48/2 = 26", "1.48/2 = 26", false},
        {"48/2 = 26", "148/2 = 26", false},
        {"average the", "Average  THE speeds", true},
        {"add", "the address", false},
        {"(a+b)", "take (a + b)", true},
        {"a b", "ab", false},
        {"naïve sum", "a naïve sum", true},
        {"2.5", "2. 5 more", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Card card = card_new(KIND_FALLACY);
        Error error;
        assert_true(card_set(&card, "phrase", cases[i].phrase, &error));
        if (matches(&card, &(Probe){cases[i].step}) != cases[i].found)
            fail_msg("`%s` on `%s`", cases[i].phrase, cases[i].step);
        card_free(&card);
    }
}

static void an_exact_match_needs_its_problem_and_its_prefix(void **unused)
{
    Card card = card_new(KIND_FALLACY);
    Error error;
    assert_true(card_set(&card, "problem", "Halve 48.", &error) &&
                card_set(&card, "matcher", "step", &error) &&
                card_set(&card, "match", "So it is 26.", &error));
    card.key = probe_key_after(0, "First");
    Probe probe = {"so it is  26", problem_key("halve 48"), card.key};
    assert_true(matches(&card, &probe));
    assert_false(matches(&card, &(Probe){"So it is 24.", probe.problem, probe.after}));
    assert_false(matches(&card, &(Probe){probe.text, problem_key("Halve 52."), probe.after}));
    assert_false(matches(&card, &(Probe){probe.text, probe.problem, 0}));

    assert_true(card_set(&card, "matcher", "anywhere", &error));
    assert_true(matches(&card, &(Probe){probe.text, probe.problem, 0}));
    assert_false(matches(&card, &(Probe){probe.text, problem_key("Halve 52."), 0}));
    card_free(&card);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_facts_that_a_lesson_would_leak),
        cmocka_unit_test(a_phrase_matches_whole_words_and_whole_numbers),
        cmocka_unit_test(an_exact_match_needs_its_problem_and_its_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
