/* One problem from a file: plain text, or an item of a set. A set's gold evidence is never read,
 * and its gold answer only where it is one of the options, so neither can guide a search. */
#pragma once

#include "search/base/json.h"
#include "search/core/corpus.h"

typedef struct {
    Text text;
    bool puzzle;
    PassageList evidence; /* that its row offers to a solver, named "evidence 3: Heading" */
} Problem;

void problem_free(Problem *problem);

/* `item` is as in item.h, and may be NULL if there is only one. `fields` is as for set_read(). */
bool problem_read(const char *path, const char *item, const char *fields, Problem *problem,
                  Error *error);

typedef enum { PROBLEM_NONE, PROBLEM_QUESTION, PROBLEM_CLAIM, PROBLEM_PUZZLE } ProblemKind;

/* Adds what a row of a set asks, with its evidence but without its options. A claim becomes the
 * question whether it is true. The names are NULL, or those of the fields to read. */
ProblemKind problem_state(const cJSON *row, const char *text_name, const char *puzzle_name,
                          Problem *problem);

/* The same under the usual names, and with the options that the row lists. False if it asks
 * nothing. */
bool problem_from_row(const cJSON *row, Problem *problem);
