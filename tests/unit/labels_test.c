#include "tests/unit/unit.h"

#include "search/domains/reasoning/reasoning.h"
#include "search/prm/grades.h"
#include "search/train/labels.h"
#include "tests/unit/sample.h"

#include <math.h>

/* The tree that labels.h draws. */
typedef struct {
    State state;
    NodeId a, b, c, under_root, under_a, under_b;
    StepLabel *labels;
} Chain;

static Chain chain_new(void)
{
    Chain chain = {sample_state("reasoning", "?")};
    State *state = &chain.state;
    chain.a = sample_step(state, NODE_ROOT, "a");
    chain.b = sample_step(state, chain.a, "b");
    chain.c = sample_answer(state, chain.b, "7");
    chain.under_root = sample_answer(state, NODE_ROOT, "1");
    chain.under_a = sample_answer(state, chain.a, "2");
    chain.under_b = sample_answer(state, chain.b, "3");
    return chain;
}

static void derive(Chain *chain, const char *gold)
{
    free(chain->labels);
    chain->labels = labels_derive(&chain->state, &reasoning_domain, gold);
}

static void chain_free(Chain *chain)
{
    free(chain->labels);
    state_free(&chain->state);
}

static void expect(const Chain *chain, NodeId id, Side side, double value)
{
    const StepLabel *label = &chain->labels[id];
    bool same = isnan(value) ? isnan(label->value) : fabs(label->value - value) < 1e-9;
    if (label->side != side || !same)
        fail_msg("#%u has side %d and value %g, not %d and %g", id, label->side, label->value, side,
                 value);
}

TEST(a_correct_chain_climbs_evenly_and_wrong_leaves_fall)
{
    Chain chain = chain_new();
    derive(&chain, "7.0");
    expect(&chain, chain.a, SIDE_RIGHT, 1.0 / 3);
    expect(&chain, chain.b, SIDE_RIGHT, 2.0 / 3);
    expect(&chain, chain.c, SIDE_RIGHT, 1);
    expect(&chain, chain.under_root, SIDE_WRONG, 0);
    expect(&chain, chain.under_a, SIDE_WRONG, 1.0 / 9);
    expect(&chain, chain.under_b, SIDE_WRONG, 1.0 / 2);
    chain_free(&chain);
}

TEST(a_wrong_branch_keeps_falling_and_an_unfinished_one_gets_nothing)
{
    Chain chain = chain_new();
    NodeId astray = sample_step(&chain.state, chain.b, "astray");
    NodeId lost = sample_answer(&chain.state, astray, "4");
    NodeId unfinished = sample_step(&chain.state, astray, "and then");
    derive(&chain, "7");
    expect(&chain, astray, SIDE_WRONG, 1.0 / 2);
    expect(&chain, lost, SIDE_WRONG, 1.0 / 4);
    expect(&chain, unfinished, SIDE_UNKNOWN, NAN);
    chain_free(&chain);
}

TEST(the_nearest_correct_leaf_sets_the_pace)
{
    Chain chain = chain_new();
    NodeId shortcut = sample_answer(&chain.state, chain.a, "7");
    derive(&chain, "7");
    expect(&chain, chain.a, SIDE_RIGHT, 1.0 / 2);
    expect(&chain, shortcut, SIDE_RIGHT, 1);
    expect(&chain, chain.b, SIDE_RIGHT, 3.0 / 4);
    chain_free(&chain);
}

TEST(a_tree_with_no_correct_leaf_gives_nothing)
{
    Chain chain = chain_new();
    for (int known = 0; known < 2; known++) {
        derive(&chain, known ? "99" : NULL);
        for (NodeId id = 1; id < chain.state.tree.nodes.count; id++)
            expect(&chain, id, SIDE_UNKNOWN, NAN);
    }
    chain_free(&chain);
}

TEST(a_step_called_wrong_takes_its_answer_with_it)
{
    Chain chain = chain_new();
    NodeId other = sample_answer(&chain.state, NODE_ROOT, "7");
    sample_apply(&chain.state, (Event){EVENT_SCORE, .node = chain.b, .name = USER_SCORER,
                                       .value = score_from_real(0.1)});
    derive(&chain, "7");
    expect(&chain, other, SIDE_RIGHT, 1);
    expect(&chain, chain.b, SIDE_WRONG, 0);
    expect(&chain, chain.c, SIDE_UNKNOWN, NAN);
    expect(&chain, chain.a, SIDE_WRONG, 0);
    chain_free(&chain);
}

TEST(pairs_are_siblings_and_the_papers_rule_finds_fewer)
{
    Chain chain = chain_new();
    PairList pairs = {0};
    derive(&chain, "7");
    labels_pair(&chain.state.tree, chain.labels, PAIRING_SIDES, &pairs);
    StepPair wanted[] = {
        {chain.a, chain.under_root}, {chain.b, chain.under_a}, {chain.c, chain.under_b}};
    assert_int_equal(pairs.count, COUNT_OF(wanted));
    assert_memory_equal(pairs.at, wanted, sizeof wanted);

    pairs.count = 0;
    labels_pair(&chain.state.tree, chain.labels, PAIRING_PAPER, &pairs);
    assert_int_equal(pairs.count, 0);
    NodeId at_once = sample_answer(&chain.state, NODE_ROOT, "7");
    derive(&chain, "7");
    labels_pair(&chain.state.tree, chain.labels, PAIRING_PAPER, &pairs);
    assert_int_equal(pairs.count, 1);
    assert_memory_equal(pairs.at, (&(StepPair){at_once, chain.under_root}), sizeof *pairs.at);
    VEC_FREE(&pairs);
    chain_free(&chain);
}

TEST(each_step_of_five_reaches_its_own_bin)
{
    double value = 0;
    assert_int_equal(grade_for(value), GRADE_BAD);
    for (int step = 1; step <= 5; step++) {
        value += (1 - value) / (6 - step);
        assert_int_equal(grade_for(value), MIN_OF(step, GRADE_PERFECT));
    }
    assert_float_equal(grade_score(0.3, 0.1), 0.9, 1e-6);
    assert_float_equal(grade_score(0.1, 0.9), 0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_correct_chain_climbs_evenly_and_wrong_leaves_fall),
        cmocka_unit_test(a_wrong_branch_keeps_falling_and_an_unfinished_one_gets_nothing),
        cmocka_unit_test(the_nearest_correct_leaf_sets_the_pace),
        cmocka_unit_test(a_tree_with_no_correct_leaf_gives_nothing),
        cmocka_unit_test(a_step_called_wrong_takes_its_answer_with_it),
        cmocka_unit_test(pairs_are_siblings_and_the_papers_rule_finds_fewer),
        cmocka_unit_test(each_step_of_five_reaches_its_own_bin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
