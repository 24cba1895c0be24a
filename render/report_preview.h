/* What an entry would do to a tree, told before it is saved. */
#pragma once

#include "render/page.h"
#include "search/cards/card.h"
#include "search/core/state.h"

/* What saving would do to the step that a new entry is about, and what was said of that step. */
void report_own_step(Page *page, const State *state, const Card *card, NodeId id);

/* The steps that a card matches, those on correct paths first, with a warning if it would harm
 * them. Returns how many of those there are. */
size_t report_preview(Page *page, const State *state, const Card *card, const NodeList *hits);
