/* Cards in and out of their rows, for the files that change a bank. All of this needs the bank
 * entered, and sets its fault on failure. */
#pragma once

#include "search/cards/changes.h"
#include "sessions/bank/inside.h"
#include "sessions/bank/schema.h"

static inline int64_t within_limits(int64_t count)
{
    return MAX_OF(0, MIN_OF(count, RECORD_LIMIT));
}

/* What the bank knows of a card beside what a Card holds. */
typedef struct {
    Standing standing;
    int64_t heir;    /* the card that this deleted one was merged into */
    int64_t rested;  /* its misfires when that doubt was laid to rest; of a rival, its version */
    int64_t excused; /* its conflicts with the cards up to this one have been laid to rest */
} Remarks;

typedef struct {
    Card card;
    Remarks remarks;
    Standing standing_if_undone; /* of a new card */
} Stored;

/* Rows: rows.c */

/* False, with nothing to free, if there is none. */
bool store_read(Bank *bank, int64_t number, Stored *stored);

/* The same, but it tells the user so. */
bool store_need(Bank *bank, int64_t number, Stored *stored, Error *error);

/* Whether it is safe to use. This asks less than card_check(), whose rules may grow stricter. */
bool store_is_coherent(const Card *card);

/* An integer from 0 to `most`; anything else is damage. */
int64_t row_at_most(Bank *bank, Row *row, int column, int64_t most);

/* From four columns in the order of the members. */
Remarks row_remarks(Bank *bank, Row *row, int first);

/* Adds each row's problem, step, reason, session and node. */
void row_quotes(Bank *bank, Row *row, QuoteList *quotes);

/* Writing: write.c */

/* Writes `now` in place of `was`, which is NULL for a new card, as part of the batch. */
void store_write(Bank *bank, const Stored *was, Stored *now);

/* Whether to write it would change nothing. */
bool store_is_same(const Stored *was, const Stored *now);

/* Its value for the column `acts`. */
int store_acts(const Stored *stored);

/* What the sources have added to a card's record. */
Record store_uses(Bank *bank, int64_t number);

/* Adds a line that is signed by the bank's author. */
PRINTF_LIKE(3) void store_history_add(const Bank *bank, Card *card, const char *format, ...);

uint64_t store_random(void);

/* The manager: manager.c */

/* Hashes that let the plain cases be found without a search by likeness. */
typedef struct {
    uint64_t claim;   /* of its exact key or its rule; 0 if it has neither */
    uint64_t wording; /* of the set of words in its lesson */
    uint64_t shape;   /* of its kind, and that set without its numbers */
} Marks;

Marks manager_marks(const Card *card);

/* Sets the group and the doubt of a card that is about to be written, and has a number. */
void manager_before(Bank *bank, const Stored *was, Stored *now);

/* Looks again at the cards that were in conflict with one that has been written. */
void manager_after(Bank *bank, const Stored *was, const Stored *now);

/* Raises or drops DOUBT_MISFIRES by the stored record. */
void manager_weigh(Bank *bank, int64_t number);

/* The hits that speak against a card. */
int64_t manager_misfires(const Card *card);

/* Rivals: settle.c */

/* Stores a new rival, unless the bank has met that version before. */
bool rival_put(Bank *bank, Card *card, Error *error);

/* Takes out of the queue the rivals whose version this card, or rival, has in its history. */
void rivals_retire(Bank *bank, const Card *card);

/* Changing: change.c */

/* bank_enter(), but only within a batch. */
bool change_enter(Bank *bank, Error *error);

/* store_need(), but not for a rival, which can only be settled. */
bool change_read(Bank *bank, int64_t number, Stored *stored, Error *error);

/* A copy to change, and then to hand to store_write(). */
Stored stored_copy(const Stored *stored);
