#include "sessions/import/follow.h"

#include "search/base/utf8.h"
#include "sessions/import/linker.h"
#include "sessions/import/rows.h"
#include "sessions/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK = 1 << 16,
    PIPE_CHUNKS = 16, /* in one go, so that a fast writer cannot hold up the caller */
    TAIL = 256
};

struct Follower {
    char *path;
    const char *name; /* for messages */
    int fd;           /* -1 once a pipe has ended */
    int changes;      /* inotify, or -1 for a pipe */
    off_t offset;
    Text tail; /* the bytes just before `offset`, to notice when they are written over */

    Text line; /* as much as has arrived */
    long number;
    bool overlong;
    Linker linker;
    Error first_fault; /* of this read */
};

static bool watch(Follower *follower, uint32_t events)
{
    return inotify_add_watch(follower->changes, follower->path, events) >= 0;
}

/* Opening the file while that is watched for leaves one event waiting, which stands for all that
 * the file holds already. Its folder is watched for another file taking its name. */
static bool open_file(Follower *follower)
{
    follower->changes = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (follower->changes < 0 || !watch(follower, IN_OPEN))
        return false;
    follower->fd = open(follower->path, O_RDONLY | O_CLOEXEC);
    if (follower->fd < 0)
        return false;
    char *copy = alloc_string(follower->path);
    inotify_add_watch(follower->changes, dirname(copy), IN_CREATE | IN_MOVED_TO);
    free(copy);
    return watch(follower, IN_MODIFY);
}

