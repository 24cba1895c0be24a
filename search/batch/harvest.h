/* What an audited trace teaches: its first wrong step is a fallacy. */
#pragma once

#include "search/batch/finding.h"
#include "search/cards/card.h"

/* Makes a candidate that prunes that step in that problem, or returns false if there is no such
 * step. The file's label counts before any scorer's objection. The card's scope is its problem,
 * unless there is a `tag` and its lesson holds no fact of the problem. */
bool harvest_fallacy(const Finding *finding, const char *tag, Card *card);
