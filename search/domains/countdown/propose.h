/* Countdown's built-in proposer: a few moves at random, with both memories in view. */
#pragma once

#include "search/core/domain.h"

bool countdown_propose(const State *state, NodeId parent, Random *random, StepList *steps);
