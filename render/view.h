/* What the person is looking at: all that the screen shows besides the State. Key bindings and help
 * arrive here as data, so drawing knows nothing of commands. */
#pragma once

#include "render/draft.h"
#include "render/drawer.h"
#include "render/sieve.h"
#include "search/batch/race.h"
#include "search/core/history.h"

typedef enum { TAB_STEP, TAB_WHY, TAB_TRAJECTORY, TAB_ANSWERS, TAB_EVENTS, TAB_COUNT } Tab;

/* A call in flight. */
typedef struct {
    CallId call;
    NodeId node;
    Role role;
    int64_t since;
    char *text; /* what it has said so far, or NULL */
} Pending;

typedef VEC(Pending) PendingList;

typedef struct {
    const char *key, *label;
} Hint;

typedef VEC(Hint) HintList;

/* The prompt, while it is open. */
typedef struct {
    const char *prompt; /* NULL while it is closed */
    const char *line;
    size_t point;
    const char *help;
} Typing;

/* The Teach view. A selection takes a frame for each level; any other phase takes one. */
typedef struct {
    bool open;
    RolloutId rollout; /* the next three hold only while its selection is shown */
    int level;
    bool answered;
    NodeId guess;  /* a child; the parent, for expanding it; or NODE_NONE, for giving up */
    size_t pinned; /* the position at which the user last moved the cursor */

    bool guessing;
    int guesses, right;
    bool trying; /* another c */
    double c;

    int playing;        /* 1 forwards, -1 backwards, or 0 */
    bool begun;         /* a frame has been asked for since then */
    int64_t tempo, due; /* frames a second, and when by the clock the next is due */
    size_t lap;         /* of a race: how many rollouts are shown */
} Teaching;

/* A lesson's words, under whichever view is shown. */
typedef struct {
    bool lesson;
    char *title, *cue; /* the chapter, and what the student is to do; either may be NULL */
    Page text;
} Band;

typedef struct {
    int width, height;
    bool ascii, raw; /* no box drawing; LaTeX as it was written */

    NodeId cursor;
    int cursor_row; /* where in the outline it stays, if there are rows enough above it */
    Map folds;      /* the user's choices, by node */
    bool follow;
    Tab tab;
    char *filter; /* as it was typed, or NULL */
    Sieve sieve;

    bool running;
    bool watching; /* another program's search, as it is written */
    char *waiting; /* what holds the search up, or NULL */
    int64_t speed, now;
    PendingList pending;

    /* The whole search, of which the state being drawn may be an earlier moment. */
    const History *history;
    const State *live, *shown;
    bool past;
    size_t position;  /* while `past` */
    bool list_events; /* the Events view has the place of the panes */

    Drawer drawer; /* or, while this is open, the Memory view has */
    Draft draft;   /* and this goes over either */
    Teaching teaching;
    Race race; /* if there is one, it goes over the Teach view */
    Band band;
    bool offering; /* the message asks whether to keep the user's entries before quitting */

    char *title; /* of the full-screen page, or NULL if there is none */
    Page page;
    int scroll;

    Page echo;    /* the command that was last given */
    Page message; /* what came of it; if empty, the latest event is told instead */
    HintList hints;
    Typing typing;
} View;

/* Takes note of an event from the engine. */
void view_observe(View *view, const Event *event);

size_t view_position(const View *view);

/* The calls in flight; in the past, none. */
const PendingList *view_pending(const View *view);

/* Takes over `text`. */
void view_stream(View *view, CallId call, char *text);

/* Takes over `page`. */
void view_open_page(View *view, const char *title, Page *page);
void view_close_page(View *view);

/* Closes whatever has the place of the tree. */
void view_show_tree(View *view);

void view_free(View *view);
