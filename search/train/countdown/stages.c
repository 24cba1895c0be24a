#include "search/train/countdown/stages.h"

#include "search/domains/countdown/features.h"

#include <math.h>

enum { TRAINING_SEED = 1, HELD_OUT_SEED = 2, PUZZLES = 300, EPOCHS = 400 };

#define BETA 1.0 /* DPO's: more keeps the policy nearer to the reference */
#define RATE 0.5
#define MOMENTUM 0.9

/* The slope is steep where two cuts come close, and would fling them apart. */
#define TOP_SPEED 0.05

/* So that a grade with no drills still lies between its neighbours. */
#define LEAST_GAP 0.1

/* Adds the slope of one drill's log-likelihood in each weight. */
typedef void Objective(const Weights *weights, const Weights *reference, const Drill *drill,
                       Weights *slope);

Weights stages_untrained(void)
{
    /* The cuts at which the five grades are about as likely as each other. */
    return (Weights){.cuts = {-1.4, -0.4, 0.4, 1.4}};
}

/* Passes a slope in a step's sum on to the weights that make it up. */
static void share_out(Weights *slope, const Traits *step, double amount)
{
    slope->progress += amount * step->progress;
    for (int i = 0; i < FEATURE_COUNT; i++)
        slope->features[i] += step->shows[i] ? amount : 0;
}

/* The log of the ratio of two siblings' chances, in which the normaliser cancels. */
static double lead(const Weights *weights, const Drill *drill)
{
    return ordinal_sum(weights, &drill->chosen.traits) -
           ordinal_sum(weights, &drill->rejected.traits);
}

static void preference(const Weights *weights, const Weights *reference, const Drill *drill,
                       Weights *slope)
{
    double pull = BETA * logistic(-BETA * (lead(weights, drill) - lead(reference, drill)));
    share_out(slope, &drill->chosen.traits, pull);
    share_out(slope, &drill->rejected.traits, -pull);
}

static void add_grade_slope(const Weights *weights, const GradedStep *step, Weights *slope)
{
    double sum = ordinal_sum(weights, &step->traits);
    double from = ordinal_at_least(weights, sum, step->grade);
    double past = ordinal_at_least(weights, sum, step->grade + 1);
    share_out(slope, &step->traits, 1 - from - past);
    if (step->grade > GRADE_BAD)
        slope->cuts[step->grade - 1] -= from * (1 - from) / (from - past);
    if (step->grade < GRADE_PERFECT)
        slope->cuts[step->grade] += past * (1 - past) / (from - past);
}

static void classification(const Weights *weights, const Weights *reference, const Drill *drill,
                           Weights *slope)
{
    add_grade_slope(weights, &drill->chosen, slope);
    add_grade_slope(weights, &drill->stray, slope);
}

static void move(double *weights, double *speeds, const double *slopes, int count, double rate)
{
    for (int i = 0; i < count; i++) {
        speeds[i] = fmax(-TOP_SPEED, fmin(MOMENTUM * speeds[i] + rate * slopes[i], TOP_SPEED));
        weights[i] += speeds[i];
    }
}

/* Adding zero turns -0 into 0. */
static void round_off(double *weights, int count)
{
    for (int i = 0; i < count; i++)
        weights[i] = round(100 * weights[i]) / 100 + 0.0;
}

/* Gradient ascent with momentum, on all the drills at once. */
static void climb(Weights *weights, Objective *objective, const DrillList *drills)
{
    const Weights reference = *weights;
    Weights speed = {0};
    for (int epoch = 0; drills->count && epoch < EPOCHS; epoch++) {
        Weights slope = {0};
        VEC_EACH(drill, drills)
            objective(weights, &reference, drill, &slope);
        double rate = RATE / (double)drills->count;
        move(weights->features, speed.features, slope.features, FEATURE_COUNT, rate);
        move(&weights->progress, &speed.progress, &slope.progress, 1, rate);
        move(weights->cuts, speed.cuts, slope.cuts, CUT_COUNT, rate);
        for (int i = 1; i < CUT_COUNT; i++)
            weights->cuts[i] = fmax(weights->cuts[i], weights->cuts[i - 1] + LEAST_GAP);
    }
    round_off(weights->features, FEATURE_COUNT);
    round_off(&weights->progress, 1);
    round_off(weights->cuts, CUT_COUNT);
}

void stages_prefer(Weights *weights, const DrillList *drills)
{
    climb(weights, preference, drills);
}

void stages_classify(Weights *weights, const DrillList *drills)
{
    climb(weights, classification, drills);
}

static bool is_graded_right(const Weights *weights, const GradedStep *step)
{
    double sum = ordinal_sum(weights, &step->traits);
    StepGrade likeliest = GRADE_BAD;
    for (StepGrade grade = GRADE_POOR; grade < GRADE_BINS; grade++)
        if (ordinal_chance(weights, sum, grade) > ordinal_chance(weights, sum, likeliest))
            likeliest = grade;
    return likeliest == step->grade;
}

Accuracy stages_measure(const Weights *weights, const DrillList *drills)
{
    double pairs = 0, grades = 0, count = fmax((double)drills->count, 1);
    VEC_EACH(drill, drills) {
        long hundredths = lround(100 * lead(weights, drill));
        pairs += hundredths ? hundredths > 0 : 0.5;
        grades +=
            is_graded_right(weights, &drill->chosen) + is_graded_right(weights, &drill->stray);
    }
    return (Accuracy){pairs / count, grades / (2 * count)};
}

bool stages_run(Schooling *schooling, unsigned held_out_puzzles, Error *error)
{
    DrillList training = {0}, held_out = {0};
    bool ok = drills_grow(&training, TRAINING_SEED, PUZZLES, error) &&
              drills_grow(&held_out, HELD_OUT_SEED, held_out_puzzles, error);
    if (ok) {
        *schooling = (Schooling){stages_untrained(), training.count, held_out.count};
        Weights *weights = &schooling->weights;
        schooling->untrained = stages_measure(weights, &held_out);
        stages_prefer(weights, &training);
        schooling->preferred = stages_measure(weights, &held_out);
        stages_classify(weights, &training);
        schooling->classified = stages_measure(weights, &held_out);
    }
    VEC_FREE(&training);
    VEC_FREE(&held_out);
    return ok;
}

void stages_add_header(Text *text, const Weights *weights)
{
    text_add(text, "/* The weights of Countdown's scorer. `make weights` writes this file. */\n"
                   "#pragma once\n\n"
                   "#include \"search/domains/countdown/ordinal.h\"\n\n"
                   "/* clang-format off */\n"
                   "static const Weights trained_weights = {\n"
                   "    .features = {\n");
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        text_addf(text, "        %5.2f, /* %s */\n", weights->features[i], features_name(i + 1));
    text_addf(text, "    },\n    .progress = %.2f,\n    .cuts = {", weights->progress);
    for (int i = 0; i < CUT_COUNT; i++)
        text_addf(text, "%s%.2f", i ? ", " : "", weights->cuts[i]);
    text_add(text, "},\n};\n/* clang-format on */\n");
}
