/* Runs a shelf's cards over finished trees, to see what each would have done there. */
#pragma once

#include "search/base/map.h"
#include "search/cards/shelf.h"
#include "search/cards/verdict.h"
#include "search/core/history.h"

/* What a prune cuts off: the steps below it, the calls about it and them, and the right answers. */
typedef struct {
    int64_t steps, calls, tokens, answers;
} Cut;

/* A match on the very step that a card quotes as evidence proves nothing, so it counts as `own`
 * and as nothing else. */
typedef struct {
    Card card;
    int64_t hits, own;
    int64_t verdicts[VERDICT_RIGHT + 1]; /* of the hits */
    Cut cut;                             /* if a fallacy pruned at each hit */
    bool gave_up;

    /* For the caller to take after each file. Only a session's quotes have their place. */
    Record record;
    QuoteList touches;
} Showing;

/* Some steps, and how many of them any fallacy hit, or else matched as its own. */
typedef struct {
    int64_t steps, hit, own;
} Catch;

/* A tree, and where it is from. */
typedef struct {
    const State *state;
    const Domain *domain;
    const char *session;    /* its real path, or NULL for another tool's file */
    const History *history; /* likewise */
} Exhibit;

/* Set the first five, and leave the rest zero. */
typedef struct {
    Shelf shelf;
    const char *const *tags;
    /* Gets a card whole, by its number. */
    bool (*fetch)(void *context, int64_t number, Card *card, Error *error);
    /* Called before each step; by failing, it ends the trial. */
    bool (*proceed)(void *context, Error *error);
    void *context;

    VEC(Showing) showings; /* of each card that has matched or given up */
    Map places;            /* from a card's number to its place there, from 1 */
    int64_t problems, steps;
    Catch labelled_wrong, wrong, right;
    Cut pruned; /* by all the cards whose effect is to prune, together */
} Trial;

bool trial_run(Trial *trial, const Exhibit *exhibit, Error *error);
void trial_free(Trial *trial);
