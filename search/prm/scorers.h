/* The scorers that suit any domain. */
#pragma once

#include "search/core/scorer.h"

/* Checks stated arithmetic exactly. A false equation scores 0; otherwise it has no opinion. */
extern const Scorer arith_scorer;

/* A chat model grades the step, from Perfect (0.9) to Bad (0.1), and gives a reason. */
extern const Scorer judge_scorer;

/* Makes a request fit for a reply that the judge is to read. */
void judge_limit(const State *state, struct ChatRequest *request);

/* A model from `prism train prm` grades the progress so far, and a step earns the change. */
extern const Scorer classes_scorer;

/* Published process reward models: Qwen2.5-Math-PRM on vLLM, and RLHFlow's chat models. */
extern const Scorer pooling_scorer, plusminus_scorer;

/* Self-consistency: the share of completions from the step that reach the leading answer. */
extern const Scorer vote_scorer;

/* One argument for the step, one against, and a judge who reads them in both orders. */
extern const Scorer debate_scorer;
