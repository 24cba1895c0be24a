/* Candidates, doubts and rivals. */
#include "tests/unit/unit.h"

#include "sessions/bank/inside.h"
#include "tests/unit/banked.h"

static void assert_doubt(Bank *bank, int64_t number, Doubt doubt, int64_t other)
{
    Card card = banked_get(bank, number);
    assert_int_equal(card.doubt, doubt);
    assert_int_equal(card.other, other);
    card_free(&card);
}

TEST(the_queue_starts_with_the_group_seen_most)
{
    Bank *bank = banked_new();
    banked_propose(bank, "Forgets the units", "a");
    banked_propose(bank, "48/2 is 24, not 26", "b");
    banked_propose(bank, "Forgets the units", "c");
    banked_propose(bank, "7*8 is 56, not 54", "d");
    banked_propose(bank, "5+5 is really 10, not 11", "e");
    banked_propose(bank, "7*8 is 56, not 54", "f");
    assert_int_equal(banked_propose(bank, "7*8 is 56, not 54", "f"), PROPOSAL_KNOWN);
    banked_add(bank, KIND_HEURISTIC, "text=1+1 is 2, not 3|status=candidate");
    assert_queue(bank, "3 2 4 1 5");

    Card card = banked_get(bank, 4);
    NumberList group = {0};
    int64_t seen;
    assert_ok(bank_group(bank, card.group, &group, &seen, &error));
    assert_true(group.count == 3 && seen == 4);

    banked_edit(bank, 3, "text=Forgets all the units");
    assert_queue(bank, "1 3 2 4 5");
    VEC_FREE(&group);
    card_free(&card);
    banked_free(bank);
}

TEST(a_rejected_candidate_does_not_come_back)
{
    Bank *bank = banked_new();
    banked_propose(bank, "Forgets the units", "a");
    banked_propose(bank, "Rounds early", "a");
    banked_settle(bank, 1, false);
    banked_edit(bank, 2, "text=Rounds before the end");
    banked_settle(bank, 2, true);
    assert_int_equal(banked_propose(bank, "forgets the units.", "b"), PROPOSAL_REFUSED);
    assert_int_equal(banked_propose(bank, "Rounds early", "b"), PROPOSAL_KNOWN);
    assert_queue(bank, "");
    assert_selects(bank, "status:confirmed", "2");
    assert_ok(bank_begin(bank, "review", &error));
    assert_fails(bank_end(bank, bank_settle(bank, 2, true, &error), NULL, &error), "not waiting");
    banked_free(bank);
}

TEST(a_conflict_needs_the_same_claim_in_scopes_that_meet)
{
    const struct {
        const char *fallacy, *heuristic;
        bool conflict;
    } cases[] = {
        {"text=Average the two speeds", "text=Average the two given speeds", true},
        {"text=a|phrase=Add them", "text=b|phrase=add  them|scope=rates", true},
        {"text=a|like=so we add both rates", "text=b|like=so we add both the rates", true},
        {"text=a|problem=P|scope=problem|matcher=step|match=x",
         "text=b|problem=P|scope=problem|matcher=step|match=x", true},
        {"text=48/2 is 26", "text=48/2 is 24", false},
        {"text=Add|problem=P|scope=problem", "text=Add|problem=Q|scope=problem", false},
        {"text=Add|scope=rates", "text=Add|scope=ages", false},
        {"text=Add|status=muted", "text=Add", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bank *bank = banked_new();
        banked_add(bank, KIND_FALLACY, cases[i].fallacy);
        banked_add(bank, KIND_HEURISTIC, cases[i].heuristic);
        assert_queue(bank, cases[i].conflict ? "1 2" : "");
        banked_free(bank);
    }
}

TEST(a_conflict_follows_its_cards)
{
    Bank *bank = banked_new();
    banked_add(bank, KIND_FALLACY, "text=Average the speeds");
    banked_add(bank, KIND_HEURISTIC, "text=Average the speeds");
    banked_add(bank, KIND_HEURISTIC, "text=Average the two speeds");
    assert_doubt(bank, 1, DOUBT_CONFLICT, 2);
    banked_edit(bank, 2, "text=Draw a picture");
    assert_doubt(bank, 2, DOUBT_NONE, 0);
    assert_doubt(bank, 1, DOUBT_CONFLICT, 3);

    Batch muting = banked_settle(bank, 3, false);
    assert_field(bank, 3, "status", "muted");
    assert_queue(bank, "");
    banked_undo(bank, muting);
    assert_queue(bank, "1 3");

    banked_settle(bank, 1, true);
    Batch resting = banked_settle(bank, 3, true);
    assert_queue(bank, "");
    banked_undo(bank, resting);
    assert_queue(bank, "3");
    banked_edit(bank, 1, "text=Average the speeds now");
    banked_edit(bank, 1, "text=Average the speeds");
    assert_queue(bank, "1 3");
    banked_free(bank);
}

TEST(one_decision_rests_all_of_a_cards_conflicts_so_far)
{
    Bank *bank = banked_new();
    banked_add(bank, KIND_FALLACY, "text=Average");
    banked_add(bank, KIND_HEURISTIC, "text=Average");
    banked_add(bank, KIND_HEURISTIC, "text=Average");
    banked_settle(bank, 1, true);
    assert_queue(bank, "2 3");
    banked_add(bank, KIND_HEURISTIC, "text=Average");
    assert_doubt(bank, 1, DOUBT_CONFLICT, 4);
    banked_free(bank);
}

TEST(a_batch_too_large_for_likeness_still_notices_the_same_words)
{
    const char *const cards[] = {"text=Average the speeds",
                                 "text=The speeds, average|kind=heuristic",
                                 "text=Average the two speeds|kind=heuristic",
                                 "text=1+1 is 2|status=candidate",
                                 "text=Rounds early|status=candidate",
                                 "text=2+2 is 4|status=candidate"};
    Bank *bank = banked_new();
    assert_ok(bank_begin(bank, "import", &error));
    bank->effort = INT32_MAX;
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        Card card = banked_card(KIND_FALLACY, cards[i]);
        assert_ok(bank_put(bank, &card, "added", &error));
        card_free(&card);
    }
    assert_ok(bank_end(bank, true, NULL, &error));
    assert_queue(bank, "4 6 5 1 2");
    banked_free(bank);
}

