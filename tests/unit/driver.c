#include "tests/unit/unit.h"

#include "tests/unit/driver.h"

#include "search/engine/catalog.h"
#include "sessions/codec.h"
#include "tests/unit/sample.h"

#include <poll.h>

/* Only a hang takes this long. */
enum { PATIENCE_MS = 20000 };

void driver_receive(Driver *driver)
{
    if (poll(&(struct pollfd){engine_fd(driver->engine), POLLIN}, 1, PATIENCE_MS) != 1)
        fail_msg("the engine hangs");
    size_t count;
    Message *messages = engine_receive(driver->engine, &count);
    for (Message *message = messages; count--; message++) {
        if (message->type == MESSAGE_EVENT) {
            sample_apply(&driver->state, message->event);
            VEC_PUSH(&driver->events, message->event);
            driver->running &= message->event.type != EVENT_STOP;
        } else if (message->type == MESSAGE_STREAM) {
            map_put(&driver->streamed, message->event.call, 1);
        } else if (message->type == MESSAGE_ACK) {
            driver->unanswered--;
            driver->refused = message->fault != ERROR_NONE;
        } else {
            driver->running = true;
        }
        free(message->text);
    }
    free(messages);
}

void driver_send(Driver *driver, Command command)
{
    engine_send(driver->engine, &command);
    driver->unanswered++;
}

bool driver_do(Driver *driver, Command command)
{
    driver_send(driver, command);
    while (driver->unanswered || driver->running)
        driver_receive(driver);
    return !driver->refused;
}

static EngineSetup setup_of(Driver *driver)
{
    EngineSetup setup = {.arena = &driver->arena, .sink = session_sink(driver->session)};
    for (Role role = 0; role < ROLE_COUNT; role++)
        setup.endpoints[role] = driver->endpoint;
    return setup;
}

static Driver *begin(Endpoint *endpoint, const char *problem, const Setting *settings)
{
    Error error;
    const Domain *domain = domain_find(endpoint ? "reasoning" : "countdown", &error);
    SettingList list = {0};
    for (; settings->name; settings++)
        assert_true(settings_add(&list, domain, *settings, &error));
    Options options = options_for(domain, &list);
    VEC_FREE(&list);

    Driver *driver = NEW(Driver);
    driver->endpoint = endpoint;
    driver->state = state_new();
    driver->session = session_create((Destination){.nowhere = true}, problem, &error);
    EngineSetup setup = setup_of(driver);
    driver->engine = engine_begin(&setup, domain->name, problem, &options, &error);
    assert_non_null(driver->engine);
    driver_do(driver, (Command){COMMAND_PAUSE});
    return driver;
}

Driver *driver_begin(const char *puzzle, const Setting *settings)
{
    return begin(NULL, puzzle, settings);
}

Driver *driver_begin_with_model(const char *url, const char *problem, const Setting *settings)
{
    Error error;
    Endpoint *endpoint = endpoint_remote(url, NULL, (ApiKey){0}, &error);
    assert_non_null(endpoint);
    return begin(endpoint, problem, settings);
}

static State stop_and_replay(Driver *driver)
{
    Error error;
    State replayed = state_new();
    assert_true(engine_stop(driver->engine, &error));
    Session *copy = session_fork(driver->session, &(Replay){&replayed, &driver->arena}, &error);
    if (!copy)
        fail_msg("%s", error.message);
    session_close(copy, false);
    assert_same_state(engine_state(driver->engine), &driver->state);
    assert_same_state(engine_state(driver->engine), &replayed);
    engine_free(driver->engine);
    return replayed;
}

void driver_resume(Driver *driver)
{
    Error error;
    State replayed = stop_and_replay(driver);
    EngineSetup setup = setup_of(driver);
    driver->engine = engine_resume(&setup, &replayed, &error);
    assert_non_null(driver->engine);
    state_free(&replayed);
}

void driver_write_events(const Driver *driver, Text *lines)
{
    VEC_EACH(event, &driver->events)
        if (event->type != EVENT_STOP)
            codec_write(lines, event);
}

void driver_end(Driver *driver)
{
    State replayed = stop_and_replay(driver);
    state_free(&replayed);
    state_free(&driver->state);
    session_close(driver->session, false);
    arena_free(&driver->arena);
    VEC_FREE(&driver->events);
    map_free(&driver->streamed);
    endpoint_free(driver->endpoint);
    free(driver);
}
