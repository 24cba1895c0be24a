#include "search/engine/inside.h"

#include "search/base/clock.h"
#include "search/base/thread.h"

#include "search/core/schema.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* With this many messages unread, no new work starts. None is ever dropped for it. */
enum { BACKLOG = 8192 };

void post(Engine *engine, Message message)
{
    VEC_PUSH(&engine->outbox, message);
}

void emit(Engine *engine, Event event)
{
    const Sink *sink = &engine->setup.sink;
    if (sink->write) {
        engine->stored = sink->write(sink->context, &event);
        engine->unflushed = true;
    }
    if (event_is_paper(&event))
        event.paper.offset = engine->stored;
    event_keep(&event, engine->setup.arena);
    state_apply(&engine->state, &event);
    post(engine, (Message){MESSAGE_EVENT, .event = event});

    breaks_hear(engine, &event);
    if (event.type == EVENT_NODE || event.type == EVENT_SET)
        recall_states(engine);

    Error never;
    if (event.type == EVENT_SET)
        scorers_parse(engine->state.options.prm, engine->domain, &engine->scorers, &never);
}

bool engine_is_backed_up(Engine *engine)
{
    return queue_count(&engine->messages) >= BACKLOG;
}

static bool flush(Engine *engine, Error *error)
{
    const Sink *sink = &engine->setup.sink;
    if (engine->unflushed && !sink->flush(sink->context, error))
        return false;
    engine->unflushed = false;
    return true;
}

static bool has_just_stopped(const Engine *engine)
{
    VEC_EACH(message, &engine->outbox)
        if (message->type == MESSAGE_EVENT && message->event.type == EVENT_STOP)
            return true;
    return false;
}

/* Events are stored before they are sent, so whatever the screen has shown survives a kill. A
 * run whose events cannot be stored has failed, even if it had just come to its end. */
static void publish(Engine *engine)
{
    Error error;
    if (!engine->outbox.count)
        return;
    if (!flush(engine, &error) && (engine->goal.running || has_just_stopped(engine))) {
        emit(engine,
             (Event){EVENT_STOP, .reason = error.message, .stop = {STOP_FAILED, goal_ms(engine)}});
        engine->goal.running = false;
    }
    queue_put(&engine->messages, engine->outbox.at, engine->outbox.count);
    engine->outbox.count = 0;
    eventfd_write(engine->bell, 1);
}

static bool halt(Engine *engine, const Command *command, Text *report, Error *error)
{
    engine->quitting = command->type == COMMAND_QUIT;
    if (engine->quitting)
        jobs_cancel(engine, NODE_ROOT);
    goal_stop(engine, STOP_PAUSED, NULL);
    return true;
}

static bool set_speed(Engine *engine, const Command *command, Text *report, Error *error)
{
    engine->speed = command->count;
    engine->due = 0;
    if (engine->speed)
        text_addf(report, "%" PRId64 " phase%s a second", engine->speed,
                  plural((uint64_t)engine->speed));
    else
        text_add(report, "flat out");
    return true;
}

static bool obey(Engine *engine, const Command *command, Text *report, Error *error)
{
    static Obey *const works[] = {
        [COMMAND_PAUSE] = halt,
        [COMMAND_QUIT] = halt,
        [COMMAND_SPEED] = set_speed,
        [COMMAND_MOVE] = jobs_move,
        [COMMAND_SEAT] = jobs_move,
        [COMMAND_GRAFT] = grafting_obey,
        [COMMAND_BREAK] = breaks_obey,
        [COMMAND_UNBREAK] = breaks_obey,
        [COMMAND_PRUNE] = edit_prune,
        [COMMAND_RESTORE] = edit_restore,
        [COMMAND_ONLY] = edit_only,
        [COMMAND_SCORE] = write_score,
        [COMMAND_ADD] = write_step,
        [COMMAND_EDIT] = write_step,
        [COMMAND_INJECT] = write_heuristic,
        [COMMAND_FALLACY] = write_fallacy,
        [COMMAND_FILE] = write_card,
        [COMMAND_REVISE] = revise_entries,
        [COMMAND_MERGE] = revise_by_merging,
        [COMMAND_BANK] = borrow_obey,
        [COMMAND_SET] = edit_set,
        [COMMAND_TEMPLATE] = edit_template,
        [COMMAND_UNDO] = edit_undo,
        [COMMAND_REDO] = edit_redo,
    };
    if (command->node >= engine->state.tree.nodes.count)
        return fail(error, "no node %u; `tree` lists them", command->node);
    Obey *work = works[command->type];
    bool ok = work ? work(engine, command, report, error) : goal_set(engine, command, error);
    return ok && (work == halt || work == set_speed || flush(engine, error));
}

static void command_free(Command *command)
{
    free((char *)command->name);
    free((char *)command->text);
    grafts_free(&command->grafts);
    cards_free(&command->cards);
}

