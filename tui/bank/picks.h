/* The entries that a command names. F3, H3 or 3 is the search's; B3 is the bank's, as 3 is where
 * there is no search. Beside those:
 *
 *   .      the marked entries, or else the cursor's     last   your latest entry
 *   group  the candidates alike to the cursor's         mine   all of yours that are not kept
 */
#pragma once

#include "render/report_card.h"
#include "search/cards/card.h"
#include "search/core/memory.h"
#include "tui/command.h"

/* Those of one command are all the search's, or all the bank's. */
typedef struct {
    CardList cards;
    bool banked;
} Picks;

/* There is at least one on success. Free them even on failure. */
bool picks_parse(App *app, const char *words, Picks *picks, Error *error);

/* One card by its number. An entry of the search's comes with all its evidence. */
bool picks_load(App *app, bool banked, int64_t number, Card *card, QuoteList *touches,
                Error *error);

/* Adds their names, or past a few, how many they are. */
void picks_add_names(Page *page, const Picks *picks);

/* Whether an entry is the user's own, and is not in the bank. */
bool entry_is_unkept(const Entry *entry);
