/* Beam search, as in Tree of Thoughts: each step is expanded once, depth by depth. */
#pragma once

#include "search/core/state.h"

/* The step to expand next: the best-scored of the shallowest. NODE_NONE if there is none, or if the
 * depth above is still being expanded. A rollout at `discount` is left out of account. */
NodeId beam_next(const State *state, NodeId discount);

/* The worst step of that depth, if the beam has no room for it; or NODE_NONE. */
NodeId beam_surplus(const State *state);
