/* Signs that a step may be wrong. */
#pragma once

#include "search/core/state.h"

/* Whether a step deserves a second look: labelled wrong, scored low or well below its parent,
 * matched by a fallacy, or struck by an error. Returns why, or NULL. */
const char *node_suspicion(const State *state, NodeId id);

/* Whether a fallacy matched a node or was taught by it: that entry, or with 0, any. */
bool node_meets_fallacy(const State *state, const Node *node, EntryId entry);

/* An entry in use that prunes, and that matched the node or was taught by it; or NULL. */
const Entry *node_condemner(const State *state, const Node *node);
