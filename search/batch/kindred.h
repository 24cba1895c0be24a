/* Groups of cards that say much the same of different problems. */
#pragma once

#include "search/cards/card.h"

typedef struct {
    VEC(const Card *) cards; /* of one kind; first, one for each problem */
    size_t problems;         /* at least two */
    int64_t seen;
} Kindred;

typedef VEC(Kindred) KindredList;

/* Cards go together if the bank has grouped them, or if their lessons are alike but for numbers.
 * The group seen most often comes first. The groups point into `cards`, each of which may be
 * compared with every other. */
KindredList kindred_find(const CardList *cards);
void kindred_free(KindredList *groups);
