/* Many searches at once, each an engine on a thread of its own, spread over the replicas. One that
 * fails waits for a replica that is up, and goes on there with nothing lost. */
#pragma once

#include "search/batch/eval/replicas.h"
#include "search/engine/engine.h"

typedef struct Fleet Fleet;

/* All that this points to must last until the task is reported. */
typedef struct {
    EngineSetup setup; /* but for its endpoints */
    const char *domain, *problem;
    Options options;
    size_t cast;              /* which of a replica's models it has */
    const char *const *steps; /* to be taken as given, and searched on from */
    size_t step_count;
    State *resumed;     /* taken over, in place of all those; or NULL */
    const char *gold;   /* joins the record once the search is over, and not before; or NULL */
    bool failed_before; /* so another failure says nothing new of the server */
    void *owner;
} Task;

typedef enum {
    TASK_DONE,
    TASK_FAILED, /* it is the server's fault, or the system's */
    TASK_CUT,    /* it was stopped unfinished, and can be resumed */
} TaskEnd;

typedef struct {
    Replicas *replicas;
    int64_t parallel;     /* the most requests in flight; 0 for as many as the servers take */
    int64_t total_tokens; /* prompts and replies together; 0 is no limit */

    /* Fills in a task whose options are set. It is called only when the task can start. */
    bool (*prepare)(void *context, Task *task, Error *error);
    /* Hears of each task that was prepared, once. `state` is NULL if it could not start. */
    void (*report)(void *context, const Task *task, TaskEnd end, const State *state,
                   const char *fault);
    void *context;
} FleetSetup;

typedef struct {
    size_t searching;
    int64_t calls, tokens;
    bool out_of_tokens;
    Error fault; /* once this has a kind, nothing more is taken on */
} FleetStatus;

/* If a search has no answer because a request could not be served, why; or else NULL. */
const char *search_refusal(const State *state);

Fleet *fleet_new(const FleetSetup *setup);

/* Starts a task, given its problem, options and owner, unless there is no room for it now. */
bool fleet_offer(Fleet *fleet, Task task);

/* Waits at most `ms` for the searches, and reports those that have ended. */
void fleet_work(Fleet *fleet, int ms);

const FleetStatus *fleet_status(const Fleet *fleet);
void fleet_free(Fleet *fleet); /* cuts short what is running */
