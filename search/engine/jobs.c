/* Calls to models, each recorded as it goes. A fault of the server stops the search and leaves the
 * job waiting, so that `run` takes it up again. */
#include "search/engine/inside.h"

#include "search/base/utf8.h"

enum { STREAM_TAIL = 1024, LONG_STEP = 4096, LOOKS_APART = 8, LONGEST_CHARACTER = 4 };

Seat job_seat(const Job *job)
{
    return job->query.scorer ? job->query.scorer->seat : job->type->role;
}

Endpoint *job_endpoint(const Job *job)
{
    return job->engine->setup.endpoints[job_seat(job)];
}

static bool is_outdated(const Job *job)
{
    return job->endpoint != job_endpoint(job);
}

ClientLimits engine_client_limits(const Options *options)
{
    return (ClientLimits){(int)options->timeout, (int)options->retries,
                          (size_t)options->limit_reply};
}

void jobs_add(Engine *engine, Job job)
{
    Job *added = NEW(Job);
    *added = job;
    added->engine = engine;
    VEC_PUSH(&engine->jobs, added);
}

static void record_reply(const Job *job, ReplyOutcome outcome, const ChatReply *reply)
{
    emit(job->engine, (Event){EVENT_REPLY, .call = job->call,
                              .reason = reply->error.kind ? reply->error.message : NULL,
                              .paper = {
                                  .body = reply->content.data,
                                  .reasoning = reply->reasoning.data,
                                  .raw = reply->raw.data,
                                  .outcome = outcome,
                                  .estimated = reply->estimated,
                                  .tokens = {reply->prompt_tokens, reply->completion_tokens,
                                             reply->cached_tokens},
                                  .ms = goal_ms(job->engine),
                              }});
}

static void recall(Job *job)
{
    if (!job->transfer)
        return;
    client_cancel(job->transfer);
    job->transfer = NULL;
    record_reply(job, REPLY_CANCELLED, &(ChatReply){0});
}

void job_remove(Job *job)
{
    recall(job);
    VEC_EACH(slot, &job->engine->jobs) {
        if (*slot == job) {
            VEC_REMOVE(&job->engine->jobs, slot);
            break;
        }
    }
    VEC_FREE(&job->entries);
    VEC_FREE(&job->offered);
    VEC_FREE(&job->shown);
    passages_free(&job->passages);
    free(job);
}

bool jobs_awaited_by(const Engine *engine, RolloutId rollout)
{
    VEC_EACH(job, &engine->jobs)
        if ((*job)->rollout == rollout)
            return true;
    return false;
}

static void on_sent(void *context, const char *body)
{
    Job *job = context;
    job->reading = (Reading){0};
    emit(job->engine, (Event){EVENT_REQUEST, .call = job->call, .paper.body = body});
}

static void stream(const Job *job, const char *lead, const char *text, size_t length)
{
    size_t start = length > STREAM_TAIL ? length - STREAM_TAIL : 0;
    start += start ? utf8_prefix(text + start, LONGEST_CHARACTER) : 0;
    if (!engine_is_backed_up(job->engine))
        post(job->engine, (Message){MESSAGE_STREAM, .event.call = job->call,
                                    .text = string_format("%s%s", lead, text + start)});
}

/* Each look for the end of a step reads it from its start. So one that runs on and on is looked at
 * only when it has grown by a share of its length, and not for each token. */
static bool is_worth_a_look(Job *job, size_t length)
{
    size_t unread = length - MIN_OF(job->reading.offset, length);
    if (unread > LONG_STEP && length >= job->looked && length - job->looked < unread / LOOKS_APART)
        return false;
    job->looked = length;
    return true;
}

static bool on_grew(void *context, const ChatReply *so_far)
{
    Job *job = context;
    const Text *said = so_far->content.length ? &so_far->content : &so_far->reasoning;
    bool thinking = said == &so_far->reasoning && said->length;
    stream(job, thinking ? "(thinking) " : "", text_string(said), said->length);
    return !job->type->heard_enough || !is_worth_a_look(job, said->length) ||
           !job->type->heard_enough(job->engine, job, so_far);
}

