/* A card as lines of `field: value`, for the user's editor. */
#pragma once

#include "search/cards/card.h"

/* Adds the fields that can be set, with comments on what each may be. */
void form_write(Text *text, const Card *card);

/* Sets the fields that `text` names, and checks the card. On failure, which names the line,
 * nothing changes. */
bool form_read(const char *text, Card *card, Error *error);
