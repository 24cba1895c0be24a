/* One open search, as the main thread has it: its own copy of the state, the view, and the commands
 * waiting their turn. The screen, line mode and `solve` are three fronts on this.
 *
 * Commands wait in two lanes. One in either lane is over when the engine has acknowledged it; a
 * scripted `run` also holds its own lane until the search stops, while keys go on working. */
#pragma once

#include "render/view.h"
#include "sessions/corpus/library.h"
#include "sessions/import/follow.h"
#include "sessions/session.h"
#include "tui/bank/banking.h"
#include "tui/bank/browser.h"
#include "tui/bank/drafting.h"
#include "tui/command.h"
#include "tui/config.h"
#include "tui/models.h"
#include "tui/orders.h"
#include "tui/seating.h"
#include "tui/teach/lecture.h"

#include <poll.h>

typedef struct {
    /* Shows the end of a command: `error` if that is not NULL, or else `result`. */
    void (*present)(App *app, const Order *order, Result *result, const Error *error);
    /* If not NULL, hears each event once it has been applied. */
    void (*observe)(App *app, const Event *event);
    /* If not NULL, there is a screen, and this opens its prompt. */
    void (*open_prompt)(App *app, const char *text);
    /* If not NULL, gives the terminal up to another program, or takes it back. */
    void (*lend_terminal)(App *app, bool away);
    /* If not NULL, shows what a slow command is doing. Returns false if the user gives up. */
    bool (*show_wait)(App *app, const char *what);
} Front;

/* The session that a fork came from, until it is sure that the fork is wanted. */
typedef struct {
    Session *session;
    History history;
    size_t position;
    bool changed;
} Former;

/* A step of another session, to be shown before this one goes on. */
typedef struct {
    char *session; /* NULL for none */
    NodeId node;
} Detour;

struct App {
    const Front *front;
    Config config;
    Preferences preferences;
    bool json;
    Text notice; /* what the user should be told at the start */

    Arena arena;
    Session *session; /* NULL if nothing is stored at all */
    Models models;
    Seating seating;
    Engine *engine; /* NULL where the bank is open alone */
    Banking banking;
    Library *library;   /* what retrieval searches, or NULL */
    Follower *follower; /* or NULL */
    bool followed_news; /* it has more to read */
    Former former;

    History history;
    State live, past;
    size_t past_position; /* where in the history `past` is */
    const State *state;   /* whichever of those two is shown; see travel_to() */
    View view;
    Browser browser;
    Drafting drafting;
    Detour detour;
    Lecture lecture;
    Condition *filter; /* or NULL */
    size_t sifted;     /* the position at which the view's sieve was filled */

    OrderList keys, script;
    Order current;  /* being carried out, or awaiting its ack; `line` is NULL if there is none */
    Order watching; /* a scripted run, awaiting the stop */
    Result said;    /* what `current` has to say before its ack does */
    bool asked, watches; /* what `current` has done: sent a command; and wants to see it through */
    unsigned unheeded;   /* acks that are due first, and that nothing waits for */
    bool refused;        /* the last ack said no */
    NodeId added;        /* the step that `current` has added, or 0 */
    bool quiet;          /* `current` needs no echo */
    char *sought;        /* the text of the last `find` */

    bool changed;  /* the session has gained something worth keeping */
    bool attended; /* a person is typing, who can be asked a question */
    bool warned;   /* they have just been told that some entries are not kept */
    bool quitting;
    ErrorKind fault; /* the worst of any scripted command's, for the exit status */
};

/* Takes in what the engine has sent, and runs the commands whose turn has come. It never waits. */
void app_pump(App *app);

/* Only takes in what the engine has sent, for a command that is slow. */
void app_listen(App *app);

/* Sleeps until the engine, a followed file, a signal or `input` has news, or the time is up. With
 * no timeout it uses no CPU. Returns whether anything woke it. */
bool app_wait(App *app, struct pollfd *input, int timeout_ms);

static inline bool app_has_screen(const App *app)
{
    return app->front->open_prompt != NULL;
}

/* Adds a clause to what the user is told at the start. */
PRINTF_LIKE(2) void app_add_notice(App *app, const char *format, ...);

/* Whether no command is waiting or under way. */
bool app_is_idle(const App *app);

/* For commands: sends one to the engine, whose ack becomes the result. One that steers from the
 * past forks first. If it starts the search, a script's result is how the search stopped. */
bool app_ask(App *app, Command command, Error *error);

/* Sends a command whose ack is of no interest. */
void app_tell(App *app, Command command);

void app_tell_of_fork(const App *app, Result *result);

/* Shows the tree, with the cursor on a node. */
void app_go_to(App *app, NodeId id);

void app_lend_terminal(App *app, bool away);

/* Takes over `filter`, which may be NULL. */
void app_set_filter(App *app, Condition *filter, const char *text);

/* Adds how the search stands, as JSON. */
void app_add_status(const App *app, const State *state, cJSON *json);

EngineSetup app_setup(App *app);

/* Ends the engine, and takes in its last events. Returns false if they could not be stored. */
bool app_stop_engine(App *app, Error *error);

/* Ends the search and frees all. Returns the exit status. */
int app_close(App *app);
