#include "sessions/session.h"

#include "search/base/path.h"
#include "search/base/version.h"
#include "sessions/codec.h"
#include "sessions/folder.h"
#include "sessions/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct Session {
    int fd;
    char *path;
    bool ours;              /* prism chose its name, in this run */
    bool ragged;            /* part of a line follows `length`, and must go before the next write */
    _Atomic int64_t length; /* how much of the file is whole lines */
    Text buffer;
};

static const char *name_of(const Session *session)
{
    return session->path ? session->path : "the unsaved session";
}

/* A file system with no locks is no reason to refuse. */
static bool lock(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/* Returns a locked descriptor, or -1. An empty file, such as mktemp makes, holds nothing to lose.
 */
static int create_file(const char *path, Error *error)
{
    struct stat status;
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
    if (fd < 0) {
        fail_system(error, "cannot write %s: %s", path, strerror(errno));
    } else if (!lock(fd) || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size) {
        fail(error,
             "%s exists, and prism overwrites nothing; choose another name, or go on with "
             "it by `prism open %s`",
             path, path);
        close(fd);
        fd = -1;
    }
    return fd;
}

static Session *session_new(Destination destination, const char *problem, Error *error)
{
    Session *session = NEW(Session);
    if (destination.nowhere) {
        if ((session->fd = memfd_create("prism-session", MFD_CLOEXEC)) < 0)
            fail_system(error, "cannot make a temporary file: %s", strerror(errno));
    } else if (destination.path) {
        session->path = alloc_string(destination.path);
        session->fd = create_file(destination.path, error);
    } else if ((session->fd = folder_create(problem, &session->path, error)) >= 0) {
        session->ours = lock(session->fd);
    }
    if (session->fd >= 0)
        return session;
    session_close(session, true);
    return NULL;
}

Session *session_create(Destination destination, const char *problem, Error *error)
{
    Session *session = session_new(destination, problem, error);
    char created[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    if (session)
        text_addf(&session->buffer,
                  "{\"format\":\"%s\",\"version\":%d,\"prism\":\"%s\",\"created\":\"%s\"}\n",
                  SESSION_FORMAT, SESSION_VERSION, PRISM_VERSION, created);
    return session;
}

static bool copy_bytes(int from, int to, int64_t length, const char *name, Error *error)
{
    char chunk[1 << 16];
    for (int64_t at = 0; at < length;) {
        ssize_t count = pread(from, chunk, (size_t)MIN_OF(length - at, (int64_t)sizeof chunk), at);
        if (count <= 0 || !write_all(to, chunk, (size_t)count))
            return fail_system(error, "cannot write %s: %s", name, strerror(count ? errno : EIO));
        at += count;
    }
    return true;
}

static Session *continue_in_copy(int fd, Destination destination, const Replay *replay,
                                 Error *error)
{
    Session *copy = session_new(destination, state_problem(replay->state), error);
    if (!copy)
        return NULL;
    copy->length = replay->length;
    if (copy_bytes(fd, copy->fd, replay->length, name_of(copy), error))
        return copy;
    session_close(copy, false);
    return NULL;
}

Session *session_copy(int fd, const char *name, Replay *replay, Error *error)
{
    return replay_descriptor(fd, name, replay, error)
               ? continue_in_copy(fd, (Destination){.nowhere = true}, replay, error)
               : NULL;
}

/* Returns a descriptor that may be written, or -1 with what stands in the way. */
static int take_over(const char *path, const char **obstacle)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    *obstacle = fd < 0 ? "is read-only" : lock(fd) ? NULL : "is in use by another prism";
    if (fd < 0 || !*obstacle)
        return fd;
    close(fd);
    return -1;
}

Session *session_open(const char *path, Destination destination, Replay *replay, Text *notice,
                      Error *error)
{
    int reader = replay_open(path, error);
    if (reader < 0)
        return NULL;
    const char *obstacle = NULL;
    int writer = destination.path || destination.nowhere ? -1 : take_over(path, &obstacle);
    Session *session = NULL;
    if (!replay_descriptor(reader, path, replay, error)) {
        if (writer >= 0)
            close(writer);
    } else if (writer < 0) {
        session = continue_in_copy(reader, destination, replay, error);
    } else {
        session = NEW(Session);
        session->fd = writer;
        session->path = alloc_string(path);
        session->length = replay->length;
        session->ragged = replay->torn;
    }
    close(reader);
    if (session && obstacle)
        text_addf(notice, "%s %s, so any changes go to a copy", path, obstacle);
    else if (session && replay->torn)
        text_addf(notice, "%s ended in the middle of a line, which was dropped", path);
    return session;
}

void session_close(Session *session, bool keep)
{
    if (!session)
        return;
    if (session->ours && !keep)
        unlink(session->path);
    if (session->fd >= 0)
        close(session->fd);
    text_free(&session->buffer);
    free(session->path);
    free(session);
}

static int64_t write_event(void *context, const Event *event)
{
    Session *session = context;
    int64_t offset = session->length + (int64_t)session->buffer.length;
    codec_write(&session->buffer, event);
    return offset;
}

static bool flush(void *context, Error *error)
{
    Session *session = context;
    bool ok = (!session->ragged || ftruncate(session->fd, session->length) == 0) &&
              lseek(session->fd, session->length, SEEK_SET) >= 0 &&
              write_all(session->fd, session->buffer.data, session->buffer.length);
    session->ragged = !ok;
    if (!ok)
        return fail_system(error, "cannot write %s: %s; what is unsaved is kept for the next try",
                           name_of(session), strerror(errno));
    session->length += (int64_t)session->buffer.length;
    text_clear(&session->buffer);
    return true;
}

Sink session_sink(Session *session)
{
    return (Sink){write_event, flush, session};
}

const char *session_path(const Session *session)
{
    return session ? session->path : NULL;
}

bool session_save(Session *session, const char *path, Error *error)
{
    int fd = create_file(path, error);
    if (fd < 0)
        return false;
    bool ok = copy_bytes(session->fd, fd, session->length, path, error);
    if (close(fd) != 0 && ok)
        ok = fail_system(error, "cannot write %s: %s", path, strerror(errno));
    if (!ok)
        unlink(path);
    return ok;
}

Session *session_fork(Session *session, Replay *replay, Error *error)
{
    if (!replay_descriptor(session->fd, name_of(session), replay, error))
        return NULL;
    return continue_in_copy(session->fd, (Destination){.nowhere = !session->path}, replay, error);
}

cJSON *session_read(Session *session, int64_t offset, Event *event, Error *error)
{
    Lines lines = {.fd = session->fd, .next = offset};
    cJSON *json = NULL;
    if (lines_next(&lines, error) == LINE_READ)
        json = json_parse(text_string(&lines.line), lines.line.length, error);
    lines_free(&lines);
    if (json && codec_read(json, event, error) && event_is_paper(event))
        return json;
    cJSON_Delete(json);
    fail_system(error, "that call cannot be read back from %s", name_of(session));
    return NULL;
}
