/* Storing changes to entries, in the search or in the bank, for commands and for the form. */
#pragma once

#include "tui/bank/picks.h"

/* Stores the cards as they now are. `what` goes into their histories. */
bool curating_store(App *app, const Picks *picks, const char *what, Error *error);

/* Gives the search a new entry, about its step `id` unless that is the root. */
bool curating_file(App *app, const Card *card, NodeId id, Error *error);

bool curating_merge(App *app, const Picks *picks, Error *error);
bool curating_settle(App *app, const Picks *picks, bool accept, Error *error);

/* Whether a card may go to the bank with its scope, given all that this search has said. */
bool curating_check(const App *app, const Card *card, Error *error);

/* Puts the search's entries in the bank, confirmed. With no `scope`, each keeps its own. */
bool curating_keep(App *app, Picks *picks, const char *scope, Result *result, Error *error);

/* Lets the user change the one card in $EDITOR, and stores it. */
bool curating_compose(App *app, const Picks *picks, Error *error);

/* Adds the steps of the tree, other than `own`, that a card would match. */
bool curating_hits(const App *app, const Card *card, NodeId own, NodeList *hits, Error *error);
