/* Scores finished traces. Each goes a step at a time, so that it can stop at its first wrong one,
 * and many go at once on one client. It all happens on the caller's thread, inside audit_work(). */
#pragma once

#include "search/batch/finding.h"
#include "search/llm/endpoint.h"

typedef struct Audit Audit;

/* Where replies are kept from one run to the next. A key stands for a trace and a request. */
typedef struct {
    bool (*recall)(void *context, uint64_t key, ChatReply *reply);
    bool (*keep)(void *context, uint64_t key, const ChatReply *reply, Error *error);
    void *context;
} Archive;

/* All that this points to must outlive the audit. */
typedef struct {
    const Trace *traces;
    size_t count;
    Options options;
    Scorers scorers;
    Endpoint *const *endpoints; /* by seat; one for each scorer that asks, except in a dry run */
    bool all_steps;
    bool dry_run;         /* counts what the calls could cost at most, and makes none */
    int64_t total_tokens; /* prompts and replies together; 0 is no limit */
    /* Hears of each trace that is finished, in their order. */
    void (*report)(void *context, const Finding *finding);
    void *context;
} AuditSetup;

typedef enum { HALT_NONE, HALT_TOKENS, HALT_FAULT, HALT_ASKED } Halt;

typedef struct {
    Totals totals; /* of the traces reported */
    size_t finished;
    int64_t calls, prompt_tokens, completion_tokens; /* paid for in this run */
    int64_t recalled;                                /* replies from the archive */
    bool met;                                        /* all the endpoints are: see client_meet() */
    Halt halt;
    Error fault; /* with HALT_FAULT */
} AuditStatus;

Audit *audit_new(const AuditSetup *setup);
void audit_use_archive(Audit *audit, Archive archive);

/* Works for about `ms` at most, and returns whether more is to come. The call that first leaves
 * `met` set has not yet begun on any trace. After a halt, calls in flight are still awaited. */
bool audit_work(Audit *audit, int ms);

/* Cancels any calls, and reports the finished traces that were waiting behind others. */
void audit_end(Audit *audit);

const AuditStatus *audit_status(const Audit *audit);
void audit_free(Audit *audit); /* after audit_end() */
