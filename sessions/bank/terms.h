/* The words of a text, with how many cards hold each: enough to ask the index for the rarest, and
 * to score a card on them all without it. For use between bank_enter() and bank_leave(). */
#pragma once

#include "search/base/map.h"
#include "sessions/bank/bank.h"

typedef struct {
    VEC(struct Term) list; /* the rarest first */
    Map places;            /* in the list, from 1, by the hash of the word */
} Terms;

/* A word's cards are counted only a little past `budget`, and beyond that estimated. */
Terms terms_of(Bank *bank, const char *text, int64_t budget);
void terms_free(Terms *terms);

/* Adds an FTS5 query for the rarest words whose cards number at most `budget` in all. The rarest
 * that any card has is taken whatever it costs; if there is none, nothing is added. */
void terms_ask(const Terms *terms, int64_t budget, Text *query);

size_t terms_length(const char *text); /* in words */

/* BM25, as FTS5 has it. `bulk` is the text's length over that of the usual card. */
double terms_score(const Terms *terms, const char *text, double bulk);