static bool open_source(Follower *follower, bool piped)
{
    struct stat status;
    if ((piped ? fstat(STDIN_FILENO, &status) : stat(follower->path, &status)) != 0)
        return false;
    if (S_ISREG(status.st_mode))
        return open_file(follower);
    if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    follower->fd = piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                         : open(follower->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return follower->fd >= 0;
}

Follower *follower_open(const char *path, Error *error)
{
    bool piped = string_equal(path, "-");
    Follower *follower = NEW(Follower);
    follower->path = alloc_string(piped ? "/dev/stdin" : path);
    follower->name = piped ? "standard input" : follower->path;
    follower->fd = follower->changes = -1;
    if (open_source(follower, piped))
        return follower;
    fail(error, "cannot follow %s: %s", follower->name, strerror(errno));
    follower_close(follower);
    return NULL;
}

void follower_close(Follower *follower)
{
    if (!follower)
        return;
    if (follower->fd >= 0)
        close(follower->fd);
    if (follower->changes >= 0)
        close(follower->changes);
    text_free(&follower->tail);
    text_free(&follower->line);
    linker_free(&follower->linker);
    free(follower->path);
    free(follower);
}

int follower_fd(const Follower *follower)
{
    return follower->changes >= 0 ? follower->changes : follower->fd;
}

const char *follower_problem(const Follower *follower)
{
    return follower->linker.problem;
}

static void note_fault(Follower *follower, const Error *error)
{
    if (!follower->first_fault.kind)
        follower->first_fault = *error;
}

static bool read_line(Follower *follower, Error *error)
{
    const char *name = follower->name, *bytes = text_string(&follower->line);
    long number = follower->number;
    if (follower->overlong)
        return fail(error, "%s:%ld: expected a line of at most %d MiB", name, number,
                    LINE_LIMIT >> 20);
    if (strlen(bytes) != follower->line.length)
        return fail(error, "%s:%ld: expected a line of JSON in UTF-8", name, number);
    Text line = {0};
    utf8_add_valid(&line, utf8_skip_mark(bytes));
    Rows rows = {0};
    bool ok = rows_parse(text_string(&line), name, number, &rows, error);
    for (size_t i = 0; ok && i < rows.count; i++)
        ok = linker_add_row(&follower->linker, rows.at[i].json, number, error) ||
             fail(error, "%s:%ld: %s", name, number, error->message);
    rows_free(&rows);
    text_free(&line);
    return ok;
}

static void end_line(Follower *follower)
{
    Error error;
    follower->number++;
    if (!read_line(follower, &error))
        note_fault(follower, &error);
    text_clear(&follower->line);
    follower->overlong = false;
}

static void take_bytes(Follower *follower, const char *bytes, size_t count)
{
    for (const char *end = bytes + count; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t length = (size_t)((newline ? newline : end) - bytes);
        follower->overlong |= follower->line.length + length > LINE_LIMIT;
        if (!follower->overlong)
            text_add_bytes(&follower->line, bytes, length);
        if (newline)
            end_line(follower);
        bytes = newline ? newline + 1 : end;
    }
}

static void end_pipe(Follower *follower)
{
    close(follower->fd);
    follower->fd = -1;
    end_line(follower);
    Error error;
    long number;
    if (!linker_check(&follower->linker, &number, &error)) {
        fail(&error, "%s:%ld: %s", follower->name, number, error.message);
        note_fault(follower, &error);
    }
}

/* Other programs share standard input, so it is polled rather than made non-blocking. */
static void read_pipe(Follower *follower)
{
    char chunk[CHUNK];
    for (int i = 0; i < PIPE_CHUNKS && follower->fd >= 0; i++) {
        if (poll(&(struct pollfd){.fd = follower->fd, .events = POLLIN}, 1, 0) <= 0)
            return;
        ssize_t count = read(follower->fd, chunk, sizeof chunk);
        if (count > 0)
            take_bytes(follower, chunk, (size_t)count);
        else if (!count || (errno != EAGAIN && errno != EINTR))
            end_pipe(follower);
    }
}

/* Moves to the file that has taken this one's name, if any has. */
static bool reopen_if_replaced(Follower *follower)
{
    struct stat named, held;
    if (stat(follower->path, &named) != 0 || fstat(follower->fd, &held) != 0 ||
        !S_ISREG(named.st_mode) || (named.st_ino == held.st_ino && named.st_dev == held.st_dev))
        return false;
    int fd = watch(follower, IN_MODIFY) ? open(follower->path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    close(follower->fd);
    follower->fd = fd;
    return true;
}

/* The size alone would miss a file that was emptied and has already grown back. */
static bool was_rewritten(const Follower *follower)
{
    char now[TAIL];
    size_t length = follower->tail.length;
    return pread(follower->fd, now, length, follower->offset - (off_t)length) != (ssize_t)length ||
           memcmp(now, text_string(&follower->tail), length) != 0;
}

static void start_again(Follower *follower)
{
    follower->offset = follower->number = 0;
    follower->overlong = false;
    text_clear(&follower->tail);
    text_clear(&follower->line);
    linker_restart(&follower->linker);
}

static void remember_tail(Text *tail, const char *bytes, size_t count)
{
    text_add_bytes(tail, bytes, count);
    if (tail->length > TAIL) {
        memmove(tail->data, tail->data + tail->length - TAIL, TAIL);
        text_truncate(tail, TAIL);
    }
}

/* The events go first: whatever is written after them, and so whatever lies beyond the size seen
 * here, raises another. */
static void read_file(Follower *follower)
{
    char chunk[CHUNK];
    while (read(follower->changes, chunk, sizeof chunk) > 0 || reopen_if_replaced(follower))
        continue;
    if (was_rewritten(follower))
        start_again(follower);
    off_t size = lseek(follower->fd, 0, SEEK_END);
    ssize_t count;
    while (follower->offset < size &&
           (count = pread(follower->fd, chunk, sizeof chunk, follower->offset)) > 0) {
        follower->offset += count;
        remember_tail(&follower->tail, chunk, (size_t)count);
        take_bytes(follower, chunk, (size_t)count);
    }
}

bool follower_read(Follower *follower, GraftList *grafts, Error *error)
{
    follower->first_fault.kind = ERROR_NONE;
    if (follower->changes >= 0)
        read_file(follower);
    else
        read_pipe(follower);
    linker_take(&follower->linker, grafts);
    if (follower->first_fault.kind)
        *error = follower->first_fault;
    return !follower->first_fault.kind;
}
