/* Between a search's entries and cards. */
#pragma once

#include "search/cards/card.h"
#include "search/core/state.h"

/* An entry as a card, with its step quoted, and its id for a number. `session` is the search's
 * file, or NULL. */
Card card_from_entry(const State *state, const Entry *entry, const char *session);

/* A fallacy of the user's that prunes one step after the same steps. Its lesson is the reason that
 * a labeller or a scorer gave against the step; if they had none, or only praise, the step itself.
 */
Card card_from_step(const State *state, NodeId id, const char *session);

/* Completes the card of an entry, at the cost of a look at every node: quotes more of the steps
 * that taught it, adds the first of those that it matched, and counts the wrong and the right. */
void card_trace(Card *card, const State *state, EntryId id, const char *session,
                QuoteList *touches);

/* Points a card's matcher at a step, so that it matches that one. Not for MATCHER_PATTERN. */
void card_aim(Card *card, Matcher matcher, const State *state, NodeId id);
