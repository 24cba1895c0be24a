/* What is reached by a short cut must be what the long way gives. */
#include "tests/unit/unit.h"

#include "search/base/random.h"
#include "search/core/votes.h"
#include "tests/unit/driver.h"
#include "tests/unit/sample.h"

#include <math.h>

static const Setting endless[] = {{"settle", "0"}, {"memory-size", "6"}, {NULL, NULL}};

static void record_all(History *history, State *live, const Event *events, size_t count)
{
    Error error;
    *live = state_new();
    for (size_t i = 0; i < count; i++) {
        if (!state_check(live, &events[i], &error))
            fail_msg("event %zu was refused: %s", i, error.message);
        history_record(history, live, &events[i]);
    }
}

static void assert_replayed(const State *state, const Event *events, size_t count)
{
    State replayed = state_new();
    for (size_t i = 0; i < count; i++)
        state_apply(&replayed, &events[i]);
    assert_same_state(state, &replayed);
    assert_int_equal(votes_winner(state), votes_winner(&replayed));
    assert_int_equal(state->tree.deepest, replayed.tree.deepest);
    assert_int_equal(state->tree.scored, replayed.tree.scored);
    state_free(&replayed);
}

/* Each of these overwrites something that an ordinary search never does. */
static const Event rarities[] = {
    {EVENT_START, .name = "reasoning", .text = "?"},
    {EVENT_NODE, .node = 1, .text = "a", .made = {0, AUTHOR_IMPORT, 1}},
    {EVENT_NODE, .node = 2, .text = "b", .made = {1, AUTHOR_IMPORT, 2}},
    {EVENT_GIVEN, .node = 1, .given = {3, NAN, 0.5}},
    {EVENT_ENTRY, .entry = 1, .text = "one", .learnt = {.matcher = MATCHER_STEP, .key = 7}},
    {EVENT_MATCH, .entry = 1, .node = 1, .value = 5},
    {EVENT_ENTRY, .entry = 2, .text = "two", .learnt = {.matcher = MATCHER_STEP, .key = 7}},
    {EVENT_MATCH, .entry = 2, .node = 1, .value = 6},
    {EVENT_SCORE, .node = 1, .name = "judge", .value = 800000},
    {EVENT_SELECT, .rollout = 1, .node = 2, .agent = 1},
    {EVENT_CALL, .call = 1, .node = 2, .rollout = 1, .name = "model"},
    {EVENT_CUE, .call = 1, .entry = 2},
    {EVENT_REPLY, .call = 1, .paper = {.offset = 99, .tokens = {1, 2, 3}, .ms = 4}},
    {EVENT_BACKUP, .rollout = 1, .node = 2, .value = 700000},
    {EVENT_UNMATCH, .entry = 2, .node = 1},
    {EVENT_UNMATCH, .entry = 1, .node = 1},
    {EVENT_GIVEN, .node = 1, .text = "c", .given = {4, 0.25, NAN}},
    {EVENT_GIVEN, .node = 1, .given = {5, NAN, NAN}},
    {EVENT_SET, .name = "depth", .text = "1"},
    {EVENT_ANSWER, .node = 2, .made.answer = "4"},
    {EVENT_LABEL, .node = 2, .label = LABEL_WRONG, .reason = "no"},
    {EVENT_WEIGHT, .name = "odd", .weight = {1, 0.5}},
    {EVENT_WEIGHT, .name = "odd", .weight = {1, -0.5}},
    {EVENT_BREAK, .number = 1, .text = "answer"},
    {EVENT_COMMIT, .node = 1, .reason = "agreed"},
    {EVENT_WORLD, .node = 1, .text = "changed"},
    {EVENT_UNBREAK, .number = 1},
    {EVENT_FORGET, .entry = 1, .reason = "full"},
};

TEST(every_moment_is_reached_from_every_other)
{
    size_t count = COUNT_OF(rarities);
    for (size_t spacing = 1; spacing <= 7; spacing += 3) {
        History history = {.checkpoints.spacing = spacing};
        State live;
        record_all(&history, &live, rarities, count);
        State past = state_copy(&live);
        for (size_t at = count, from = 0; from <= count; from++) {
            for (size_t to = 0; to <= count; at = to++) {
                history_seek(&history, &past, at, from);
                history_seek(&history, &past, from, to);
                assert_replayed(&past, rarities, to);
            }
        }
        assert_replayed(&live, rarities, count);
        state_free(&past);
        state_free(&live);
        history_free(&history);
    }
}

