#include "tests/unit/unit.h"

#include "search/core/votes.h"
#include "tests/unit/sample.h"

static NodeId answer_under(State *state, NodeId parent, const char *answer, double score)
{
    NodeId id = sample_answer(state, parent, answer);
    sample_score(state, id, score);
    sample_reward(state, id, score);
    return id;
}

static NodeId trajectory(State *state, const char *answer, double score)
{
    return answer_under(state, sample_step(state, NODE_ROOT, "a step"), answer, score);
}

TEST(samples_vote_by_their_reward_and_visits_do_not)
{
    State state = sample_state("reasoning", "?");
    assert_int_equal(votes_winner(&state), NODE_NONE);
    NodeId weak = trajectory(&state, "8", 0.3), better = trajectory(&state, "8", 0.4);
    NodeId strong = trajectory(&state, "9", 0.9);
    for (int i = 0; i < 5; i++)
        sample_visit(&state, weak, 0.3);
    assert_int_equal(votes_winner(&state), strong);

    sample_apply(&state, (Event){EVENT_REPEAT, .node = weak});
    assert_int_equal(votes_winner(&state), better);
    assert_int_equal(votes_share(&state, weak), SCORE_ONE / 4 * 3);
    state_free(&state);
}

TEST(a_pruned_trajectory_has_no_say)
{
    State state = sample_state("reasoning", "?");
    NodeId strong = trajectory(&state, "9", 0.9), weak = trajectory(&state, "8", 0.3);
    NodeId step = tree_node(&state.tree, strong)->parent;
    for (PruneReason by = PRUNE_USER; by <= PRUNE_FALLACY; by++) {
        sample_prune(&state, step, by);
        assert_int_equal(votes_winner(&state), weak);
        assert_int_equal(votes_share(&state, weak), SCORE_ONE);
        sample_restore(&state, step, by);
        assert_int_equal(votes_winner(&state), strong);
    }
    state_free(&state);
}

TEST(settling_takes_a_lead_in_independent_votes)
{
    State state = sample_state("reasoning", "?");
    sample_set(&state, "settle", "2");
    NodeId first = trajectory(&state, "9", 0.9);
    sample_apply(&state, (Event){EVENT_REPEAT, .node = first});
    answer_under(&state, tree_node(&state.tree, first)->parent, "9", 0.9);
    assert_false(votes_settled(&state));
    trajectory(&state, "9", 0.9);
    assert_true(votes_settled(&state));
    trajectory(&state, "8", 0.3);
    assert_false(votes_settled(&state));
    trajectory(&state, "9", 0.9);
    assert_true(votes_settled(&state));
    sample_set(&state, "settle", "0");
    assert_false(votes_settled(&state));
    state_free(&state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_vote_by_their_reward_and_visits_do_not),
        cmocka_unit_test(a_pruned_trajectory_has_no_say),
        cmocka_unit_test(settling_takes_a_lead_in_independent_votes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