static void on_retrying(void *context, const ChatReply *failed)
{
    record_reply(context, REPLY_RETRIED, failed);
    if (is_outdated(context))
        recall(context);
    else
        stream(context, "(retrying) ", failed->error.message, 0);
}

/* No other role's server can be done without, so only the verifier's fault has another way on. */
static void stop_at_fault(Engine *engine, Role role, const Error *fault)
{
    Error told = *fault;
    if (role == ROLE_VERIFIER)
        fail(&told,
             "the verifier failed: %s. `run` tries it again; `set choose votes` does without it",
             fault->message);
    goal_stop(engine, STOP_FAILED, told.message);
}

static void on_done(void *context, const ChatReply *reply)
{
    Job *job = context;
    bool failed = reply->outcome == CHAT_FAILED || reply->outcome == CHAT_REFUSED;
    job->transfer = NULL;
    record_reply(job, failed ? REPLY_FAILED : REPLY_DONE, reply);
    if (failed && is_outdated(job))
        return;
    if (reply->outcome == CHAT_FAILED) {
        emit(job->engine, (Event){EVENT_ERROR, .node = job->node, .call = job->call,
                                  .name = "server", .reason = reply->error.message});
        stop_at_fault(job->engine, job->type->role, &reply->error);
        return;
    }
    job->type->finish(job->engine, job, reply, failed ? &reply->error : NULL);
    job_remove(job);
}

static void on_met(void *context, const ChatReply *reply)
{
    Engine *engine = context;
    engine->meeting = NULL;
    if (reply->outcome == CHAT_FAILED)
        stop_at_fault(engine, engine->meeting_for, &reply->error);
    else if (engine->goal.running)
        post(engine, (Message){.type = MESSAGE_STATUS});
}

void jobs_meet(Engine *engine, Endpoint *endpoint, Role role)
{
    static const ChatListener listener = {.done = on_met};
    ClientLimits limits = engine_client_limits(&engine->state.options);
    if (engine->meeting)
        return;
    engine->meeting_for = role;
    engine->meeting = client_meet(engine->client, endpoint, &limits, &listener, engine);
    post(engine, (Message){MESSAGE_STATUS,
                           .text = string_format("connecting to %s", endpoint_place(endpoint))});
}

int jobs_context(const Engine *engine, Seat seat)
{
    int64_t context = engine->state.options.context;
    return context ? (int)context : endpoint_context(engine->setup.endpoints[seat]);
}

void job_send(Job *job, const ChatRequest *request)
{
    static const ChatListener listener = {on_sent, on_grew, on_retrying, on_done};
    Engine *engine = job->engine;
    job->call = (CallId)engine->state.ledger.calls.count + 1;
    job->reserved = request->max_tokens;
    emit(engine,
         (Event){EVENT_CALL, .call = job->call, .rollout = job->rollout, .node = job->node,
                 .name = endpoint_model(job_endpoint(job)), .called.role = job->type->role});
    VEC_EACH(entry, &job->entries)
        emit(engine, (Event){EVENT_CUE, .call = job->call, .entry = *entry});
    ClientLimits limits = engine_client_limits(&engine->state.options);
    job->transfer =
        client_send(engine->client, job_endpoint(job), request, &limits, &listener, job);
}

void jobs_recall(Engine *engine)
{
    VEC_EACH(job, &engine->jobs)
        recall(*job);
}

bool jobs_move(Engine *engine, const Command *command, Text *report, Error *error)
{
    if (command->type == COMMAND_MOVE)
        jobs_recall(engine);
    if (engine->meeting) {
        client_cancel(engine->meeting);
        on_met(engine, &(ChatReply){.outcome = CHAT_STOPPED});
    }
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        engine->setup.endpoints[seat] = command->endpoints[seat];
    return true;
}

void jobs_cancel(Engine *engine, NodeId within)
{
    for (size_t i = engine->jobs.count; i--;) {
        Job *job = engine->jobs.at[i];
        if (tree_is_within(&engine->state.tree, job->node, within))
            job_remove(job);
    }
}

void jobs_cancel_for(Engine *engine, RolloutId rollout)
{
    for (size_t i = engine->jobs.count; i--;) {
        Job *job = engine->jobs.at[i];
        if (job->rollout == rollout)
            job_remove(job);
    }
}
