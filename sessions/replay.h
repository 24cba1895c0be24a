/* Reading a session file back into states. The file is data: nothing in it is trusted. */
#pragma once

#include "search/base/arena.h"
#include "search/core/state.h"

#define SESSION_FORMAT "prism-session"
enum { SESSION_VERSION = 1 };

typedef struct {
    State *state; /* a new one */
    Arena *arena;
    /* If not NULL, sees each event just before it is applied. Returning false ends the replay. */
    bool (*observe)(void *context, const Event *event);
    void *context;

    int64_t length; /* afterwards: how many bytes of the file are whole lines */
    bool torn;      /* and whether there were more, which are ignored */
} Replay;

/* `name` is for messages. */
bool replay_descriptor(int fd, const char *name, Replay *replay, Error *error);
bool replay_file(const char *path, Replay *replay, Error *error);

/* Opens a regular file for reading, or returns -1. */
int replay_open(const char *path, Error *error);