TEST(among_many_answers_a_new_leader_is_marked_at_most_a_little_late)
{
    enum { FIRST = 1000, OVERTAKEN = 2 * FIRST + 1 };
    History history = {0};
    State state = state_new();
    history_record(&history, &state, &rarities[0]);
    for (NodeId id = 1; id <= 3 * FIRST; id++) {
        NodeId class = id <= FIRST ? 1 : FIRST + 1;
        history_record(&history, &state,
                       &(Event){EVENT_NODE, .node = id, .text = "so",
                                .made = {.author = AUTHOR_IMPORT,
                                         .key = id,
                                         .end = END_ANSWER,
                                         .answer = class == 1 ? "4" : "5",
                                         .class = class == id ? 0 : class}});
    }
    assert_int_equal(history.marks.at[history.marks.count - 1].so_far[MARK_LEADER], 2);
    VEC_EACH(mark, &history.marks)
        if (mark->type == MARK_LEADER && mark->node > 1)
            assert_in_range(mark->position - 1, OVERTAKEN, OVERTAKEN + 8);
    state_free(&state);
    history_free(&history);
}

TEST(a_long_search_rewinds_while_it_grows)
{
    Driver *driver = driver_begin("1 2 3 4 5 6 = 24", endless);
    driver_do(driver, (Command){COMMAND_RUN, .count = 300});
    History history = {0};
    State live = state_new(), past = state_new();
    Random random = {.seed = 1};
    size_t at = 0;
    VEC_EACH(event, &driver->events) {
        history_record(&history, &live, event);
        if (history.events.count % 1500)
            continue;
        size_t to = random_below(&random, (uint32_t)history.events.count);
        history_seek(&history, &past, at, history.events.count);
        history_seek(&history, &past, history.events.count, at = to);
        assert_replayed(&past, driver->events.at, to);
    }
    assert_true(history.checkpoints.list.count > 2);
    assert_true(history.events.used * sizeof(uint32_t) < history.events.count * sizeof(Event) / 4);

    for (int i = 0; i < 200; i++) {
        size_t from = random_below(&random, (uint32_t)history.events.count);
        size_t to = from + random_below(&random, 400);
        unsigned types = 0;
        VEC_EACH(mark, &history.marks)
            types |= (unsigned)(mark->position > from && mark->position <= to) << mark->type;
        assert_int_equal(history_marks_within(&history, from, to), types);
    }
    assert_true(history.marks.count > 10);
    state_free(&past);
    state_free(&live);
    history_free(&history);
    driver_end(driver);
}

/* A copy has counted nothing yet. */
static void assert_counted_rightly(const State *state)
{
    State copy = state_copy(state);
    const Tally *kept = votes_tally(state), *fresh = votes_tally(&copy);
    assert_int_equal(kept->votes, fresh->votes);
    assert_int_equal(kept->weight, fresh->weight);
    assert_int_equal(kept->candidates.count, fresh->candidates.count);
    for (size_t i = 0; i < kept->candidates.count; i++) {
        const Candidate *a = &kept->candidates.at[i], *b = &fresh->candidates.at[i];
        assert_true(a->class == b->class && a->best == b->best && a->votes == b->votes &&
                    a->independent == b->independent && a->weight == b->weight &&
                    a->merit == b->merit);
    }
    state_free(&copy);
}

static void change_at_random(State *state, Random *random)
{
    static const char *const answers[] = {"1", "2", "3", "4", "5", "6"};
    static const Setting settings[] = {{"choose", "best"},    {"choose", "votes"},
                                       {"choose", "votes"},   {"actions", "step"},
                                       {"actions", "stream"}, {"actions", "step"}};
    NodeId id = random_below(random, (uint32_t)state->tree.nodes.count);
    const Node *node = tree_node(&state->tree, id);
    uint32_t choice = random_below(random, 12), which = random_below(random, COUNT_OF(answers));
    if (choice < 2 && !node->answer)
        sample_step(state, id, "a step");
    else if (choice < 7 && !node->answer)
        sample_answer(state, id, answers[which]);
    else if (choice < 7 && node->reward == SCORE_NONE)
        sample_reward(state, id, 0.5);
    else if (choice == 7)
        sample_set(state, settings[which].name, settings[which].value);
    else if (choice == 8)
        sample_apply(state, (Event){which ? EVENT_REPEAT : EVENT_FOCUS, .node = id});
    else if (choice == 9 && id)
        (node->prunes ? sample_restore : sample_prune)(state, id, PRUNE_USER);
    else if (id)
        sample_score(state, id, random_unit(random));
}

TEST(a_count_that_is_kept_up_equals_a_recount)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        State state = sample_state("reasoning", "?");
        Random random = {.seed = seed};
        sample_set(&state, "actions", "step");
        for (int turn = 0; turn < 80; turn++) {
            change_at_random(&state, &random);
            if (random_below(&random, 4))
                assert_counted_rightly(&state);
        }
        state_free(&state);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_moment_is_reached_from_every_other),
        cmocka_unit_test(among_many_answers_a_new_leader_is_marked_at_most_a_little_late),
        cmocka_unit_test(a_long_search_rewinds_while_it_grows),
        cmocka_unit_test(a_count_that_is_kept_up_equals_a_recount),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
