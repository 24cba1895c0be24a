/* Events in plain words. */
#pragma once

#include "render/page.h"
#include "search/core/state.h"

/* Whether an event is worth a line of its own. */
bool story_tells(const Event *event);

/* Adds a sentence about an event that `state` has applied, with no line end. */
void story_tell(Page *page, const State *state, const Event *event);
