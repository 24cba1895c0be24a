/* A set of problems with their right answers: JSON Lines, a JSON array, or a table in CSV. */
#pragma once

#include "sessions/choices.h"
#include "sessions/import/rows.h"
#include "sessions/problem.h"

typedef struct {
    char *id; /* the file's own if it has one, and else its position from 0 */
    long line;
    Problem problem;
    char *gold;         /* NULL if the row has none; of multiple choice, the option's letter */
    ChoiceList choices; /* the options, in the order in which the problem letters them */
    const cJSON *row;   /* as it was in the file; a table's row is an object of strings and nulls */
} SetItem;

typedef struct {
    VEC(SetItem) items;
    Rows rows;
} ProblemSet;

/* `fields` is NULL, or the file's names for ours, as in "problem=query,gold=target". Where a row
 * keeps its right option apart from the wrong ones, `seed` shuffles them. There is at least one
 * item on success; a bad row is named by its line. Free the set even on failure. */
bool set_read(const char *path, const char *fields, uint64_t seed, ProblemSet *set, Error *error);

/* The same, but it leaves out the rows that are bad, which may be all of them. */
bool set_skim(const char *path, ProblemSet *set, Error *error);

void set_free(ProblemSet *set);

/* What an item's answer comes to: the letter of the option that it names, by letter or by text, or
 * else the answer itself. The caller frees it. */
NEVER_NULL char *set_item_label(const SetItem *item, const char *answer);
