/* The five grades of PRISM-MCTS, which split the values from 0 to 1 into equal bins. */
#pragma once

/* So that three fifths, summed in floating point, still reach 0.6. */
#define VALUE_SLACK 1e-9

typedef enum { GRADE_BAD, GRADE_POOR, GRADE_FAIR, GRADE_GOOD, GRADE_PERFECT, GRADE_BINS } StepGrade;

extern const char *const grade_names[GRADE_BINS];

StepGrade grade_for(double value);   /* a value on a border takes the higher */
double grade_value(StepGrade grade); /* the middle of its bin */

/* A value measures progress, so a right first step is low. A step's score is the change. */
double grade_score(double value, double parent_value);
