/* The search, on a thread of its own. Commands go in and messages come out; the two threads share
 * nothing else but immutable text. To follow the search, apply its events to a State of your own.
 * None of these functions waits for the search or for a model. */
#pragma once

#include "search/base/arena.h"
#include "search/cards/shelf.h"
#include "search/core/graft.h"
#include "search/core/scorer.h"
#include "search/core/state.h"
#include "search/llm/client.h"

typedef struct Engine Engine;

/* Where events are stored. The engine's thread is its only caller. */
typedef struct {
    /* Buffers an event, and returns the offset at which it will stand. */
    int64_t (*write)(void *context, const Event *event);
    /* Stores what is buffered. After a failure it is still buffered, for another try. */
    bool (*flush)(void *context, Error *error);
    void *context;
} Sink;

/* All that this points to must outlive the engine, and is the engine's alone while it lives. */
typedef struct {
    Arena *arena;                    /* for the text of events */
    Sink sink;                       /* all zeros for none */
    Endpoint *endpoints[SEAT_COUNT]; /* NULL where no model was named */

    /* The bank, or all zeros for none. It is asked from a thread of its own, and not at all until
     * it is `stocked` with something that this search could use. The engine fills in the problem.
     */
    Shelf shelf;
    Reach reach;
    bool stocked;

    Corpus corpus;               /* for retrieval */
    const PassageList *evidence; /* a new problem's own, to be recorded with it; or NULL */
} EngineSetup;

typedef enum {
    /* These start the search. */
    COMMAND_RUN,     /* `count` more rollouts; if 0, to the budget */
    COMMAND_STEP,    /* `count` phases, one rollout at a time */
    COMMAND_ADVANCE, /* the same, counting only those that are frames of the Teach view */
    COMMAND_NEXT,    /* `count` rollouts, one at a time */
    COMMAND_VISIT,   /* the same, through `node` */
    COMMAND_EXPAND,  /* new steps under `node`, scored */
    COMMAND_RATE,    /* the scorers' opinions of the steps on the way to `node` */

    COMMAND_PAUSE,   /* nothing new starts; replies already asked for are kept */
    COMMAND_SPEED,   /* `count` phases a second while running; 0 is flat out */
    COMMAND_BREAK,   /* on the condition `text` */
    COMMAND_UNBREAK, /* number `count` */
    COMMAND_GRAFT,   /* `grafts`; `text` is the gold answer, if there is one */
    COMMAND_BANK,    /* `cards` have changed there; one with a number is that entry, just kept */
    COMMAND_MOVE,    /* to `endpoints`, which last as the setup's do; open calls are made again */
    COMMAND_SEAT,    /* the same, but an open call ends where it began, unless it fails there */

    /* Edits. */
    COMMAND_PRUNE,
    COMMAND_RESTORE,
    COMMAND_ONLY,
    COMMAND_ADD,      /* `text` under `node` */
    COMMAND_EDIT,     /* `text` beside `node` */
    COMMAND_SCORE,    /* `node` scores `count` millionths */
    COMMAND_INJECT,   /* `text` */
    COMMAND_FALLACY,  /* `node`, and perhaps `text` */
    COMMAND_FILE,     /* the one of `cards`, as a new entry; a `node` is its wrong step */
    COMMAND_REVISE,   /* each entry becomes the card with its number */
    COMMAND_MERGE,    /* the first of the entries that `cards` number takes in the rest;
                       * for these three, `text` is the command as typed */
    COMMAND_SET,      /* `name` to `text` */
    COMMAND_TEMPLATE, /* `name` to `text` */
    COMMAND_UNDO,
    COMMAND_REDO,

    COMMAND_QUIT, /* engine_stop() sends this */
} CommandType;

typedef struct {
    CommandType type;
    NodeId node;
    int64_t count;
    const char *name, *text;
    GraftList grafts;
    CardList cards;
    Endpoint *endpoints[SEAT_COUNT];
} Command;

typedef enum {
    MESSAGE_EVENT,
    MESSAGE_ACK,    /* one for each command, in order, after its events are stored and sent */
    MESSAGE_STATUS, /* the search runs, until the next EVENT_STOP; `text` says what holds it up */
    MESSAGE_STREAM, /* the end of what `event.call` has said so far; may be dropped */
} MessageType;

typedef struct {
    MessageType type;
    ErrorKind fault; /* of an ack; `text` then says why */
    char *text;      /* the receiver frees it; may be NULL */
    Event event;
} Message;

/* Starts a new search, paused. The problem must be as its domain posed it. */
Engine *engine_begin(const EngineSetup *setup, const char *domain, const char *problem,
                     const Options *options, Error *error);

/* Takes over `state` and goes on from it, paused. It stores nothing until told to do something. */
Engine *engine_resume(const EngineSetup *setup, State *state, Error *error);

/* Copies the command's strings, and takes over its grafts and cards. */
void engine_send(Engine *engine, const Command *command);

/* A descriptor that is readable when there may be messages. */
int engine_fd(const Engine *engine);

const Domain *engine_domain(const Engine *engine);

/* The messages that are waiting, in an array that the caller frees. */
Message *engine_receive(Engine *engine, size_t *count);

/* Cancels any calls and ends the threads, so the setup's shelf may then be freed. The last messages
 * can still be received. Returns false if some events could not be stored. */
bool engine_stop(Engine *engine, Error *error);

/* The engine's own copy of the state; only after engine_stop(). */
const State *engine_state(const Engine *engine);

void engine_free(Engine *engine);

/* What the options ask of each call to a model, by a search or by anything else. */
ClientLimits engine_client_limits(const Options *options);
