/* One problem from a file: plain text, or an item of a set in JSON Lines or a JSON array.
 * A set's gold answers are never read here, so they cannot reach a search. */
#pragma once

#include "search/base/json.h"

typedef struct {
    Text text;
    bool puzzle;
} Problem;

/* `item` is an id or, failing that, a position from 0. It may be NULL if there is only one. */
bool problem_read(const char *path, const char *item, Problem *problem, Error *error);

/* Adds the problem that a row of a set states, with its choices. False if it states none. */
bool problem_from_row(const cJSON *row, Problem *problem);
