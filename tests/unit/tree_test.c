/* The tree's statistics, when nodes close, and what selection makes of them. */
#include "tests/unit/unit.h"

#include "search/core/priority.h"
#include "tests/unit/sample.h"

#include <math.h>

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-9)

enum { A = 1, B, A1, A2, A1X };

static State grown(void)
{
    State state = sample_state("reasoning", "?");
    sample_step(&state, NODE_ROOT, "a");
    sample_step(&state, NODE_ROOT, "b");
    sample_step(&state, A, "a1");
    sample_step(&state, A, "a2");
    sample_step(&state, A1, "a1x");
    sample_visit(&state, A1X, 0.1);
    sample_visit(&state, A1, 0.2);
    sample_visit(&state, A2, 0.4);
    sample_visit(&state, B, 0.8);
    return state;
}

TEST(nested_prunes_withdraw_and_restore_exactly)
{
    static const struct {
        bool prune;
        NodeId id;
        PruneReason by;
        uint32_t root_visits, root_tenths, a_visits, a_tenths;
    } steps[] = {
        {true, A2, PRUNE_SCORER, 4, 15, 3, 7},  {true, A1X, PRUNE_USER, 3, 14, 2, 6},
        {true, A, PRUNE_USER, 1, 8, 2, 6},      {true, A2, PRUNE_USER, 1, 8, 1, 2},
        {false, A1X, PRUNE_USER, 1, 8, 2, 3},   {false, A, PRUNE_USER, 3, 11, 2, 3},
        {false, A2, PRUNE_SCORER, 3, 11, 2, 3}, {false, A2, PRUNE_USER, 4, 15, 3, 7},
    };
    State state = grown(), untouched = grown();
    const Node *root = tree_node(&state.tree, NODE_ROOT), *a = tree_node(&state.tree, A);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        (steps[i].prune ? sample_prune : sample_restore)(&state, steps[i].id, steps[i].by);
        assert_int_equal(root->visits, steps[i].root_visits);
        assert_int_equal(root->rewards, steps[i].root_tenths * SCORE_ONE / 10);
        assert_int_equal(a->visits, steps[i].a_visits);
        assert_int_equal(a->rewards, steps[i].a_tenths * SCORE_ONE / 10);
    }
    assert_same_state(&state, &untouched);
    state_free(&state);
    state_free(&untouched);
}

static bool is_closed(const State *state, NodeId id)
{
    return tree_node(&state->tree, id)->closed;
}

TEST(exhaustion_climbs_and_is_undone_by_new_room)
{
    State state = sample_state("reasoning", "?");
    sample_set(&state, "max-expansions", "1");
    NodeId step = sample_step(&state, NODE_ROOT, "a"), answer = sample_answer(&state, step, "7");
    sample_expand(&state, NODE_ROOT, true);
    sample_expand(&state, step, false);
    assert_false(is_closed(&state, answer) || is_closed(&state, NODE_ROOT));

    sample_reward(&state, answer, 0.5);
    assert_true(is_closed(&state, answer) && is_closed(&state, NODE_ROOT));
    sample_set(&state, "max-expansions", "2");
    assert_false(is_closed(&state, step) || is_closed(&state, NODE_ROOT));
    sample_set(&state, "depth", "1");
    assert_true(is_closed(&state, step) && is_closed(&state, NODE_ROOT));
    state_free(&state);
}

TEST(priority_is_uct_and_open_rollouts_count_as_losses)
{
    State state = grown();
    sample_set(&state, "c", "0.5");
    Priority a = priority_of(&state, A);
    assert_near(a.value, 0.7 / 3);
    assert_near(a.explore, 0.5 * sqrt(log(4) / 3));
    assert_near(a.total, 0.7 / 3 + 0.5 * sqrt(log(4) / 3));
    assert_near(priority_of(&state, B).total, 0.8 + 0.5 * sqrt(log(4)));
    assert_int_equal(priority_best_child(&state, NODE_ROOT), B);

    sample_select(&state, A1X);
    sample_select(&state, A2);
    a = priority_of(&state, A);
    assert_near(a.total, 0.7 / 5 + 0.5 * sqrt(log(6) / 5));
    assert_near(a.total, a.value + a.explore + a.memory + a.pending);
    assert_int_equal(tree_node(&state.tree, A)->visits, 3);
    state_free(&state);
}

