/* Reading a session file back into states. The file is data: nothing in it is trusted. */
#pragma once

#include "search/base/arena.h"
#include "search/core/history.h"

#define SESSION_FORMAT "prism-session"
enum { SESSION_VERSION = 1 };

typedef struct {
    State *state; /* a new one */
    Arena *arena;
    History *history; /* or NULL */
    size_t limit;     /* the most events to read; 0 for all */

    int64_t length; /* afterwards: how many bytes of the file are whole lines */
    bool torn;      /* and whether there were more, which are ignored */
} Replay;

/* `name` is for messages. */
bool replay_descriptor(int fd, const char *name, Replay *replay, Error *error);
bool replay_file(const char *path, Replay *replay, Error *error);

/* Whether a file starts as a session does, however damaged the rest may be. */
bool replay_recognises(const char *path);

/* Opens a regular file for reading, or returns -1. */
int replay_open(const char *path, Error *error);
