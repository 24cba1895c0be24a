/* Which cards to list, and in what order, as it is typed:
 *
 *     speed average kind:fallacy status:muted scope:rates doubt:any sort:hits
 *
 * Each plain word must start a word of the lesson or of what the card looks for. */
#pragma once

#include "search/cards/card.h"

/* By number; then the greatest first, or the latest changed; or by the lesson, from A. */
typedef enum { SORT_ID, SORT_HITS, SORT_SEEN, SORT_RIGHT, SORT_CHANGED, SORT_TEXT } Sort;
extern const char *const sort_names[];

/* All zeros is every card, by number. A set has a bit for each value; an empty one allows any. */
typedef struct {
    VEC(char *) words;
    unsigned kinds, statuses, origins, matchers, effects, doubts;
    char *scope, *author; /* or NULL */
    Sort sort;
} Selection;

/* Adds the terms of `query`. Free the selection even on failure. */
bool selection_parse(Selection *selection, const char *query, Error *error);
void selection_free(Selection *selection);

/* For cards that are in no bank; a bank answers from its indexes. */
bool selection_passes(const Selection *selection, const Card *card);
int selection_compare(const Selection *selection, const Card *a, const Card *b);
