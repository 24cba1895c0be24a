/* A session file, open for recording. It is only ever appended to, by one process at a time.
 * The sink is for the engine's thread; the functions that read are safe beside it. */
#pragma once

#include "search/base/json.h"
#include "search/engine/engine.h"
#include "sessions/replay.h"

typedef struct Session Session;

/* Where to record. With neither, a new file in the sessions folder. */
typedef struct {
    const char *path; /* a file that does not exist yet, or is empty */
    bool nowhere;     /* a file with no name, which is gone when it is closed */
} Destination;

/* The problem only lends a few words to the file's name. Returns NULL on failure. */
Session *session_create(Destination destination, const char *problem, Error *error);

/* Replays a session and readies it to go on. It goes on in a copy if a destination is given, or if
 * the file is read-only or in use. Whatever the user should know is added to `notice`. */
Session *session_open(const char *path, Destination destination, Replay *replay, Text *notice,
                      Error *error);

/* The same from a descriptor, in a copy that has no name. */
Session *session_copy(int fd, const char *name, Replay *replay, Error *error);

/* `keep` false removes the file if prism chose its name just now: nothing came of it. */
void session_close(Session *session, bool keep);

Sink session_sink(Session *session);
const char *session_path(const Session *session); /* NULL if it has no name */

/* Copies all that is stored so far to a new file. */
bool session_save(Session *session, const char *path, Error *error);

/* Replays as much as `replay` asks for, and starts a new session that holds just that much. It has
 * a name in the sessions folder, unless the old one had none. */
Session *session_fork(Session *session, Replay *replay, Error *error);

/* Reads the event at an offset, bulk and all. Its strings point into the result, or that is NULL.
 */
cJSON *session_read(Session *session, int64_t offset, Event *event, Error *error);
