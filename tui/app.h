/* One open search, as the main thread has it: its own copy of the state, the view, and the commands
 * waiting their turn. The screen, line mode and `solve` are three fronts on this.
 *
 * Commands wait in two lanes. One in either lane is over when the engine has acknowledged it; a
 * scripted `run` also holds its own lane until the search stops, while keys go on working. */
#pragma once

#include "render/view.h"
#include "sessions/session.h"
#include "tui/command.h"
#include "tui/config.h"
#include "tui/models.h"

/* A command that has been given and is not yet over. */
typedef struct {
    char *line;
    char *place; /* FILE:LINE, or NULL */
    bool scripted;
    bool silent; /* the user did not give it, so only its failure is shown */
    int depth;   /* of `source` within `source` */
} Order;

typedef VEC(Order) OrderList;

typedef struct {
    /* Shows the end of a command: `error` if that is not NULL, or else `result`. */
    void (*present)(App *app, const Order *order, Result *result, const Error *error);
    /* If not NULL, hears each event once it has been applied. */
    void (*observe)(App *app, const Event *event);
    /* If not NULL, there is a screen, and this opens its prompt. */
    void (*open_prompt)(App *app, const char *text);
} Front;

struct App {
    const Front *front;
    Config config;
    Preferences preferences;
    bool json;
    Text notice; /* what the user should be told at the start */

    Arena arena;
    Session *session; /* NULL if nothing is stored at all */
    Models models;
    Engine *engine;
    State state;
    View view;

    OrderList keys, script;
    Order current;  /* being carried out, or awaiting its ack; `line` is NULL if there is none */
    Order watching; /* a scripted run, awaiting the stop */
    bool asked, watches; /* what `current` has done: sent a command; and wants to see it through */
    bool quiet;          /* `current` needs no echo */
    char *sought;        /* the text of the last `find` */

    bool changed; /* the session has gained something worth keeping */
    bool quitting;
    ErrorKind fault; /* the worst of any scripted command's, for the exit status */
};

/* Queues a command from a key or the prompt; or from a script. */
void app_type(App *app, const char *line);
void app_script(App *app, const char *line);

/* Queues a command that the user did not give, ahead of any script. Only its failure is shown. */
PRINTF_LIKE(2) void app_arrange(App *app, const char *format, ...);

/* Queues a file's commands ahead of the rest of the script, or else after it. */
bool app_source(App *app, const char *path, bool ahead, Error *error);

/* Takes in what the engine has sent, and runs the commands whose turn has come. It never waits. */
void app_pump(App *app);

/* Whether no command is waiting or under way. */
bool app_is_idle(const App *app);

/* For commands: sends one to the engine, whose ack becomes the result. */
bool app_ask(App *app, Command command);

/* The same for one that starts the search. In a script, the result is how the search stopped. */
bool app_ask_and_watch(App *app, Command command);

/* Ends the search and frees all. Returns the exit status. */
int app_close(App *app);
