/* One problem from a file: plain text, or an item of a set in JSON Lines or a JSON array.
 * A set's gold answers are never read here, so they cannot reach a search. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

typedef struct {
    Text text;
    bool puzzle;
} Problem;

/* `item` is an id or, failing that, a position from 0. It may be NULL if there is only one. */
bool problem_read(const char *path, const char *item, Problem *problem, Error *error);