static void obey_all(Engine *engine)
{
    size_t count;
    Command *commands = queue_take(&engine->commands, &count);
    for (size_t i = 0; i < count; i++) {
        Text report = {0};
        Error error = {0};
        bool ok = obey(engine, &commands[i], &report, &error);
        if (!ok) {
            text_clear(&report);
            text_add(&report, error.message);
        }
        post(engine, (Message){MESSAGE_ACK, .fault = ok ? ERROR_NONE : error.kind,
                               .text = text_take(&report)});
        command_free(&commands[i]);
    }
    free(commands);
}

/* Waking the other thread costs as much as dozens of nodes, so a search that waits for nothing goes
 * on to the end of the millisecond. */
static int pursue(Engine *engine)
{
    int64_t began = clock_ms();
    int sleep_ms;
    do
        sleep_ms = goal_pursue(engine);
    while (!sleep_ms && !engine->domain->ask && !engine->jobs.count && clock_ms() == began);
    return sleep_ms;
}

static void *run(void *context)
{
    Engine *engine = context;
    for (;;) {
        obey_all(engine);
        borrow_receive(engine);
        int sleep_ms = pursue(engine);
        publish(engine);
        if (engine->quitting)
            return NULL;
        client_poll(engine->client, sleep_ms);
    }
}

static Engine *engine_new(const EngineSetup *setup, State state)
{
    Engine *engine = NEW(Engine);
    engine->state = state;
    engine->setup = *setup;
    engine->client = client_new();
    engine->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    engine->stopped = true;
    queue_init(&engine->commands, sizeof(Command));
    queue_init(&engine->messages, sizeof(Message));
    return engine;
}

static bool start_thread(Engine *engine, Error *error)
{
    int fault = engine->bell < 0 ? EMFILE : thread_start(&engine->thread, run, engine);
    if (fault)
        return fail_system(error, "cannot start the search thread: %s", strerror(fault));
    engine->stopped = false;
    return true;
}

Engine *engine_begin(const EngineSetup *setup, const char *domain, const char *problem,
                     const Options *options, Error *error)
{
    Engine *engine = engine_new(setup, state_new());
    engine->domain = domain_find(domain, error);
    if (engine->domain) {
        emit(engine, (Event){EVENT_START, .name = domain, .text = problem});
        for (size_t i = 0; i < OPTION_COUNT; i++)
            emit(engine,
                 (Event){EVENT_SET, .name = option_table[i].name, .text = options->texts[i]});
        for (size_t i = 0; setup->evidence && i < setup->evidence->count; i++)
            emit(engine, (Event){EVENT_PASSAGE, .name = setup->evidence->at[i].source,
                                 .text = setup->evidence->at[i].text});
    }
    if (engine->domain && flush(engine, error)) {
        publish(engine);
        if (start_thread(engine, error))
            return engine;
    }
    engine_free(engine);
    return NULL;
}

Engine *engine_resume(const EngineSetup *setup, State *state, Error *error)
{
    Engine *engine = engine_new(setup, *state);
    *state = state_new();
    engine->domain = domain_find(engine->state.domain, error);
    if (engine->domain &&
        scorers_parse(engine->state.options.prm, engine->domain, &engine->scorers, error)) {
        recall_states(engine);
        breaks_load(engine);
        rules_load(engine);
        if (start_thread(engine, error))
            return engine;
    }
    engine_free(engine);
    return NULL;
}

void engine_send(Engine *engine, const Command *command)
{
    Command copy = *command;
    copy.name = string_copy(command->name);
    copy.text = string_copy(command->text);
    queue_put(&engine->commands, &copy, 1);
    client_wake(engine->client);
}

const Domain *engine_domain(const Engine *engine)
{
    return engine->domain;
}

int engine_fd(const Engine *engine)
{
    return engine->bell;
}

Message *engine_receive(Engine *engine, size_t *count)
{
    eventfd_t rings;
    eventfd_read(engine->bell, &rings);
    Message *messages = queue_take(&engine->messages, count);
    if (*count >= BACKLOG)
        client_wake(engine->client);
    return messages;
}

bool engine_stop(Engine *engine, Error *error)
{
    if (engine->stopped)
        return true;
    engine_send(engine, &(Command){.type = COMMAND_QUIT});
    pthread_join(engine->thread, NULL);
    engine->stopped = true;
    librarian_free(engine->librarian);
    return flush(engine, error);
}

const State *engine_state(const Engine *engine)
{
    return &engine->state;
}

void engine_free(Engine *engine)
{
    Error ignored;
    size_t count;
    engine_stop(engine, &ignored);
    Message *unread = queue_take(&engine->messages, &count);
    for (size_t i = 0; i < count; i++)
        free(unread[i].text);
    free(unread);

    client_free(engine->client);
    close(engine->bell);
    queue_free(&engine->commands);
    queue_free(&engine->messages);
    VEC_FREE(&engine->outbox);
    VEC_FREE(&engine->jobs);
    VEC_EACH(walk, &engine->walks)
        VEC_FREE(&walk->tips);
    VEC_FREE(&engine->walks);
    map_free(&engine->firsts);
    map_free(&engine->grafted);
    map_free(&engine->looked_up);
    rules_free(engine);
    breaks_free(engine);
    state_free(&engine->state);
    free(engine);
}
