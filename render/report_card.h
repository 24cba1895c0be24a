/* A card of the bank, or an entry as a card, in words. */
#pragma once

#include "render/page.h"
#include "search/cards/card.h"

/* The heading of a table of cards, and one row of it, with no line end. `name` is "B12" or "F3". */
void card_add_heading(Page *row, bool wide);
void card_add_row(Page *row, const Card *card, const char *name, bool wide);

/* What it does, as "goes into prompts, and prunes steps that match ...". */
void card_add_action(Page *page, const Card *card);

/* Its lesson, what it does and has done, and any doubt of it. */
void report_card(Page *page, const Card *card, const char *name);

/* Its evidence and then the steps that it touched, numbered from 1; `touches` may be NULL. */
void report_quotes(Page *page, const Card *card, const QuoteList *touches, bool clipped);
void report_history(Page *page, const Card *card);

/* A line for each field in which two versions of a card differ. */
void report_changes(Page *page, const Card *before, const Card *after);
