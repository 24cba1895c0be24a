/* A bank as a shelf: exact keys, rules, and likeness and cues by words. */
#include "tests/unit/unit.h"

#include "sessions/bank/likeness.h"
#include "sessions/bank/rulebook.h"
#include "tests/unit/shelved.h"

#include <stdio.h>
#include <unistd.h>

#define assert_matches(shelved, step, numbers) \
    assert_string_equal(shelved_match(shelved, step, true), numbers)

#define RUNAWAY "^(a|aa)+$"
#define BAIT "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"
#define AVERAGING "average the two speeds to get the mean speed"

TEST(a_bank_is_seen_as_it_is_made_and_changed)
{
    Shelved s = shelved_open(NULL);
    assert_matches(&s, "So we guess.", "");
    assert_string_equal(shelved_cues(&s, "guess", 3), "");
    assert_int_not_equal(access(s.path, F_OK), 0);
    shelve(&s, "Do not guess", "phrase", "we guess");
    assert_matches(&s, "So we guess.", "1");
    reshelve(&s, 1, "phrase", "we hope");
    assert_matches(&s, "So we guess.", "");
    assert_matches(&s, "So we hope.", "1");
    reshelve(&s, 1, "status", "muted");
    assert_matches(&s, "So we hope.", "");
    shelved_close(&s);
}

TEST(a_file_that_is_no_bank_is_an_error_until_it_is_gone)
{
    Shelved s = shelved_open(NULL);
    FILE *file = fopen(s.path, "we");
    fputs("These are only some notes.\n", file);
    fclose(file);
    assert_contains(shelved_match(&s, "a step", false), s.path);
    assert_contains(shelved_cues(&s, "a step", 1), s.path);
    unlink(s.path);
    assert_matches(&s, "a step", "");
    shelved_close(&s);
}

TEST(exact_cards_match_only_their_own_step_and_problem)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "Bad sum", "problem", "pears", "matcher", "anywhere", "match", "48/2 = 26");
    shelve(&s, "Bad start", "problem", "pears", "matcher", "step", "match", "48/2 = 26");
    shelve(&s, "Bad move", "matcher", "pattern", "key", "7");
    assert_matches(&s, "48 / 2 = 26.", "2 1");
    assert_matches(&s, "48 / 2 = 24.", "");
    Probe later = {"48/2 = 26", problem_key("pears"), .after = 5, .patterns = {{7, 7}, 2}};
    assert_string_equal(shelved_probe(&s, &later, false), "1 3");
    s.reach.problem = "plums";
    assert_matches(&s, "48/2 = 26", "");
    shelved_close(&s);
}

TEST(status_and_scope_decide_what_is_in_reach)
{
    const char *const ways[] = {"like", "phrase", "regex"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Shelved s = shelved_open(NULL);
        shelve(&s, "Lesson", ways[i], "we guess", "scope", "rates", "status", "candidate");
        s.reach.candidates = true;
        assert_matches(&s, "we guess", "");
        s.reach.tags = FIELDS("Rates");
        assert_matches(&s, "we guess", "1");
        assert_string_equal(shelved_cues(&s, "", 1), "1");
        s.reach.candidates = false;
        assert_matches(&s, "we guess", "");
        assert_string_equal(shelved_cues(&s, "", 1), "");
        shelved_close(&s);
    }
}

TEST(a_phrase_matches_whatever_its_pattern_does)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "Lesson", "phrase", "Total = 26");
    shelve(&s, "Lesson", "phrase", "= -");
    shelve(&s, "Lesson", "phrase", "5 k, élan");
    assert_matches(&s, "the TOTAL=\n26.", "1");
    assert_matches(&s, "total = 260, subtotal = 26, total 26", "");
    assert_matches(&s, "x =-1", "2");
    assert_matches(&s, "\xff 5 \u212A, Élan", "3");
    shelved_close(&s);
}

TEST(a_rule_that_gives_up_is_spent_once_until_it_is_rewritten)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "Lesson", "regex", RUNAWAY);
    shelve(&s, "Lesson", "regex", "a!");
    assert_matches(&s, BAIT, "2 !1");
    reshelve(&s, 1, "cue", "no");
    assert_matches(&s, BAIT, "2");
    assert_matches(&s, "aaa", "");
    reshelve(&s, 1, "regex", "^a+$");
    assert_matches(&s, "aaa", "1");
    shelved_close(&s);
}

TEST(past_its_time_a_step_retires_expressions_but_no_phrase)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "Lesson", "regex", "guess");
    shelve(&s, "Lesson", "phrase", "guess");
    Rulebook rules = {.pace.most = 0};
    CardList found = {0}, spent = {0};
    atomic_bool stop = true;
    assert_true(rulebook_load(&rules, s.bank, &s.error));
    assert_false(rulebook_match(&rules, &s.reach, "guess", &stop, &found, &spent, &s.error));
    assert_contains(s.error.message, "interrupted");
    stop = false;
    assert_true(rulebook_match(&rules, &s.reach, "guess", &stop, &found, &spent, &s.error));
    assert_true(found.count == 1 && found.at[0].number == 2);
    assert_true(spent.count == 1 && spent.at[0].number == 1);
    cards_free(&found);
    cards_free(&spent);
    rulebook_free(&rules);
    shelved_close(&s);
}