TEST(misfires_rest_until_they_double)
{
    Bank *bank = banked_new();
    banked_add(bank, KIND_FALLACY, "text=a|regex=x");
    banked_add(bank, KIND_HEURISTIC, "text=b|regex=y");
    banked_use(bank, "s", 1, (Record){.right = 2});
    banked_use(bank, "s", 2, (Record){.wrong = 3, .right = 13});
    assert_queue(bank, "");
    banked_use(bank, "s", 1, (Record){.right = 3});
    banked_use(bank, "s", 2, (Record){.wrong = 3, .right = 12});
    assert_selects(bank, "doubt:misfires", "1 2");

    banked_settle(bank, 1, true);
    banked_settle(bank, 2, true);
    banked_use(bank, "t", 1, (Record){.right = 2});
    assert_queue(bank, "");
    banked_use(bank, "t", 1, (Record){.right = 3});
    banked_edit(bank, 2, "text=c");
    assert_queue(bank, "1 2");
    banked_free(bank);
}

/* Gives `to` the first card of `from`: as a new one, or as a rival of its own first. */
static Batch send(Bank *from, Bank *to, bool rival)
{
    Card card = banked_get(from, 1);
    card.number = 0;
    card.doubt = rival ? DOUBT_RIVAL : DOUBT_NONE;
    card.other = rival;
    Batch batch = banked_put(to, &card, NULL);
    card_free(&card);
    return batch;
}

static void diverge(Bank *ours, Bank *theirs, const char *their_change)
{
    banked_add(ours, KIND_FALLACY, "text=shared");
    send(ours, theirs, false);
    banked_edit(ours, 1, "text=ours");
    banked_edit(theirs, 1, their_change);
}

TEST(a_rival_is_only_in_the_queue)
{
    Bank *ours = banked_new(), *theirs = banked_new();
    diverge(ours, theirs, "text=theirs");
    Batch import = send(theirs, ours, true);
    assert_queue(ours, "2");
    assert_selects(ours, "theirs", "");
    assert_selects(ours, "doubt:any", "2");
    assert_int_equal(send(theirs, ours, true), 0);

    Card rival = banked_get(ours, 2);
    Census census = {0};
    int64_t by_uid = 0, by_print = 0;
    assert_ok(bank_census(ours, &(Reach){"P"}, &census, &error) &&
              bank_find_uid(ours, rival.uid, &by_uid, &error) &&
              bank_find_fingerprint(ours, card_fingerprint(&rival), &by_print, &error));
    assert_true(census.entries == 1 && census.in_reach == 1 && by_uid == 1 && by_print == 0);
    assert_fails(banked_merge(ours, 1, 2, &error), "accepted or rejected");

    banked_undo(ours, import);
    assert_queue(ours, "");
    send(theirs, ours, true);
    banked_edit(theirs, 1, "text=later");
    send(theirs, ours, true);
    assert_queue(ours, "4");
    card_free(&rival);
    banked_free(ours);
    banked_free(theirs);
}

TEST(a_settled_rival_stays_settled_in_both_banks)
{
    for (int accept = 0; accept < 2; accept++) {
        Bank *ours = banked_new(), *theirs = banked_new();
        diverge(ours, theirs, "status=deleted");
        send(theirs, ours, true);
        send(ours, theirs, true);
        banked_undo(ours, banked_settle(ours, 2, !accept));
        assert_queue(ours, "2");
        banked_settle(ours, 2, accept);
        assert_selects(ours, "ours", accept ? "" : "1");
        assert_int_equal(send(theirs, ours, true), 0);
        assert_queue(ours, "");

        Card settled = banked_get(ours, 1), old = banked_get(theirs, 1);
        assert_int_equal(settled.history.at[2].id, old.history.at[1].id);
        assert_contains(settled.history.at[5].what, accept ? "took" : "turned down");
        banked_put(theirs, &settled, NULL);
        assert_queue(theirs, "");
        card_free(&settled);
        card_free(&old);
        banked_free(ours);
        banked_free(theirs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_queue_starts_with_the_group_seen_most),
        cmocka_unit_test(a_rejected_candidate_does_not_come_back),
        cmocka_unit_test(a_conflict_needs_the_same_claim_in_scopes_that_meet),
        cmocka_unit_test(a_conflict_follows_its_cards),
        cmocka_unit_test(one_decision_rests_all_of_a_cards_conflicts_so_far),
        cmocka_unit_test(a_batch_too_large_for_likeness_still_notices_the_same_words),
        cmocka_unit_test(misfires_rest_until_they_double),
        cmocka_unit_test(a_rival_is_only_in_the_queue),
        cmocka_unit_test(a_settled_rival_stays_settled_in_both_banks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
