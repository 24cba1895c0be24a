/* Which actions an expansion takes: rStar's rules of order, with retrieval and streaming added. */
#pragma once

#include "search/core/state.h"

bool action_is_on(const Options *options, Action action);
bool actions_need_names(const Options *options); /* not step alone, or stream alone */

/* The option of that name, which holds only where solutions are streamed. */
int64_t actions_openings(const Options *options);

/* How many times an expansion of `parent` takes an action: 0 if it is off or not legal there. */
int64_t action_count(const State *state, NodeId parent, Action action);

/* Whether one reply gives many steps. */
static inline bool action_runs_on(Action action)
{
    return action == ACTION_FINISH || action == ACTION_STREAM;
}

/* The step at which the call that made a node began. */
NodeId action_origin(const Tree *tree, NodeId id);
