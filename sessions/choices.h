/* The options of a multiple-choice problem, in the shapes that sets keep them in. */
#pragma once

#include "search/base/json.h"

typedef VEC(char *) ChoiceList;

typedef struct {
    ChoiceList texts;  /* at most one for each letter */
    ChoiceList labels; /* the file's own, if it has any: in ARC they may run from 1 */
} Choices;

/* Reads the field `name`, or if that is NULL the usual fields and columns. A row that has none of
 * them has no options. Free the choices even on failure. */
bool choices_read(const cJSON *row, const char *name, Choices *choices, Error *error);

/* Reads the wrong options of a row that keeps its right one apart, as GPQA does. */
bool choices_read_wrong(const cJSON *row, Choices *choices, Error *error);

/* Adds a line for each option: "(A) text". */
void choices_add_lines(const ChoiceList *list, Text *text);

/* Reads them back from the end of a problem. */
void choices_from_lines(const char *problem, ChoiceList *list);

/* The place of the first that is exactly `text`, or -1. */
int choices_find(const ChoiceList *list, const char *text);

void choices_free_list(ChoiceList *list);
void choices_free(Choices *choices);
