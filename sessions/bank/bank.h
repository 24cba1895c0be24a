/* The memory bank: cards in an SQLite file that any number of processes may share.
 * A Bank belongs to one thread. What a function has reported as stored survives a kill. */
#pragma once

#include "search/cards/match.h"
#include "search/cards/selection.h"

#include <stdint.h>

enum { BANK_VERSION = 1 };

typedef struct Bank Bank;

/* A file that is missing is an empty bank, and is made by the first change. One that is damaged,
 * or is newer or no bank at all, is refused and left untouched. `author` signs the changes. */
Bank *bank_open(const char *path, const char *author, Error *error);
void bank_close(Bank *bank); /* which may be NULL */
const char *bank_path(const Bank *bank);

/* Differs from its last value if this process or any other has changed the bank since. */
uint64_t bank_generation(Bank *bank);

/* Reading. A card comes whole, whatever its status. The caller frees it. */

bool bank_get(Bank *bank, int64_t number, Card *card, Error *error);

/* These set `*number` to 0 if there is none. A fingerprint leads to any card that has ever had it,
 * or to the one that has taken that card in. */
bool bank_find_uid(Bank *bank, const char *uid, int64_t *number, Error *error);
bool bank_find_fingerprint(Bank *bank, uint64_t fingerprint, int64_t *number, Error *error);
bool bank_find_rival(Bank *bank, const Card *version, int64_t *number, Error *error);

typedef struct {
    int64_t in_reach;
    int64_t exact_or_rules; /* of those, how many match other than by likeness */
    int64_t entries;        /* confirmed, muted or candidates, wherever they apply */
    int64_t to_review;
} Census;

/* `reach` may be NULL, for the last two alone. */
bool bank_census(Bank *bank, const Reach *reach, Census *census, Error *error);

typedef VEC(int64_t) NumberList;

/* The numbers of the cards that pass a selection, in its order. Deleted and rejected cards pass
 * only if it asks for that status. */
bool bank_select(Bank *bank, const Selection *selection, NumberList *numbers, Error *error);

/* The review queue: rivals; then candidates by their groups, the group that was seen most often
 * first, and within it the card; then the other cards in doubt. */
bool bank_queue(Bank *bank, NumberList *numbers, Error *error);

/* The candidates in a card's group, in that order, and how often they were seen in all. */
bool bank_group(Bank *bank, int64_t group, NumberList *numbers, int64_t *seen, Error *error);

/* The steps that a card has matched, the latest first; only so many of each search are kept. */
bool bank_touches(Bank *bank, int64_t number, QuoteList *touches, Error *error);

/* Changing. All between bank_begin() and bank_end() is one batch: it is stored whole or not at
 * all, no other process writes meanwhile, and it is undone as one. `label` says what it was. */

typedef int64_t Batch; /* from 1; 0 for one that changed nothing */

bool bank_begin(Bank *bank, const char *label, Error *error);

/* Stores the batch if `ok`, and otherwise drops it and leaves `error` alone. Returns whether it
 * was stored. `batch` may be NULL. */
bool bank_end(Bank *bank, bool ok, Batch *batch, Error *error);

/* Checks a card and stores it, in place of the one with its number if it has one. A new card gets
 * a number, and a uid and an author if it has none. If its digest has changed, its history gains a
 * line that says `what`; with NULL for that, the card brings its own history.
 *
 * The manager then does its part: it groups a candidate, and raises or drops doubts. */
bool bank_put(Bank *bank, Card *card, const char *what, Error *error);

/* Files a candidate. If the bank knows its fingerprint, that card gains the evidence instead, and
 * one that was rejected or deleted stays so. The same evidence twice counts once. */
typedef enum { PROPOSAL_NEW, PROPOSAL_KNOWN, PROPOSAL_REFUSED } Proposal;
bool bank_propose(Bank *bank, const Card *card, Proposal *outcome, Error *error);

/* The first takes in the others, which are deleted. Cards of two kinds are refused; and so is a
 * merge that would silently lose a pruning rule or another problem's exact match. */
bool bank_merge(Bank *bank, const NumberList *numbers, Error *error);

/* Settles a card in the queue. Accepting confirms a candidate, puts a rival in its card's place,
 * or lays a doubt to rest. Rejecting turns a candidate or a rival away for good, or mutes a card
 * in doubt. */
bool bank_settle(Bank *bank, int64_t number, bool accept, Error *error);

/* Undoing, outside any batch. It is a batch itself, and undoing that one is redoing. It is refused
 * if a card has been changed since by a batch that stands. A card that the batch made is deleted,
 * and may be proposed or imported again. */
bool bank_undo(Bank *bank, Batch batch, Batch *undoing, Error *error);

/* The latest batch that stands and is no undoing; 0 if there is none. */
bool bank_last_batch(Bank *bank, Batch *batch, Error *error);

/* Adds a batch's label, and the cards that it changed. */
bool bank_describe_batch(Bank *bank, Batch batch, Text *label, NumberList *numbers, Error *error);

/* What one card did in one search or test. */
typedef struct {
    const char *uid;
    Record record; /* but for `seen` */
    QuoteList touches;
} Use;

/* Stores all that `source`, a session's path or a like name, has done with these cards, in place
 * of what it stored before. This is outside any batch, and no change to the cards' histories. */
bool bank_note_uses(Bank *bank, const char *source, const Use *uses, size_t count, Error *error);

/* Adds the cards that have any hits stored under `source`. */
bool bank_hit_in(Bank *bank, const char *source, NumberList *numbers, Error *error);
