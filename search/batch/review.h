/* One trace on its way through the scorers. It is laid out as a search with one line of steps, so
 * that they see what they would in a search. The gold is no part of that. */
#pragma once

#include "search/base/arena.h"
#include "search/batch/audit.h"

typedef struct {
    const Trace *trace;
    State state;
    Arena arena;
    Panel panel;
    bool all_steps;
    size_t reached; /* the steps that every scorer is done with */

    /* The call that it waits for. */
    Query query;
    ChatRequest request;
    int64_t calls, tokens; /* its replies so far, for max-calls and max-tokens */
} Review;

/* Starts an empty state with the trace's problem and its steps up to node `last`. */
void review_lay_out(State *state, const Trace *trace, NodeId last);

/* The review must not move afterwards. */
void review_begin(Review *review, const Trace *trace, const AuditSetup *setup);

/* Goes on until a model is needed, and words the request; or returns false, being finished. */
bool review_advance(Review *review);

/* Stands for the trace and the request, in an archive. */
uint64_t review_key(const Review *review);

/* Takes the reply to its request or, if that is not NULL, `failure`. */
void review_hear(Review *review, const ChatReply *reply, const Error *failure);

void review_free(Review *review);
