#include "search/domains/countdown/ordinal.h"

#include <math.h>

double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

double ordinal_sum(const Weights *weights, const Traits *step)
{
    double sum = weights->progress * step->progress;
    for (int i = 0; i < FEATURE_COUNT; i++)
        sum += step->shows[i] ? weights->features[i] : 0;
    return sum;
}

double ordinal_at_least(const Weights *weights, double sum, StepGrade grade)
{
    if (grade == GRADE_BAD || grade == GRADE_BINS)
        return grade == GRADE_BAD;
    return logistic(sum - weights->cuts[grade - 1]);
}

double ordinal_chance(const Weights *weights, double sum, StepGrade grade)
{
    return ordinal_at_least(weights, sum, grade) - ordinal_at_least(weights, sum, grade + 1);
}

double ordinal_value(const Weights *weights, double sum)
{
    double value = 0;
    for (StepGrade grade = GRADE_BAD; grade < GRADE_BINS; grade++)
        value += ordinal_chance(weights, sum, grade) * grade_value(grade);
    return value;
}
