/* The readable features of a move: what the scorer weighs, and the patterns that memory counts. */
#pragma once

#include "search/domains/countdown/ordinal.h"
#include "search/domains/countdown/puzzle.h"

/* The patterns of a move that left `after`: its features, and the number that it made. */
Patterns features_patterns(const Move *move, const Puzzle *after);

/* What the scorer sees of a step. False for the root, a last move, or one that is not legal. */
bool features_read(const State *state, NodeId id, Traits *step);

/* Finds a feature, or failing that a number to make, in the user's words. */
bool features_understand(const char *text, Advice *advice);

const char *features_name(uint64_t key); /* NULL for a pattern that is a number */
