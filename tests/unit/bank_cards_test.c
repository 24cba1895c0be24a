/* Storing, listing, merging and undoing. */
#include "tests/unit/unit.h"

#include "search/cards/card_json.h"
#include "tests/unit/banked.h"

static char *as_json(const Card *card)
{
    Text text = {0};
    cJSON *json = cJSON_CreateObject();
    card_to_json(json, card, CARD_WHOLE);
    json_print(&text, json);
    cJSON_Delete(json);
    return text_take(&text);
}

static void assert_history(Bank *bank, int64_t number, const char *expected)
{
    Card card = banked_get(bank, number);
    Text text = {0};
    VEC_EACH(change, &card.history)
        text_addf(&text, "%s%s", text.length ? ", " : "", change->what);
    assert_string_equal(text_string(&text), expected);
    assert_int_equal(card.history.at[card.history.count - 1].digest, card_digest(&card));
    text_free(&text);
    card_free(&card);
}

static Batch last_batch(Bank *bank)
{
    Batch batch;
    assert_ok(bank_last_batch(bank, &batch, &error));
    return batch;
}

TEST(a_card_comes_back_whole)
{
    Bank *bank = banked_new();
    Card card = banked_card(KIND_FALLACY, "text=It's “wrong”|problem=Halve 48.|scope=problem|"
                                          "matcher=step|match=48/2 is 26");
    card.key = UINT64_MAX - 1;
    card.record = (Record){1, 2, 3, 0, 5};
    card_quote(&card, &(Quote){"Halve 48.", "48/2 is 26", "false", "/s.prism", 7});
    banked_put(bank, &card, "added");
    assert_true(is_letter(*card.uid) && strlen(card.uid) == 16);
    assert_string_equal(card.author, "me");

    int64_t number;
    assert_ok(bank_find_uid(bank, card.uid, &number, &error));
    Card back = banked_get(bank, number);
    char *put = as_json(&card), *got = as_json(&back);
    assert_string_equal(got, put);
    assert_int_equal(banked_put(bank, &back, "edited"), 0);

    Card none;
    assert_fails(bank_get(bank, 2, &none, &error), "no entry 2");
    card.number = 0;
    assert_ok(bank_begin(bank, "again", &error));
    assert_fails(bank_end(bank, bank_put(bank, &card, NULL, &error), NULL, &error), "has the uid");
    free(put);
    free(got);
    card_free(&card);
    card_free(&back);
    banked_free(bank);
}

