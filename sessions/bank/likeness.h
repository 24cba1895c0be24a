/* A shortlist of the cards that are worded like a text. A query on all its words would read most
 * of the index, so this asks only for the rarest, which are also those that say the most. */
#pragma once

#include "sessions/bank/bank.h"

/* How many postings a query reads: the sum, over its words, of the cards that hold each. */
enum { LIKENESS_BUDGET = 7500 };

typedef struct {
    const char *text;
    const char *condition; /* SQL on the columns of `cards`, as a static string; or NULL */
    const Reach *reach;    /* or NULL for cards of any status and scope */
    size_t most;
    bool of_each_kind; /* `most` counts for each kind apart */
    int64_t budget;    /* or 0 for the usual one */
} Likeness;

/* Adds the numbers of the best cards that meet the conditions, by BM25, the best first. They share
 * a word with the text, and no more is promised: see words_likeness(). */
bool likeness_shortlist(Bank *bank, const Likeness *likeness, NumberList *numbers, Error *error);
