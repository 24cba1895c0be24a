#include "tests/bench/sprint.h"

#include "search/domains/countdown/countdown.h"
#include "search/engine/catalog.h"

#include <poll.h>
#include <stdio.h>

void require(bool ok, const Error *error)
{
    if (ok)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit((int)error->kind);
}

double seconds_by(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static Options options_of(Course course)
{
    const Setting settings[] = {{"method", course.method},
                                {"limit-nodes", course.nodes},
                                {"seed", course.seed},
                                {"rollouts", "1000000"},
                                {"settle", "0"}};
    SettingList list = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        require(settings_add(&list, &countdown_domain, settings[i], &error), &error);
    Options options = options_for(&countdown_domain, &list);
    VEC_FREE(&list);
    return options;
}

void sprint_begin(Sprint *sprint, Course course)
{
    Error error;
    Options options = options_of(course);
    EngineSetup setup = {&sprint->arena};
    *sprint = (Sprint){0};
    if (course.path) {
        sprint->session = session_create((Destination){course.path}, course.puzzle, &error);
        require(sprint->session != NULL, &error);
        setup.sink = session_sink(sprint->session);
    }
    sprint->engine = engine_begin(&setup, countdown_domain.name, course.puzzle, &options, &error);
    require(sprint->engine != NULL, &error);
    sprint->began = seconds_by(CLOCK_MONOTONIC);
    engine_send(sprint->engine, &(Command){.type = COMMAND_RUN});
}

void sprint_receive(Sprint *sprint, void (*take)(void *context, const Event *event), void *context)
{
    size_t count;
    poll(&(struct pollfd){engine_fd(sprint->engine), POLLIN}, 1, -1);
    Message *messages = engine_receive(sprint->engine, &count);
    for (Message *message = messages; count--; message++) {
        if (message->type == MESSAGE_EVENT && take)
            take(context, &message->event);
        sprint->stopped |= message->type == MESSAGE_EVENT && message->event.type == EVENT_STOP;
        free(message->text);
    }
    free(messages);
}

size_t sprint_end(Sprint *sprint)
{
    Error error;
    require(engine_stop(sprint->engine, &error), &error);
    size_t nodes = engine_state(sprint->engine)->tree.nodes.count;
    engine_free(sprint->engine);
    session_close(sprint->session, true);
    arena_free(&sprint->arena);
    return nodes;
}
