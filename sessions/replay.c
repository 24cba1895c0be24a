#include "sessions/replay.h"

#include "search/base/utf8.h"
#include "search/core/schema.h"
#include "sessions/codec.h"
#include "sessions/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_header(Lines *lines, const char *name, Error *error)
{
    LineResult result = lines_next(lines, error);
    if (result == LINE_FAILED && error->kind == ERROR_SYSTEM)
        return fail_system(error, "cannot read %s: %s", name, error->message);
    if (result == LINE_END)
        return fail(error, "%s is empty", name);

    const char *line = text_string(&lines->line);
    size_t mark = (size_t)(utf8_skip_mark(line) - line);
    cJSON *header = json_parse(line + mark, lines->line.length - mark, error);
    bool ours = string_equal(json_string(header, "format"), SESSION_FORMAT);
    int64_t version = json_integer(header, "version", 0);
    cJSON_Delete(header);
    if (!ours || version < 1)
        return fail(error, "%s:1: not a session; expected {\"format\":\"%s\",\"version\":%d,...}",
                    name, SESSION_FORMAT, SESSION_VERSION);
    if (version > SESSION_VERSION)
        return fail(error,
                    "%s is a session of format version %" PRId64 ", and this prism reads up to "
                    "version %d; use a newer prism",
                    name, version, SESSION_VERSION);
    return true;
}

static bool read_event(const Lines *lines, Replay *replay, Event *event, Error *error)
{
    cJSON *json = json_parse(text_string(&lines->line), lines->line.length, error);
    bool ok = json && codec_read(json, event, error) && state_check(replay->state, event, error);
    if (ok) {
        event_keep(event, replay->arena);
        if (event_is_paper(event))
            event->paper.offset = lines->offset;
    }
    cJSON_Delete(json);
    return ok;
}

static bool read_events(Lines *lines, Replay *replay, Error *error)
{
    LineResult result;
    size_t count = 0;
    while ((result = lines_next(lines, error)) == LINE_READ) {
        Event event;
        if (!*string_skip_space(text_string(&lines->line)) &&
            strlen(text_string(&lines->line)) == lines->line.length)
            continue;
        if (!read_event(lines, replay, &event, error))
            return false;
        if (replay->history)
            history_record(replay->history, replay->state, &event);
        else
            state_apply(replay->state, &event);
        if (++count == replay->limit)
            break;
    }
    replay->length = lines->next;
    replay->torn = result == LINE_TORN;
    return result != LINE_FAILED;
}

bool replay_descriptor(int fd, const char *name, Replay *replay, Error *error)
{
    Lines lines = {.fd = fd};
    bool ok = check_header(&lines, name, error);
    if (ok && !(ok = read_events(&lines, replay, error)))
        error_set(error, error->kind,
                  "%s:%ld: %s; the lines before it still open, from a copy cut "
                  "there",
                  name, lines.number, error->message);
    if (ok && !replay->state->tree.nodes.count)
        ok = fail(error, "%s holds no search", name);
    lines_free(&lines);
    return ok;
}

int replay_open(const char *path, Error *error)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        fail(error, "cannot open %s: %s", path, strerror(errno));
    } else if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        fail(error, "%s is not a file; name a saved session", path);
        close(fd);
        fd = -1;
    }
    return fd;
}

bool replay_recognises(const char *path)
{
    /* Opening a named pipe, even for a moment, would use up its writer. */
    struct stat status;
    char start[256] = {0};
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    bool read = pread(fd, start, sizeof start - 1, 0) > 0;
    close(fd);
    start[strcspn(start, "\n")] = '\0';
    return read && strstr(start, "\"" SESSION_FORMAT "\"");
}

bool replay_file(const char *path, Replay *replay, Error *error)
{
    int fd = replay_open(path, error);
    if (fd < 0)
        return false;
    bool ok = replay_descriptor(fd, path, replay, error);
    close(fd);
    return ok;
}
