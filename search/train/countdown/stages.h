/* Trains Countdown's scorer by the two stages of PRISM-MCTS. Nothing in it is left to chance, and
 * each stage rounds the weights to hundredths, so that every build arrives at the same ones. */
#pragma once

#include "search/base/text.h"
#include "search/train/countdown/drills.h"

/* No feature counts, so every step is as likely as its siblings: the proposer's own policy. */
Weights stages_untrained(void);

/* Step-level DPO. The policy takes a step with odds of e to its sum, and the reference is that
 * policy as it was on entry. */
void stages_prefer(Weights *weights, const DrillList *drills);

/* Five-class cross-entropy on the chosen steps and the strays: as many right as wrong. */
void stages_classify(Weights *weights, const DrillList *drills);

typedef struct {
    double pairs; /* the share whose chosen step has the greater sum; a tie counts a half */
    double
        grades; /* the share of chosen steps and strays whose likeliest grade is the labelled one */
} Accuracy;

Accuracy stages_measure(const Weights *weights, const DrillList *drills);

typedef struct {
    Weights weights;
    size_t pairs, held_out_pairs;
    Accuracy untrained, preferred, classified; /* on puzzles that were held out */
} Schooling;

/* Grows the trees and runs both stages. The held-out puzzles only serve the accuracies. */
bool stages_run(Schooling *schooling, unsigned held_out_puzzles, Error *error);

/* Adds the text of search/domains/countdown/weights.h. */
void stages_add_header(Text *text, const Weights *weights);
