/* The real engine, with a scripted model. */
#include "tests/unit/unit.h"

#include "search/core/votes.h"
#include "tests/unit/driver.h"
#include "tests/unit/llm_talk.h"
#include "tests/unit/mock_server.h"

#define CHAT "/v1/chat/completions"

static const MockLine models = {"/v1/models", 200, MODEL_LIST("m", "me"), .lasts = true};

static MockLine reply(const char *stream)
{
    return (MockLine){CHAT, 200, stream};
}

static Driver *begin(MockServer *server, const char *branch, const char *parallel)
{
    char *url = string_format("%s/v1", mock_url(server));
    Driver *driver = driver_begin_with_model(url, "How many?",
                                             (Setting[]){{"actions", "step"},
                                                         {"branch", branch},
                                                         {"parallel", parallel},
                                                         {"max-expansions", "1"},
                                                         {"distil", "2"},
                                                         {"retries", "0"},
                                                         {NULL, NULL}});
    free(url);
    return driver;
}

TEST(advice_reaches_the_policy_and_an_unreadable_grade_is_no_zero)
{
    MockServer *server = mock_start((MockLine[]){models,
                                                 reply(STREAM("3 + 4 = 7")),
                                                 reply(STREAM("Hmm")),
                                                 reply(STREAM("The answer is 7.")),
                                                 reply(STREAM("Good")),
                                                 {0}});
    Driver *driver = begin(server, "1", "1");
    driver_do(driver, (Command){COMMAND_INJECT, .text = "mind the units"});
    driver_do(driver, (Command){COMMAND_RUN});
    assert_contains(mock_request(server, CHAT, 0), "mind the units");
    assert_lacks(mock_request(server, CHAT, 1), "mind the units");
    assert_contains(mock_request(server, CHAT, 2), "mind the units");

    const Node *step = tree_node(&driver->state.tree, 1);
    assert_true(step->erred && !step->prunes);
    assert_int_equal(step->score, SCORE_NONE);
    assert_int_equal(step->rewards, score_from_real(0.7));
    driver_end(driver);
    mock_stop(server);
}

TEST(false_arithmetic_is_pruned_with_no_judge_and_distilled)
{
    MockServer *server = mock_start((MockLine[]){models,
                                                 reply(STREAM("48 / 2 = 26")),
                                                 reply(STREAM("3 * 5 = 16")),
                                                 reply(STREAM("48 / 2 = 24")),
                                                 reply(STREAM("Check each sum.")),
                                                 reply(STREAM("Good")),
                                                 reply(STREAM("The answer is 24.")),
                                                 reply(STREAM("The answer is 24.")),
                                                 reply(STREAM("The answer is 24.")),
                                                 reply(STREAM("Good")),
                                                 {0}});
    Driver *driver = begin(server, "3", "1");
    driver_do(driver, (Command){COMMAND_RUN});
    const State *state = &driver->state;
    assert_true(node_pruned_by(tree_node(&state->tree, 1), PRUNE_FALLACY));
    assert_true(node_pruned_by(tree_node(&state->tree, 2), PRUNE_FALLACY));
    assert_false(tree_node(&state->tree, 3)->prunes);
    assert_int_equal(state->ledger.by_role[ROLE_SCORER].calls, 2);
    assert_int_equal(memory_entry(&state->memory, 1)->distilled_into, 3);
    assert_string_equal(memory_entry(&state->memory, 3)->text, "Check each sum.");
    assert_contains(mock_request(server, CHAT, 5), "Check each sum.");
    assert_int_equal(tree_node(&state->tree, votes_winner(state))->samples, 3);
    driver_end(driver);
    mock_stop(server);
}

TEST(a_step_that_is_restored_while_its_sibling_is_judged_gets_its_score)
{
    MockLine slow = {CHAT, 200, SAY("Go"), .stalls = true};
    MockServer *server = mock_start((MockLine[]){models,
                                                 reply(STREAM("The answer is 7.")),
                                                 reply(STREAM("The answer is 8.")),
                                                 slow,
                                                 slow,
                                                 reply(STREAM("Good")),
                                                 {0}});
    Driver *driver = begin(server, "2", "2");
    driver_send(driver, (Command){COMMAND_RUN});
    while (!map_get(&driver->streamed, 3) || !map_get(&driver->streamed, 4))
        driver_receive(driver);
    driver_send(driver, (Command){COMMAND_PRUNE, .node = 1});
    driver_send(driver, (Command){COMMAND_RESTORE, .node = 1});
    driver_do(driver, (Command){COMMAND_PRUNE, .node = 2});
    assert_int_equal(tree_node(&driver->state.tree, 1)->reward, score_from_real(0.7));
    assert_int_equal(votes_winner(&driver->state), 1);
    driver_end(driver);
    mock_stop(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_reaches_the_policy_and_an_unreadable_grade_is_no_zero),
        cmocka_unit_test(false_arithmetic_is_pruned_with_no_judge_and_distilled),
        cmocka_unit_test(a_step_that_is_restored_while_its_sibling_is_judged_gets_its_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
