/* The calls made to models, and what they cost. Their text stays in the session file. */
#pragma once

#include "search/base/alloc.h"
#include "search/core/event.h"

typedef struct {
    const char *model;
    Role role;
    NodeId node; /* the one being expanded or scored */
    bool open;   /* it has had no last reply */
} Call;

/* A request or a reply, by its place in the session file. A retried call has several of each. */
typedef struct {
    CallId call;
    int64_t offset;
} Paper;

/* A memory entry that was in a call's prompt. */
typedef struct {
    CallId call;
    EntryId entry;
} Cue;

typedef struct {
    int64_t calls;
    Tokens tokens;
} Cost;

typedef struct {
    VEC(Call) calls;
    VEC(Paper) papers;
    VEC(Cue) cues;
    Cost by_role[ROLE_COUNT], total;
} Ledger;

static inline const Call *ledger_call(const Ledger *ledger, CallId id)
{
    return &ledger->calls.at[id - 1];
}

/* The model that a call went to; NULL for call 0, which is none. */
static inline const char *ledger_model(const Ledger *ledger, CallId id)
{
    return id ? ledger_call(ledger, id)->model : NULL;
}

bool ledger_was_cued(const Ledger *ledger, CallId call, EntryId entry);
void ledger_free(Ledger *ledger);
size_t ledger_detach(Ledger *ledger); /* see state_detach() */

/* For state_apply() alone. */
void ledger_apply(Ledger *ledger, const Event *event);
