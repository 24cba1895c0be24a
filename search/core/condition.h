/* Conditions on a node, for `break` and `filter`:
 *
 *   prm < 0.3 and depth > 2        text ~ REGEX        not (answer or pruned)        fallacy F3
 *
 * A comparison with an unknown number is false. */
#pragma once

#include "search/core/state.h"

typedef struct Condition Condition;

/* The words that a condition may use; NULL after the last. */
extern const char *const condition_words[];

/* Returns NULL with what was expected. */
Condition *condition_parse(const char *text, Error *error);
void condition_free(Condition *condition);

/* `leader` is the node for which that word holds, or NODE_NONE. */
bool condition_holds(Condition *condition, const State *state, NodeId id, NodeId leader);

/* Whether a regular expression has proved too costly. It then matches nothing. */
bool condition_gave_up(const Condition *condition);
