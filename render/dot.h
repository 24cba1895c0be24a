/* The tree as a graph for Graphviz. */
#pragma once

#include "search/core/state.h"

/* Adds one digraph, with a box named n0, n1, ... for each node. A very long step is cut short. */
void dot_write(Text *text, const State *state);
