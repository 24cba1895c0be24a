/* All that is known of a search. Only state_apply() changes it, and that is pure: no clock, no
 * random numbers, no I/O. So the engine, the screen and a replay, fed the same events, agree. */
#pragma once

#include "search/core/annex.h"
#include "search/core/ledger.h"
#include "search/core/memory.h"
#include "search/core/options.h"
#include "search/core/template.h"
#include "search/core/tree.h"

typedef enum { PHASE_SELECT, PHASE_EXPAND, PHASE_EVALUATE, PHASE_BACKUP, PHASE_COUNT } Phase;

/* A descent that has begun and is neither backed up nor abandoned. */
typedef struct {
    RolloutId id;
    NodeId node; /* how far it has got */
    NodeId leaf; /* where its selection ended */
    Phase done;  /* the last phase that it finished */
    uint32_t agent;
} Rollout;

typedef struct {
    int64_t number;
    const char *condition;
} Breakpoint;

typedef struct {
    const char *domain;
    const char *gold; /* an imported file's answer: for reports, and never for the search */
    Options options;
    const char *templates[TEMPLATE_COUNT]; /* the user's replacements; NULL where there is none */
    Tree tree;
    Memory memory;
    Ledger ledger;
    Annex annex;
    RolloutId rollouts; /* how many have begun */
    VEC(Rollout) open;
    NodeId focus; /* the root, unless the user said `only` */
    VEC(Breakpoint) breakpoints;
    int64_t breakpoints_made;
    EventList undo;   /* each edit's EVENT_EDIT, then the inverses of what it did */
    EventList redo;   /* the inverses of what each undo did, then its EVENT_UNDO */
    Event last_move;  /* the latest event of any rollout's progress; EVENT_START before the first */
    NodeId last_leaf; /* that rollout's */
    bool at_frame;    /* that move is worth a frame of the Teach view */
    StopReason stopped; /* why it last stopped */
    const char *stop_reason;
    int64_t ms;          /* time spent searching */
    struct Count *count; /* votes.c keeps its last count here; NULL until there is an answer */
} State;

State state_new(void);
void state_free(State *state);
State state_copy(const State *state);

/* Gives a state that was copied by assignment arrays of its own. Returns their size in bytes. */
size_t state_detach(State *state);

/* `event` must be one that state_check() accepts, as the engine's own are. */
void state_apply(State *state, const Event *event);

/* Whether an event from outside can be applied: all that it names exists, and it is in order. */
bool state_check(const State *state, const Event *event, Error *error);

const Rollout *state_rollout(const State *state, RolloutId id); /* NULL unless it is open */

/* Where selection starts: the step last committed to, unless the user has ruled that out. */
NodeId state_start(const State *state);

const char *state_problem(const State *state);
const char *state_template(const State *state, TemplateId id);

/* Whether it is live, unmuted and of a memory that is on. What the user wrote here needs no more
 * than the first two, nor does what reflection taught while that is on. */
bool state_uses_entry(const State *state, const Entry *entry);

/* The EVENT_EDIT of the latest edit that stands, with its inverses after it; or NULL. */
const Event *state_last_edit(const State *state);

/* The same for the latest undo that can be redone: its EVENT_UNDO, with `*count` events before it.
 */
const Event *state_last_undo(const State *state, size_t *count);

const Breakpoint *state_breakpoint(const State *state, int64_t number); /* or NULL */

/* Adds every fact of the state as text, for debugging and for comparing two states. */
void state_dump(const State *state, Text *text);
