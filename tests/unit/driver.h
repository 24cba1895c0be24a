/* The real engine, followed as the screen follows it: by its messages. */
#pragma once

#include "search/engine/engine.h"
#include "sessions/session.h"

typedef struct {
    Engine *engine;
    Session *session;
    Endpoint *endpoint;
    Arena arena;
    State state;       /* built from the messages alone */
    VEC(Event) events; /* all that were received */
    Map streamed;      /* the calls that have begun to reply */
    int unanswered;    /* commands */
    bool running, refused;
} Driver;

/* `settings` ends with a NULL name. */
Driver *driver_begin(const char *puzzle, const Setting *settings);

/* The same for a problem in words, with the server at `url` in every role. */
Driver *driver_begin_with_model(const char *url, const char *problem, const Setting *settings);

/* Stops the engine, and starts another from a replay of its session. */
void driver_resume(Driver *driver);

/* Sends a command and waits until the search is at rest. Returns whether it was accepted. */
bool driver_do(Driver *driver, Command command);

/* Sends a command and does not wait. */
void driver_send(Driver *driver, Command command);

/* Waits for some messages, and applies them. */
void driver_receive(Driver *driver);

/* Adds the events as they are stored, but for the stops, which hold the time. */
void driver_write_events(const Driver *driver, Text *lines);

/* Checks that the engine, its messages and its session file give one state, and frees all. */
void driver_end(Driver *driver);
