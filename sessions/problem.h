/* One problem from a file: plain text, or an item of a set in JSON Lines or a JSON array.
 * A set's gold answers and gold evidence are never read here, so they cannot reach a search. */
#pragma once

#include "search/base/json.h"
#include "search/core/corpus.h"

typedef struct {
    Text text;
    bool puzzle;
    PassageList evidence; /* that its row offers to a solver, named "evidence 3: Heading" */
} Problem;

void problem_free(Problem *problem);

/* `item` is an id or, failing that, a position from 0. It may be NULL if there is only one. */
bool problem_read(const char *path, const char *item, Problem *problem, Error *error);

/* Adds the problem that a row of a set states, with its choices and its evidence. A claim becomes
 * the question whether it is true. False if the row states neither. */
bool problem_from_row(const cJSON *row, Problem *problem);
