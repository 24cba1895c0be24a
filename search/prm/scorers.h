/* The scorers that suit any domain. */
#pragma once

#include "search/core/scorer.h"

/* Checks stated arithmetic exactly. A false equation scores 0; otherwise it has no opinion. */
extern const Scorer arith_scorer;

/* A chat model grades the step, from Perfect (0.9) to Bad (0.1), and gives a reason. */
extern const Scorer judge_scorer;