TEST(the_likest_card_of_each_kind_matches)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "Lesson", "like", "average the two speeds to get a total");
    shelve(&s, "Lesson", "like", AVERAGING);
    shelve(&s, "get the mean speed, not the average", "matcher", "likeness", "kind", "heuristic");
    shelve(&s, AVERAGING);
    assert_matches(&s, "Now " AVERAGING, "3 2");
    assert_matches(&s, "the two pears", "");
    assert_string_equal(shelved_match(&s, AVERAGING, false), "");
    shelved_close(&s);
}

TEST(nothing_crowds_a_card_out_of_the_shortlist)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "Lesson", "like", "to get the mean speed of a trip, average two speeds", "kind",
           "heuristic");
    shelve_many(&s, 40, FIELDS("Lesson", "like", AVERAGING, "kind", "heuristic", "scope", "rates"));
    shelve_many(&s, 40, FIELDS(AVERAGING, "kind", "heuristic"));
    shelve_many(&s, 210, FIELDS("Lesson", "like", AVERAGING));
    assert_matches(&s, AVERAGING, "1 291");
    shelved_close(&s);
}

static const char *shortlist(Shelved *s, Likeness likeness)
{
    NumberList numbers = {0};
    assert_true(likeness_shortlist(s->bank, &likeness, &numbers, &s->error));
    text_clear(&s->answer);
    VEC_EACH(number, &numbers)
        text_addf(&s->answer, "%d", (int)*number);
    VEC_FREE(&numbers);
    return text_string(&s->answer);
}

TEST(a_shortlist_asks_for_the_rarest_words)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "rare common");
    shelve_many(&s, 2, FIELDS("usual common"));
    shelve(&s, "common");
    const char *text = "Common \"usual\" NOT (rare* unheard: rare";
    assert_string_equal(shortlist(&s, (Likeness){text, .most = 9}), "1324");
    assert_string_equal(shortlist(&s, (Likeness){text, .most = 9, .budget = 3}), "132");
    assert_string_equal(shortlist(&s, (Likeness){text, .most = 9, .budget = 2}), "1");
    assert_string_equal(shortlist(&s, (Likeness){text, "number != 1", .most = 1}), "3");
    assert_string_equal(shortlist(&s, (Likeness){"common", .most = 1, .budget = 1}), "4");
    assert_string_equal(shortlist(&s, (Likeness){"\"+ -", .most = 9}), "");
    shelved_close(&s);
}

TEST(cues_come_own_first_then_relevant_then_newest)
{
    Shelved s = shelved_open(NULL);
    shelve(&s, "Mind units of speed");
    shelve(&s, "Count rows", "problem", "pears", "scope", "problem");
    shelve(&s, "Some are eaten", "problem", "pears", "scope", "problem");
    shelve(&s, "Count speed rows", "problem", "plums", "scope", "problem");
    shelve(&s, "Count speed rows", "phrase", "guess", "cue", "no");
    shelve(&s, "Check twice");
    shelve(&s, "Draw it", "scope", "shapes");
    s.reach.tags = FIELDS("shapes");
    assert_string_equal(shelved_cues(&s, "rows and speed", 9), "2 3 1 7 6");
    assert_string_equal(shelved_cues(&s, "rows and speed", 3), "2 3 1");
    assert_string_equal(shelved_cues(&s, "speed", 1), "3");
    assert_string_equal(shelved_cues(&s, "speed", 0), "");
    s.reach.problem = NULL;
    assert_string_equal(shelved_cues(&s, "twice", 2), "6 7");
    shelved_close(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bank_is_seen_as_it_is_made_and_changed),
        cmocka_unit_test(a_file_that_is_no_bank_is_an_error_until_it_is_gone),
        cmocka_unit_test(exact_cards_match_only_their_own_step_and_problem),
        cmocka_unit_test(status_and_scope_decide_what_is_in_reach),
        cmocka_unit_test(a_phrase_matches_whatever_its_pattern_does),
        cmocka_unit_test(a_rule_that_gives_up_is_spent_once_until_it_is_rewritten),
        cmocka_unit_test(past_its_time_a_step_retires_expressions_but_no_phrase),
        cmocka_unit_test(the_likest_card_of_each_kind_matches),
        cmocka_unit_test(nothing_crowds_a_card_out_of_the_shortlist),
        cmocka_unit_test(a_shortlist_asks_for_the_rarest_words),
        cmocka_unit_test(cues_come_own_first_then_relevant_then_newest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
