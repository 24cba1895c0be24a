/* A card as JSON. Scripts and traded files depend on these names: add, and never rename. */
#pragma once

#include "search/base/json.h"
#include "search/cards/card.h"

/* What is traded, or that and all that is only the bank's own: its number, doubts and sessions. */
typedef enum { CARD_TRADED, CARD_WHOLE } CardForm;

void card_to_json(cJSON *json, const Card *card, CardForm form);
void quote_to_json(cJSON *json, const Quote *quote, CardForm form);

/* Only `kind` and `text` are needed. Free the card even on failure. It is not yet checked. */
bool card_from_json(const cJSON *json, CardForm form, Card *card, Error *error);