TEST(a_selection_filters_searches_and_sorts)
{
    Bank *bank = banked_new();
    banked_add(bank, KIND_FALLACY, "text=speeds do not average|scope=rates");
    banked_add(bank, KIND_HEURISTIC, "text=Check the units|phrase=km per hour");
    banked_add(bank, KIND_FALLACY, "text=48/2 is not \"26\"|status=muted");
    banked_add(bank, KIND_FALLACY, "text=An average of 48 2|status=deleted");
    banked_add(bank, KIND_FALLACY, "text=Drop the sign");
    banked_edit(bank, 1, "text=Rates do not average");
    banked_use(bank, "s", 3, (Record){.hits = 9, .right = 1});
    banked_use(bank, "s", 2, (Record){.hits = 4, .right = 2});
    const char *const cases[][2] = {
        {"", "1 2 3 5"},
        {"AVER", "1"},
        {"aver status:deleted", "4"},
        {"speeds", ""},
        {"verage", ""},
        {"hour check", "2"},
        {"48/2", "3"},
        {"48*2", ""},
        {"\"", "3"},
        {"NOT", "1 3"},
        {"kind:heuristic", "2"},
        {"scope:rates", "1"},
        {"author:you", ""},
        {"matcher:phrase", "2"},
        {"sort:hits", "3 2 1 5"},
        {"sort:right", "2 3 1 5"},
        {"sort:text", "3 2 5 1"},
        {"sort:changed the", "5 2"},
        {"sort:changed", "1 5 3 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_selects(bank, cases[i][0], cases[i][1]);
    banked_free(bank);
}

TEST(the_census_counts_what_is_in_reach)
{
    Bank *bank = banked_new();
    banked_add(bank, KIND_FALLACY, "text=a|regex=x+");
    banked_add(bank, KIND_FALLACY, "text=b|scope=rates");
    banked_add(bank, KIND_FALLACY, "text=c|problem=One|scope=problem");
    banked_add(bank, KIND_FALLACY, "text=d|problem=Two|scope=problem");
    banked_add(bank, KIND_FALLACY, "text=e|status=candidate");
    banked_add(bank, KIND_FALLACY, "text=f|status=muted");
    banked_add(bank, KIND_FALLACY, "text=g|status=rejected");
    Census census;
    assert_ok(bank_census(bank, &(Reach){"One"}, &census, &error));
    assert_memory_equal(&census, (&(Census){2, 1, 6, 1}), sizeof census);
    const char *const tags[] = {"rates", "rates", NULL};
    assert_ok(bank_census(bank, &(Reach){"Three", tags, true}, &census, &error));
    assert_int_equal(census.in_reach, 3);
    banked_free(bank);
}

TEST(each_source_counts_once)
{
    Bank *bank = banked_new();
    Card card = banked_card(KIND_FALLACY, "text=a");
    card.record = (Record){.seen = 1, .hits = 100};
    banked_put(bank, &card, "added");
    banked_use(bank, "first", 1, (Record){.hits = 5, .wrong = 5});
    banked_use(bank, "second", 1, (Record){.hits = 1, .prompts = 3});
    banked_use(bank, "first", 1, (Record){.hits = 2, .wrong = 1});
    assert_record(bank, 1, (Record){1, 103, 1, 0, 3});
    assert_history(bank, 1, "added");

    QuoteList touches = {0};
    assert_ok(bank_touches(bank, 1, &touches, &error));
    assert_int_equal(touches.count, 2);
    assert_string_equal(touches.at[0].step, "first");
    quotes_free(&touches);
    card_free(&card);
    banked_free(bank);
}

TEST(a_merged_card_lives_on_in_the_first)
{
    Bank *bank = banked_new();
    banked_propose(bank, "Adds the rates", "x");
    banked_propose(bank, "Sums two speeds", "y");
    banked_use(bank, "s", 2, (Record){.hits = 4});
    assert_ok(banked_merge(bank, 1, 2, &error));
    Batch merging = last_batch(bank);
    assert_selects(bank, "", "1");
    assert_record(bank, 1, (Record){2, 4});

    Card first = banked_get(bank, 1);
    char *history = string_format("proposed, merged into %s", first.uid);
    assert_history(bank, 2, history);
    QuoteList touches = {0};
    assert_ok(bank_touches(bank, 1, &touches, &error));
    assert_int_equal(touches.count, 1);

    Batch undoing = banked_undo(bank, merging);
    assert_selects(bank, "", "1 2");
    assert_record(bank, 1, (Record){1, 0});
    assert_record(bank, 2, (Record){1, 4});
    banked_undo(bank, undoing);
    assert_int_equal(banked_propose(bank, "Sums two speeds", "z"), PROPOSAL_KNOWN);
    assert_record(bank, 1, (Record){3, 4});
    free(history);
    quotes_free(&touches);
    card_free(&first);
    banked_free(bank);
}

TEST(a_merge_loses_no_rule)
{
    Bank *bank = banked_new();
    banked_add(bank, KIND_FALLACY, "text=a");
    banked_add(bank, KIND_FALLACY, "text=b|regex=x+");
    banked_add(bank, KIND_HEURISTIC, "text=c");
    banked_add(bank, KIND_FALLACY,
               "text=d|problem=One|scope=problem|matcher=step|match=x|effect=bias");
    assert_fails(banked_merge(bank, 1, 2, &error), "entry 2 prunes");
    assert_fails(banked_merge(bank, 1, 3, &error), "one kind");
    assert_fails(banked_merge(bank, 1, 4, &error), "entry 4 matches");
    assert_fails(banked_merge(bank, 1, 1, &error), "twice");
    assert_ok(banked_merge(bank, 2, 1, &error));
    assert_fails(banked_merge(bank, 1, 2, &error), "is deleted");
    banked_free(bank);
}

TEST(undoing_keeps_the_history_and_later_counts)
{
    Bank *bank = banked_new();
    banked_add(bank, KIND_FALLACY, "text=first|regex=x+");
    banked_use(bank, "before", 1, (Record){.hits = 1});
    Batch edit = banked_edit(bank, 1, "text=second|kind=heuristic");
    banked_use(bank, "after", 1, (Record){.hits = 2});

    Batch undoing = banked_undo(bank, edit);
    assert_field(bank, 1, "effect", "prune");
    assert_selects(bank, "first", "1");
    assert_fails(bank_undo(bank, edit, NULL, &error), "already");
    Batch redoing = banked_undo(bank, undoing);
    assert_selects(bank, "second", "1");
    assert_int_equal(last_batch(bank), edit);
    banked_undo(bank, redoing);
    assert_selects(bank, "second", "");
    assert_record(bank, 1, (Record){.hits = 3});
    assert_history(bank, 1, "added, edited, undo edited, redo edited, undo edited");
    banked_free(bank);
}

TEST(batches_are_undone_latest_first_and_redone_in_order)
{
    Bank *bank = banked_new();
    Batch adding = banked_add(bank, KIND_FALLACY, "text=one"), undoings[3];
    banked_edit(bank, 1, "text=two");
    banked_edit(bank, 1, "text=three");
    assert_fails(bank_undo(bank, adding, NULL, &error), "entry 1 has been changed since");
    for (int i = 0; i < 3; i++)
        undoings[i] = banked_undo(bank, last_batch(bank));
    assert_int_equal(last_batch(bank), 0);
    assert_selects(bank, "status:deleted one", "1");
    assert_fails(bank_undo(bank, undoings[0], NULL, &error), "changed since");
    for (int i = 3; i--;)
        banked_undo(bank, undoings[i]);
    assert_selects(bank, "three", "1");
    banked_undo(bank, last_batch(bank));
    assert_selects(bank, "two", "1");
    banked_free(bank);
}

TEST(what_was_unmade_may_come_again)
{
    Bank *bank = banked_new(), *other = banked_new();
    banked_propose(bank, "a", "x");
    banked_undo(bank, last_batch(bank));
    assert_int_equal(banked_propose(bank, "a", "x"), PROPOSAL_NEW);

    /* To undo an import is not to delete the card from the bank that it came from. */
    Card card = banked_get(bank, 2);
    card.number = 0;
    banked_undo(other, banked_put(other, &card, NULL));
    assert_selects(other, "status:deleted", "");
    assert_ok(bank_find_uid(other, card.uid, &card.number, &error));
    assert_int_equal(card.number, 0);
    banked_put(other, &card, NULL);
    assert_selects(other, "", "1");
    assert_history(other, 1, "proposed");
    card_free(&card);
    banked_free(bank);
    banked_free(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_comes_back_whole),
        cmocka_unit_test(a_selection_filters_searches_and_sorts),
        cmocka_unit_test(the_census_counts_what_is_in_reach),
        cmocka_unit_test(each_source_counts_once),
        cmocka_unit_test(a_merged_card_lives_on_in_the_first),
        cmocka_unit_test(a_merge_loses_no_rule),
        cmocka_unit_test(undoing_keeps_the_history_and_later_counts),
        cmocka_unit_test(batches_are_undone_latest_first_and_redone_in_order),
        cmocka_unit_test(what_was_unmade_may_come_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
