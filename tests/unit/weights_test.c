/* Training Countdown's scorer. */
#include "search/domains/countdown/weights.h"
#include "search/train/countdown/stages.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { HELPFUL, HARMFUL, ABSENT };

static GradedStep step_with(int feature, double progress, StepGrade grade)
{
    GradedStep step = {{.progress = progress}, grade};
    step.traits.shows[feature] = true;
    return step;
}

/* One feature marks the right step in three pairs of four, and the grades climb with progress. */
static DrillList made_up(void)
{
    DrillList drills = {0};
    for (int i = 0; i < 12; i++) {
        int later = i % 3;
        bool misleads = i % 4 == 0;
        GradedStep right = step_with(misleads ? HARMFUL : HELPFUL, later / 4.0, GRADE_FAIR + later);
        GradedStep wrong = step_with(misleads ? HELPFUL : HARMFUL, later / 4.0, later / 2);
        VEC_PUSH(&drills, (Drill){right, wrong, wrong});
    }
    return drills;
}

static double gap_of(const Weights *weights)
{
    return weights->features[HELPFUL] - weights->features[HARMFUL];
}

TEST(dpo_learns_the_odds_of_a_preference_and_nothing_else)
{
    DrillList drills = made_up();
    Weights untrained = stages_untrained(), weights = untrained;
    assert_true(stages_measure(&weights, &drills).pairs == 0.5);
    stages_prefer(&weights, &drills);
    assert_true(stages_measure(&weights, &drills).pairs == 0.75);
    assert_true(fabs(gap_of(&weights) - log(3)) < 0.011);
    assert_true(weights.features[ABSENT] == 0 && weights.progress == 0);
    assert_memory_equal(weights.cuts, untrained.cuts, sizeof weights.cuts);
    VEC_FREE(&drills);
}

TEST(dpo_measures_from_its_reference)
{
    DrillList drills = made_up();
    Weights weights = stages_untrained();
    weights.features[HELPFUL] = 2;
    stages_prefer(&weights, &drills);
    assert_true(fabs(gap_of(&weights) - 2 - log(3)) < 0.011);
    VEC_FREE(&drills);
}

TEST(cross_entropy_learns_the_share_of_each_grade)
{
    static const StepGrade grades[] = {0, 0, 0, 0, 1, 2, 2, 3, 3, 4};
    static const double shares[GRADE_BINS] = {0.4, 0.1, 0.2, 0.2, 0.1};
    DrillList drills = {0};
    for (size_t i = 0; i < COUNT_OF(grades); i += 2)
        VEC_PUSH(&drills, (Drill){.chosen.grade = grades[i], .stray.grade = grades[i + 1]});
    Weights weights = stages_untrained();
    stages_classify(&weights, &drills);
    for (StepGrade grade = GRADE_BAD; grade < GRADE_BINS; grade++)
        assert_true(fabs(ordinal_chance(&weights, 0, grade) - shares[grade]) < 0.005);
    assert_true(fabs(ordinal_value(&weights, 0) - 0.4) < 0.005);
    VEC_FREE(&drills);
}

TEST(cross_entropy_goes_on_from_the_weights_that_it_is_given)
{
    DrillList drills = made_up();
    Weights weights = stages_untrained();
    weights.features[ABSENT] = 0.5;
    stages_classify(&weights, &drills);
    assert_true(gap_of(&weights) > 0.5 && weights.progress > 1);
    assert_true(weights.features[ABSENT] == 0.5);
    VEC_FREE(&drills);
}

TEST(the_cuts_keep_their_order_when_a_grade_has_no_drills)
{
    DrillList drills = {0};
    VEC_PUSH(&drills, (Drill){.chosen.grade = GRADE_GOOD, .stray.grade = GRADE_BAD});
    Weights weights = stages_untrained();
    stages_classify(&weights, &drills);
    for (int i = 1; i < CUT_COUNT; i++)
        assert_true(weights.cuts[i] > weights.cuts[i - 1]);
    VEC_FREE(&drills);
}

TEST(a_seed_fixes_the_drills_and_right_steps_have_the_higher_grades)
{
    DrillList first = {0}, again = {0};
    Error error;
    assert_true(drills_grow(&first, 7, 6, &error) && drills_grow(&again, 7, 6, &error));
    assert_true(first.count > 0 && first.count == again.count);
    for (size_t i = 0; i < first.count; i++) {
        const Drill *drill = &first.at[i];
        assert_memory_equal(drill->stray.traits.shows, again.at[i].stray.traits.shows,
                            sizeof drill->stray.traits.shows);
        assert_true(drill->chosen.grade > MAX_OF(drill->rejected.grade, drill->stray.grade));
        assert_true(drill->chosen.traits.progress == drill->stray.traits.progress);
    }
    VEC_FREE(&first);
    VEC_FREE(&again);
}

TEST(the_committed_weights_are_the_trainers_and_each_stage_helps_on_new_puzzles)
{
#ifdef __SANITIZE_THREAD__
    skip(); /* it would take 20 seconds, and the test above has the same threads */
#endif
    Schooling got;
    Error error;
    assert_true(stages_run(&got, 40, &error));
    Text trained = {0}, committed = {0};
    stages_add_header(&trained, &got.weights);
    stages_add_header(&committed, &trained_weights);
    if (!string_equal(trained.data, committed.data))
        fail_msg("weights.h is out of date; `make weights` would write:\n%s", trained.data);
    text_free(&trained);
    text_free(&committed);

    assert_true(got.untrained.pairs == 0.5 && got.preferred.pairs > 0.7);
    assert_true(got.classified.grades > 0.6 && got.preferred.grades < 0.3);
    assert_true(got.classified.pairs > 0.7 && got.classified.pairs < 0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dpo_learns_the_odds_of_a_preference_and_nothing_else),
        cmocka_unit_test(dpo_measures_from_its_reference),
        cmocka_unit_test(cross_entropy_learns_the_share_of_each_grade),
        cmocka_unit_test(cross_entropy_goes_on_from_the_weights_that_it_is_given),
        cmocka_unit_test(the_cuts_keep_their_order_when_a_grade_has_no_drills),
        cmocka_unit_test(a_seed_fixes_the_drills_and_right_steps_have_the_higher_grades),
        cmocka_unit_test(
            the_committed_weights_are_the_trainers_and_each_stage_helps_on_new_puzzles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
