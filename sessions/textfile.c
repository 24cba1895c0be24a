#include "sessions/textfile.h"

#include "search/base/path.h"
#include "search/base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_bytes(const char *path, size_t limit, Text *bytes, Error *error)
{
    bool piped = string_equal(path, "-");
    int fd = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    char chunk[1 << 16];
    struct stat status;
    bool large = fd >= 0 && !piped && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                 (size_t)status.st_size > limit;
    ssize_t count = large ? 0 : -1;
    while (fd >= 0 && !large && bytes->length <= limit &&
           (count = read(fd, chunk, sizeof chunk)) > 0)
        text_add_bytes(bytes, chunk, (size_t)count);
    int fault = errno;
    if (fd >= 0 && !piped)
        close(fd);
    if (count < 0)
        return fail(error, "cannot read %s: %s", path, strerror(fault));
    if (large || bytes->length > limit)
        return fail(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
    return true;
}

/* A file is taken for UTF-8 if it has any valid sequence, or no invalid one. */
static const char *guess_encoding(const Text *bytes)
{
    const char *at = text_string(bytes);
    if (string_starts(at, "\xFF\xFE") || string_starts(at, "\xFE\xFF"))
        return "UTF-16";
    bool invalid = false;
    while (*at) {
        const char *start = at;
        invalid |= utf8_next(&at) == UTF8_REPLACEMENT;
        if (at - start > 1)
            return NULL;
    }
    return invalid ? "WINDOWS-1252" : NULL;
}

static bool convert(Text *bytes, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t unread = bytes->length, room = 3 * unread;
    char *converted = alloc_zeroed(room, 1), *from = bytes->data, *to = converted;
    bool ok = iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    text_clear(bytes);
    text_add_bytes(bytes, converted, (size_t)(to - converted));
    free(converted);
    iconv_close(converter);
    return ok;
}

/* How many bytes at the start need no change. */
static size_t sound_length(const char *start)
{
    for (const char *at = start;;) {
        while (*at && *at != '\r' && !(*at & 0x80))
            at++;
        const char *next = at;
        if (!(*at & 0x80) || utf8_next(&next) == UTF8_REPLACEMENT)
            return (size_t)(at - start);
        at = next;
    }
}

static void add_mended(Text *text, const char *at)
{
    for (;;) {
        size_t length = sound_length(at);
        text_add_bytes(text, at, length);
        at += length;
        uint32_t character = utf8_next(&at);
        if (!character)
            return;
        at += character == '\r' && *at == '\n';
        utf8_add(text, character == '\r' ? '\n' : character);
    }
}

bool textfile_read(const char *path, size_t limit, Text *text, Error *error)
{
    Text bytes = {0};
    bool ok = read_bytes(path, limit, &bytes, error);
    bool marked = utf8_skip_mark(text_string(&bytes)) != text_string(&bytes);
    if (ok && !marked && !text->data && sound_length(text_string(&bytes)) == bytes.length) {
        *text = bytes; /* most files are so, and a large one is not worth copying */
        return true;
    }
    const char *encoding = ok ? guess_encoding(&bytes) : NULL;
    if (ok &&
        ((encoding && !convert(&bytes, encoding)) || strlen(text_string(&bytes)) != bytes.length))
        ok = fail(error, "%s is not text; save it as UTF-8", path);

    const char *at = ok ? utf8_skip_mark(text_string(&bytes)) : "";
    if (*at)
        add_mended(text, at);
    text_free(&bytes);
    return ok;
}

bool textfile_write(const char *path, const Text *text, Error *error)
{
    struct stat status;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
    bool ok = fd >= 0 && fstat(fd, &status) == 0;
    bool regular = ok && S_ISREG(status.st_mode), taken = regular && status.st_size;
    /* A pipe with no reader must not hold up the opening, but a slow reader is waited for. */
    ok = ok && !taken && fcntl(fd, F_SETFL, 0) == 0 && write_all(fd, text->data, text->length);
    if (taken)
        fail(error, "%s exists, and prism overwrites nothing; choose another name", path);
    else if (!ok)
        fail_system(error, "cannot write %s: %s", path, strerror(errno));
    if (!ok && regular && !taken)
        (void)!ftruncate(fd, 0); /* a piece of it would pass for the whole */
    if (fd >= 0)
        close(fd);
    return ok;
}

bool textfile_replace(const char *path, const Text *text, Error *error)
{
    char *draft = string_format("%s.%ld.new", path, (long)getpid());
    unlink(draft);
    bool ok = textfile_write(draft, text, error) &&
              (rename(draft, path) == 0 ||
               fail_system(error, "cannot write %s: %s", path, strerror(errno)));
    if (!ok)
        unlink(draft);
    free(draft);
    return ok;
}

char *textfile_next_line(char **cursor)
{
    return *cursor && **cursor ? strsep(cursor, "\n") : NULL;
}
