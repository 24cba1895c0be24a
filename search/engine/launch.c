/* Which of the waiting jobs go out, and in what order, within the slots and the budgets. */
#include "search/engine/inside.h"

typedef struct {
    int64_t calls, on_endpoint, reserved;
} Flight;

static Flight in_flight(const Engine *engine, const Endpoint *endpoint)
{
    Flight flight = {0};
    VEC_EACH(job, &engine->jobs) {
        if (!(*job)->transfer)
            continue;
        flight.calls++;
        flight.on_endpoint += (*job)->endpoint == endpoint;
        flight.reserved += (*job)->reserved;
    }
    return flight;
}

/* Tokens are reserved before they are spent, so max-tokens is never passed: near the end, calls go
 * one at a time, and the last is cut short. Returns whether the job is still in the list. */
static bool launch(Job *job, Flight flight)
{
    Engine *engine = job->engine;
    const Options *options = &engine->state.options;
    ChatRequest request = {0};
    Error error;
    job->endpoint = job_endpoint(job);
    job->type->ask(engine, job, &request);
    request.seed = job->seed;
    request.max_tokens += request.think ? (int)options->think_tokens : 0;

    bool fits = chat_fit_context(&request, jobs_context(engine, job_seat(job)), &error);
    int64_t left = options->max_tokens - engine->state.ledger.total.tokens.completion;
    if (options->max_tokens && !flight.calls)
        request.max_tokens = (int)MIN_OF(request.max_tokens, left);
    if (!fits) {
        job->call = 0;
        job->type->finish(engine, job, NULL, &error);
        job_remove(job);
    } else if (!options->max_tokens || flight.reserved + request.max_tokens <= left) {
        job_send(job, &request);
    }
    chat_request_free(&request);
    return fits;
}

static const char *spent_budget(const Engine *engine)
{
    const Options *options = &engine->state.options;
    const Cost *cost = &engine->state.ledger.total;
    if (options->max_calls && cost->calls >= options->max_calls)
        return "max-calls";
    if (options->max_tokens && cost->tokens.completion >= options->max_tokens)
        return "max-tokens";
    return NULL;
}

static const char *launch_all(Engine *engine, bool early)
{
    for (size_t i = 0; i < engine->jobs.count;) {
        Job *job = engine->jobs.at[i++];
        if (job->transfer || job->ticket || job->early != early ||
            !goal_allows(engine, job->rollout))
            continue;
        if (!job->type->ask) {
            borrow_send(engine, job);
            continue;
        }
        Endpoint *endpoint = job_endpoint(job);
        Flight flight = in_flight(engine, endpoint);
        if (spent_budget(engine))
            return flight.calls ? NULL : spent_budget(engine);
        if (flight.calls >= engine->state.options.parallel)
            break;
        if (job->type->must_wait && job->type->must_wait(engine, job))
            continue;
        if (!endpoint_is_met(endpoint))
            jobs_meet(engine, endpoint, job->type->role);
        else if (!endpoint_slots(endpoint) || flight.on_endpoint < endpoint_slots(endpoint))
            i = launch(job, flight) ? i : 0;
    }
    return NULL;
}

/* An early call is wasted if the step before turns out wrong, and cannot use the prefix that the
 * server will keep from that step's. */
const char *jobs_launch(Engine *engine)
{
    const char *budget = launch_all(engine, false);
    return budget ? budget : launch_all(engine, true);
}

size_t jobs_pressing(const Engine *engine)
{
    size_t count = 0;
    VEC_EACH(job, &engine->jobs)
        count += !(*job)->early || (*job)->transfer;
    return count;
}

/* The slot that has just come free holds most of their prompt. */
void jobs_hasten(Engine *engine, NodeId scored)
{
    Job **jobs = engine->jobs.at;
    for (size_t i = 0, front = 0; i < engine->jobs.count; i++) {
        Job *job = jobs[i];
        if (!job->early || node_of(engine, job->node)->parent != scored)
            continue;
        job->early = false;
        for (size_t place = i; place > front; place--)
            jobs[place] = jobs[place - 1];
        jobs[front++] = job;
    }
}
