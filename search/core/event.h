/* Events: all that ever happens to a search. They record results, not recipes, so a log replays
 * the same after the rules or the prompts have changed. prism-session(5) describes each one. */
#pragma once

#include "search/core/ids.h"

#include <stdbool.h>

typedef enum {
    EVENT_START,
    EVENT_SET,
    EVENT_TEMPLATE,
    EVENT_STOP,
    EVENT_FOCUS,
    EVENT_BREAK,
    EVENT_UNBREAK,
    /* A rollout's progress. */
    EVENT_SELECT,
    EVENT_EXPAND,
    EVENT_EVALUATE,
    EVENT_DESCEND,
    EVENT_BACKUP,
    EVENT_ABANDON,
    /* The tree. */
    EVENT_NODE,
    EVENT_REPEAT,
    EVENT_SCORE,
    EVENT_ERROR,
    EVENT_REWARD,
    EVENT_PRUNE,
    EVENT_RESTORE,
    /* The annex. */
    EVENT_PASSAGE,
    EVENT_CHECK,
    EVENT_PLAN,
    EVENT_VOTE,
    EVENT_COMMIT,
    EVENT_WORLD,
    EVENT_WEIGHT,
    /* What another tool's file says. */
    EVENT_GOLD,
    EVENT_GIVEN,
    EVENT_LABEL,
    EVENT_ANSWER,
    /* The memories. */
    EVENT_ENTRY,
    EVENT_MERGE,
    EVENT_MATCH,
    EVENT_DISTIL,
    EVENT_CONFLICT,
    EVENT_FORGET,
    EVENT_RECALL,
    EVENT_REVISE,
    EVENT_UNMATCH,
    EVENT_KEEP,
    /* Calls to a model. */
    EVENT_CALL,
    EVENT_CUE,
    EVENT_REQUEST,
    EVENT_REPLY,
    /* The user's edits. */
    EVENT_EDIT,
    EVENT_UNDO,
    EVENT_REDO,
    EVENT_TYPE_COUNT
} EventType;

typedef enum {
    STOP_PAUSED,
    STOP_BUDGET,
    STOP_SETTLED,
    STOP_EXHAUSTED,
    STOP_FAILED,
    STOP_BREAK,
} StopReason;

/* How a step ends its trajectory, if it does. The last three are a domain's exact verdicts. */
typedef enum {
    END_NONE,
    END_ANSWER,
    END_SOLVED,
    END_DEAD,
    END_PLANNED, /* it would solve the problem, if the world held still until then */
} End;

/* What was asked of the model, to make a step. */
typedef enum {
    ACTION_STEP,     /* rStar's A1 */
    ACTION_FINISH,   /* A2: all the rest, as a line of steps that never branches */
    ACTION_ASK,      /* A3 */
    ACTION_REANSWER, /* A4, which takes its parent's place in the solution */
    ACTION_REPHRASE, /* A5 */
    ACTION_RETRIEVE,
    ACTION_STREAM, /* all the rest, as steps that later rollouts may branch from */
    ACTION_COUNT
} Action;

typedef enum { AUTHOR_SEARCH, AUTHOR_USER, AUTHOR_IMPORT } Author;

/* What the people who labelled a data set said of a step. */
typedef enum { LABEL_NONE, LABEL_RIGHT, LABEL_NEUTRAL, LABEL_WRONG } Label;

/* Another tool's figures for a node, on its own scale. Each is NAN if it gave none. */
typedef struct {
    double visits, value, score;
} Figures;

/* The name under which the user's own score is filed. It overrules the scorers'. */
#define USER_SCORER "you"

/* The source of the error by which a regular expression is reported to have given up. */
#define RULE_SOURCE "rule"

typedef enum {
    PRUNE_USER,
    PRUNE_SCORER,  /* a fallible scorer's verdict, so it may reopen */
    PRUNE_FALLACY, /* known to be wrong */
    PRUNE_TWIN,    /* the same state is in the tree already */
    PRUNE_RULE,    /* it matches an entry that a person wrote, or one from a bank */
    PRUNE_BEAM,    /* others of its depth scored better */
    PRUNE_STALE,   /* the world has changed since, or it turned out to be the model's thinking */
    PRUNE_REASON_COUNT
} PruneReason;

