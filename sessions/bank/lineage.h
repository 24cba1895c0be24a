/* What the histories of two versions of a card say of them. Neither history may be empty. */
#pragma once

#include "search/cards/card.h"

typedef enum { LINEAGE_OURS, LINEAGE_THEIRS, LINEAGE_CONFLICT } Lineage;

/* Which version stands. Two banks that ask about the same pair get the same version. */
Lineage lineage_decide(const Card *ours, const Card *theirs);

/* That version, under our number, with the history, evidence and greater counts of both. */
Card lineage_join(const Card *ours, const Card *theirs, Lineage standing);

/* Whether a card's history, which here may be empty, accounts for what it says. */
bool lineage_is_whole(const Card *card);

/* Gives `theirs` our history, in place of any that it has. */
void lineage_adopt(Card *theirs, const Card *ours);

/* Accounts for a change made to `theirs` in a file, in a line whose id is the same in any bank.
 * `what` tells that file from others. `ours` may be NULL. */
void lineage_add_edit(Card *theirs, const Card *ours, const char *what);
