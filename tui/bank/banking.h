/* The bank beside an open search: what is read from it, and all that is written to it. */
#pragma once

#include "sessions/bank/bank.h"
#include "sessions/bank/lookup.h"
#include "tui/command.h"

/* A change to the bank that can be undone or redone, and how high the search's own stack of
 * those stood when it was made: that says which of the two is the later. */
typedef struct {
    Batch batch;
    size_t height;
    char *label;
} Deed;

typedef VEC(Deed) DeedList;

typedef struct {
    Bank *bank; /* NULL under --no-bank */
    Lookup *lookup;
    VEC(const char *) tags; /* NULL after the last */
    char *tag_text;
    bool learn;
    bool stocked, caught_up;
    const char *visiting; /* the session of which this search is a copy to look at, or NULL */
    int64_t loaded;       /* the entries that bore on the problem at the start */
    DeedList done, undone;
    char *label;       /* of the change under way */
    EntryId inherited; /* how many entries the session had when it was opened */
    char *source;      /* this search, as the bank's notes name it */
} Banking;

struct Invocation;

bool banking_open(App *app, const struct Invocation *invocation, Error *error);

/* Readies the bank for a search, and says what it holds for that. */
bool banking_stock(App *app, const char *problem, const Options *options, bool worded,
                   Error *error);

/* Tells a resumed search, once, what has become of the cards that it holds copies of. */
void banking_catch_up(App *app);

/* Stores what the search has done with the bank's entries and, under --learn, what it has learnt.
 * Adds to `news` if there were new candidates. Doing it again stores nothing twice. */
bool banking_settle(App *app, Text *news, Error *error);
void banking_close(App *app);

/* Fails under --no-bank. */
bool banking_require(const Banking *banking, Error *error);

/* The session's absolute path, which the caller frees; or NULL. */
char *banking_session(const App *app);

/* As bank_begin() and bank_end(); but the change can be undone, and the search hears of it. If it
 * keeps the search's entries, `kept` holds their uids, each with its entry's id for a number. */
bool banking_begin(App *app, const char *label, Error *error);
bool banking_end(App *app, bool ok, const CardList *kept, Error *error);

/* A new edit of the search leaves nothing to redo. */
void banking_drop_redos(Banking *banking);

/* Whether the next undo, or redo, falls to the bank rather than to the search. */
bool banking_is_next(const App *app, bool redo);
bool banking_undo(App *app, bool redo, Result *result, Error *error);
