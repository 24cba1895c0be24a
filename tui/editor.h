/* The user's own editor, for a text too long for the prompt. */
#pragma once

#include "search/cards/card.h"

/* $VISUAL or $EDITOR, or NULL. */
const char *editor_name(void);

/* Waits while the user edits `initial`, and adds the result to `edited`. It needs the terminal. */
bool editor_run(const char *initial, Text *edited, Error *error);

/* The same for a card. At a terminal, a form with a mistake comes back until it is right or is left
 * as it was. `form` gets what was last typed, even on failure. */
bool editor_fill_form(const Card *card, Text *form, Error *error);

/* Saves a form that could not be used, and adds where to the error: nothing typed is lost. */
void editor_rescue(const Text *form, Error *error);
