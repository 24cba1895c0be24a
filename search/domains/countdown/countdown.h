/* Countdown, of which the Game of 24 is the four-number case. It is here to be watched, so its
 * proposer and its scorer are fallible on purpose, and neither calls a solver. */
#pragma once

#include "search/core/scorer.h"

extern const Domain countdown_domain;       /* steps are sampled, with no model */
extern const Domain countdown_model_domain; /* a model plays, under the same exact checker */
extern const Scorer features_scorer;