typedef enum { KIND_HEURISTIC, KIND_FALLACY, KIND_COUNT } Kind;
typedef enum { ORIGIN_SEARCH, ORIGIN_REFLECTION, ORIGIN_USER, ORIGIN_IMPORT, ORIGIN_AUDIT } Origin;

/* The last two are only in a bank, which remembers what is not to come back. */
typedef enum {
    STATUS_CANDIDATE,
    STATUS_CONFIRMED,
    STATUS_MUTED,
    STATUS_REJECTED,
    STATUS_DELETED,
} Status;

typedef enum { EFFECT_CUE, EFFECT_BIAS, EFFECT_PRUNE } Effect;

typedef enum {
    MATCHER_NONE,
    MATCHER_LIKENESS, /* similar wording */
    MATCHER_PATTERN,  /* a feature that the domain names */
    MATCHER_STEP,     /* the same step after the same prefix */
    MATCHER_ANYWHERE, /* the same step or state, anywhere in this problem */
    MATCHER_PHRASE,   /* the user's own words */
    MATCHER_REGEX,
} Matcher;

typedef enum { ROLE_POLICY, ROLE_SCORER, ROLE_MEMORY, ROLE_VERIFIER, ROLE_COUNT } Role;
typedef enum { REPLY_DONE, REPLY_RETRIED, REPLY_FAILED, REPLY_CANCELLED } ReplyOutcome;

/* The names of the values above, as stored and shown. Each list ends with NULL. */
extern const char *const stop_names[], *const end_names[], *const prune_names[];
extern const char *const kind_names[], *const origin_names[], *const effect_names[];
extern const char *const matcher_names[], *const role_names[], *const outcome_names[];
extern const char *const author_names[], *const label_names[], *const status_names[];
extern const char *const action_names[];

typedef struct {
    int64_t prompt, completion, cached;
} Tokens;

/* Which members each type uses is the table in schema.c. The strings belong to an arena that
 * outlives every state, except those marked bulky, which only reach the session file. */
typedef struct {
    EventType type;
    bool undoable; /* part of the user's latest edit */
    bool redoable; /* part of the undoing of one */
    RolloutId rollout;
    NodeId node;
    EntryId entry;
    CallId call;
    Score value;
    uint32_t agent; /* from 1; 0 is none */
    const char *name, *text, *reason;
    union {
        struct {
            StopReason why;
            int64_t ms; /* all the time searched so far */
        } stop;
        struct {
            bool complete; /* the domain has no other step to offer there */
        } expand;
        struct {
            NodeId parent;
            Author author;
            uint64_t key;
            End end;
            const char *answer;
            NodeId class; /* the first node with an equivalent answer; 0 if this is the first */
            Action action;
        } made; /* a node, or an answer */
        struct {
            Role by;
            NodeId from; /* the last step that the model was shown */
            const char *answer;
            bool agrees;
        } check;
        struct {
            NodeId step, end; /* the first step of a plan, and its last */
        } plan;
        struct {
            uint64_t key;
            double logit;
        } weight;
        Figures given;
        Label label;
        bool taught;    /* of an unmatch: the node was the entry's evidence, and not its hit */
        bool partial;   /* of a score: it is no opinion yet, but one of several to be weighed */
        int64_t number; /* of a breakpoint */
        struct {
            PruneReason by;
            NodeId twin;
        } prune;
        struct {
            Kind kind;
            Origin origin;
            Matcher matcher;
            Effect effect;
            bool cue;
            uint64_t key;
            const char *match; /* what its matcher looks for, where that is text */
            const char *uid;   /* of its card in a bank */
            const char *scope;
            Status status;
            bool lent; /* it is a copy of that card, and the bank does its matching */
        } learnt;
        struct {
            EntryId other;
        } pair;
        struct {
            Role role;
        } called;
        struct {
            int64_t offset;                     /* in the session file; not itself stored */
            const char *body, *reasoning, *raw; /* bulky */
            ReplyOutcome outcome;
            bool estimated;
            Tokens tokens;
            int64_t ms;
        } paper; /* a request or a reply */
    };
} Event;

static inline bool event_is_move(const Event *event)
{
    return event->type >= EVENT_SELECT && event->type <= EVENT_ABANDON;
}

static inline bool event_is_paper(const Event *event)
{
    return event->type == EVENT_REQUEST || event->type == EVENT_REPLY;
}
