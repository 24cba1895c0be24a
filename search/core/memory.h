/* The two memories, Heuristics and Fallacies, as one list of entries.
 * Adding an entry invalidates Entry pointers. A forgotten entry keeps its id and its text. */
#pragma once

#include "search/base/map.h"
#include "search/core/tree.h"

/* A lesson that is taken from a step, a reason or a reply is cut to about this. */
enum { LESSON_BYTES = 300 };

typedef struct {
    EntryId id;
    const char *text; /* the lesson, on one line */
    Kind kind;
    Origin origin;
    Matcher matcher;
    Effect effect;
    Status status;
    const char *uid;   /* of its card, if it has ever been in a bank; else NULL */
    const char *scope; /* that card's, if it is in the bank now; else NULL */
    bool altered;      /* the user has changed it since it and its card last agreed */
    bool lent;         /* the bank does its matching, and offers it as a cue */

    /* An entry that has `match`, or is lent, matches as its card would. Any other is found by
     * `key` alone, which may then name nodes: see memory_step_key(). */
    const char *match;
    uint64_t key;            /* what its matcher looks for */
    Score bias;              /* what a match adds to a node's priority */
    NodeId node;             /* the evidence; the root if it has none */
    bool cue;                /* it may go into a prompt */
    bool forgotten, evicted; /* the second, if that was the manager's doing */
    EntryId distilled_into, conflicts_with;
    EntryId same_key;      /* the next older entry with this matcher and key */
    uint32_t seen;         /* how many steps taught it */
    uint32_t hits, cued;   /* how many nodes it matched; how many prompts held it */
    uint32_t wins, losses; /* how the rollouts through those nodes ended */
} Entry;

typedef VEC(EntryId) EntryList;

typedef struct {
    VEC(Entry) entries;
    EntryList live; /* those not forgotten, oldest first */
    Map by_key, by_uid;
} Memory;

static inline const Entry *memory_entry(const Memory *memory, EntryId id)
{
    return &memory->entries.at[id - 1];
}

/* 'H' or 'F', which goes before its number on the screen. */
static inline char entry_letter(const Entry *entry)
{
    return entry->kind == KIND_FALLACY ? 'F' : 'H';
}

/* A fallacy does, and so does the heuristic "avoid fractions". */
static inline bool entry_discourages(const Entry *entry)
{
    return entry->kind == KIND_FALLACY || entry->bias < 0;
}

/* Whether the manager must leave it alone. */
static inline bool entry_is_curated(const Entry *entry)
{
    return entry->status != STATUS_CANDIDATE || entry->lent;
}

/* The EVENT_REVISE that makes an entry what it is now. */
Event entry_wording(const Entry *entry);

const Entry *memory_find_uid(const Memory *memory, const char *uid); /* even if forgotten */

/* The live entries with a matcher and key, newest first. Both return NULL after the last. */
const Entry *memory_find(const Memory *memory, Matcher matcher, uint64_t key);
const Entry *memory_find_next(const Memory *memory, const Entry *entry);

/* The key under which MATCHER_STEP files a node. */
uint64_t memory_step_key(const Node *node);

/* The entry that a note names, if the note stands. An evicted entry's notes do; those of an entry
 * that the user took back do not. */
const Entry *memory_noted(const Memory *memory, const Note *note);

/* A node's note that an entry matched it or was taught by it, or NULL. */
const Note *memory_touch(const Tree *tree, const Node *node, EntryId entry);

/* The sum of the biases of a node's matches. */
Score memory_bias(const Memory *memory, const Tree *tree, const Node *node);

/* What the memory stands to lose by evicting an entry. */
uint64_t entry_usefulness(const Entry *entry);

void memory_free(Memory *memory);
size_t memory_detach(Memory *memory); /* see state_detach() */

/* For state_apply() alone. */
void memory_apply(Memory *memory, const Tree *tree, const Event *event);
