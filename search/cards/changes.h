/* A card's history: its changes, oldest first. */
#pragma once

#include "search/cards/card.h"

Change changes_head(const Card *card);                     /* the latest, or all zeros */
const Change *changes_find(const Card *card, uint64_t id); /* or NULL */

void changes_add(Card *card, const Change *change); /* a copy */

/* These give `card` the changes of both, once each: with its own first, or with the other's. */
void changes_join(Card *card, const Card *other);
void changes_take(Card *card, const Card *other);

void changes_free(Card *card);