TEST(an_unvisited_child_starts_from_its_score_or_goes_first)
{
    State state = grown();
    sample_set(&state, "c", "0");
    NodeId older = sample_step(&state, NODE_ROOT, "c"), newer = sample_step(&state, NODE_ROOT, "d");
    assert_int_equal(priority_best_child(&state, NODE_ROOT), older);
    sample_score(&state, older, 0.9);
    assert_int_equal(priority_best_child(&state, NODE_ROOT), newer);
    sample_score(&state, newer, 0.3);
    sample_score(&state, newer, 1);
    assert_near(priority_of(&state, newer).total, 0.3);
    assert_int_equal(priority_best_child(&state, NODE_ROOT), older);
    sample_prune(&state, older, PRUNE_FALLACY);
    assert_int_equal(priority_best_child(&state, NODE_ROOT), B);
    state_free(&state);
}

TEST(a_node_earns_the_root_of_its_visits_in_expansions)
{
    State state = sample_state("reasoning", "?");
    sample_set(&state, "max-expansions", "4");
    NodeId child = sample_step(&state, NODE_ROOT, "a");
    sample_expand(&state, NODE_ROOT, false);
    for (int visits = 1; visits <= 30; visits++) {
        sample_visit(&state, child, 0.5);
        if (priority_widens(&state, NODE_ROOT))
            sample_expand(&state, NODE_ROOT, false);
        assert_int_equal(tree_node(&state.tree, NODE_ROOT)->expansions,
                         MIN_OF((int)sqrt(visits), 4));
    }
    state_free(&state);
}

TEST(a_second_rollout_waits_for_the_first_expansion)
{
    State state = sample_state("reasoning", "?");
    assert_int_equal(priority_leaf(&state, NODE_ROOT), NODE_ROOT);
    sample_select(&state, NODE_ROOT);
    assert_int_equal(priority_leaf(&state, NODE_ROOT), NODE_NONE);
    state_free(&state);
}

TEST(selection_passes_over_a_subtree_where_it_could_only_wait)
{
    State state = sample_state("reasoning", "?");
    sample_set(&state, "max-expansions", "1");
    NodeId best = sample_step(&state, NODE_ROOT, "a"), other = sample_step(&state, NODE_ROOT, "b");
    NodeId below = sample_step(&state, best, "c");
    sample_expand(&state, NODE_ROOT, false);
    sample_expand(&state, best, false);
    sample_score(&state, best, 1);
    sample_score(&state, other, 0.01);
    assert_int_equal(priority_leaf(&state, NODE_ROOT), below);
    sample_select(&state, below);
    assert_true(priority_of(&state, best).total > priority_of(&state, other).total);
    assert_int_equal(priority_leaf(&state, NODE_ROOT), other);
    sample_select(&state, other);
    assert_int_equal(priority_leaf(&state, NODE_ROOT), NODE_NONE);
    state_free(&state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_prunes_withdraw_and_restore_exactly),
        cmocka_unit_test(exhaustion_climbs_and_is_undone_by_new_room),
        cmocka_unit_test(priority_is_uct_and_open_rollouts_count_as_losses),
        cmocka_unit_test(an_unvisited_child_starts_from_its_score_or_goes_first),
        cmocka_unit_test(a_node_earns_the_root_of_its_visits_in_expansions),
        cmocka_unit_test(a_second_rollout_waits_for_the_first_expansion),
        cmocka_unit_test(selection_passes_over_a_subtree_where_it_could_only_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
