#include "search/prm/grades.h"

#include <math.h>

const char *const grade_names[] = {"Bad", "Poor", "Fair", "Good", "Perfect"};

StepGrade grade_for(double value)
{
    return (StepGrade)fmin(floor(value * GRADE_BINS + VALUE_SLACK), GRADE_PERFECT);
}

double grade_value(StepGrade grade)
{
    return ((int)grade + 0.5) / GRADE_BINS;
}

double grade_score(double value, double parent_value)
{
    return fmax(0, fmin(1, 0.5 + 2 * (value - parent_value)));
}
