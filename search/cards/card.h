/* A card is a memory entry in the form that outlasts its search: the form that the bank stores,
 * that people trade, and that the Memory view shows. It names no node and no other entry. */
#pragma once

#include "search/base/alloc.h"
#include "search/base/error.h"
#include "search/base/text.h"
#include "search/core/event.h"

#define SCOPE_ALL "all"
#define SCOPE_PROBLEM "problem"
#define SCOPE_TAG "tag:" /* and the tag, in lower case */

/* A step that taught a card, or that it touched, quoted so that it can be read without its file. */
typedef struct {
    char *problem, *step;
    char *reason;  /* a scorer's or a labeller's; or NULL */
    char *session; /* an absolute path, or NULL. It stays on this machine, as `node` does. */
    NodeId node;
} Quote;

typedef VEC(Quote) QuoteList;

/* One line of a card's history. */
typedef struct {
    uint64_t id;     /* random, so that two banks can tell which changes they share */
    uint64_t digest; /* card_digest() just after it */
    int64_t time;    /* seconds since 1970 */
    char *author, *what;
} Change;

/* What a card has done. `wrong` and `right` count the hits whose steps are known to be so. */
typedef struct {
    int64_t seen; /* how many steps taught it */
    int64_t hits, wrong, right, prompts;
} Record;

/* No count in a record is more, so that sums cannot overflow. */
#define RECORD_LIMIT INT64_C(1000000000000)

/* Why the manager wants a person to look at a card. */
typedef enum {
    DOUBT_NONE,
    DOUBT_CONFLICT, /* card `other` holds the same to be of the other kind */
    DOUBT_MISFIRES, /* a fallacy keeps matching right steps, or a heuristic wrong ones */
    DOUBT_RIVAL,    /* it is an imported version of card `other`, which was changed here too */
} Doubt;

extern const char *const doubt_names[];

/* It owns its strings and lists. */
typedef struct {
    int64_t number; /* in one bank, from 1; 0 if it is in none */
    char *uid;      /* the same in every bank; NULL until it has been in one */
    Origin origin;
    char *author; /* or NULL */

    /* What it says and does; card_digest() covers these. */
    Kind kind;
    Status status;
    char *text;    /* the lesson, on one line */
    char *scope;   /* one of the three above */
    char *problem; /* the one that it came from, or NULL */
    bool cue;      /* its lesson may go into a prompt */
    Effect effect;
    Matcher matcher;
    char *match;  /* the step, phrase or regular expression to look for; or NULL */
    uint64_t key; /* of the steps before a MATCHER_STEP; of a puzzle's pattern or state */

    Record record;
    QuoteList evidence;
    VEC(Change) history; /* oldest first */

    /* The bank's own notes, which are not traded. */
    Doubt doubt;
    int64_t other;
    int64_t group; /* shared by candidates that are alike */
} Card;

typedef VEC(Card) CardList;

/* A confirmed cue of the user's, for all problems, with no text yet. */
Card card_new(Kind kind);
Card card_copy(const Card *card);
void card_free(Card *card);
void cards_free(CardList *cards);

/* Adds a copy, unless the card quotes that step of that problem already. Says whether it did. */
bool card_quote(Card *card, const Quote *quote);
Quote quote_copy(const Quote *quote);
void quotes_free(QuoteList *quotes);

/* The fields that a person may set, by name; NULL after the last. Beside them, `like`, `phrase`
 * and `regex` set both the matcher and what it looks for. */
extern const char *const card_fields[];

/* Names and choices may be in any letter case. A change of matcher or of kind brings the effect
 * within what they allow. On failure nothing changes. */
bool card_set(Card *card, const char *field, const char *value, Error *error);
const char *card_get(const Card *card, const char *field); /* "" for none */

/* Reads one of a list of names, in any letter case. */
bool card_choice(const char *field, const char *const *names, const char *value, unsigned *choice,
                 Error *error);

/* "all", "problem" or a tag, as it is stored, in a string that the caller frees; or NULL. */
char *scope_parse(const char *typed, Error *error);

/* Whether a word can name a tag. */
bool tag_check(const char *tag, Error *error);

/* The strongest effect that its kind and its matcher allow. */
Effect card_strongest_effect(const Card *card);

/* Whether the fields agree with each other, and no fact of its problem would reach another's. */
bool card_check(const Card *card, Error *error);

/* Fails, as that does for a lesson that holds this fact. */
bool card_fail_for_leak(const char *fact, Error *error);

/* Stands for all that it says and does. Banks store this, and the next two. */
uint64_t card_digest(const Card *card);

/* Equal for two cards that teach the same, whatever has become of either. */
uint64_t card_fingerprint(const Card *card);

/* Equal for one problem, however it is spaced; 0 for NULL. */
uint64_t problem_key(const char *problem);

/* Makes `card` stand for `other` too: it gains the evidence and the record. */
void card_absorb(Card *card, const Card *other);
