/* A card of the bank, or an entry as a card, in words. */
#pragma once

#include "render/page.h"
#include "search/cards/card.h"

/* "B12" for one of the bank's; "F3" or "H3" for one of the search's. */
typedef struct {
    char text[24];
} CardName;

CardName card_name(const Card *card, bool banked);

/* The heading of a table of cards, and one row of it, with no line end. */
void card_add_heading(Page *row, bool wide);
void card_add_row(Page *row, const Card *card, bool banked, bool wide);

/* Its lesson, what it does and has done, and any doubt of it. */
void report_card(Page *page, const Card *card, bool banked);

/* Its evidence and then the steps that it touched, numbered from 1; `touches` may be NULL. */
void report_quotes(Page *page, const Card *card, const QuoteList *touches, bool clipped);
void report_history(Page *page, const Card *card);

/* A line for each field in which two versions of a card differ. */
void report_changes(Page *page, const Card *before, const Card *after);
