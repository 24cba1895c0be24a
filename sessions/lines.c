#include "sessions/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static ssize_t read_ahead(Lines *lines, int64_t from)
{
    char chunk[1 << 16];
    ssize_t count;
    while ((count = pread(lines->fd, chunk, sizeof chunk, from)) < 0 && errno == EINTR)
        continue;
    text_clear(&lines->ahead);
    text_add_bytes(&lines->ahead, chunk, (size_t)MAX_OF(count, 0));
    lines->used = 0;
    return count;
}

LineResult lines_next(Lines *lines, Error *error)
{
    text_clear(&lines->line);
    lines->offset = lines->next;
    lines->number++;
    for (;;) {
        if (lines->used == lines->ahead.length) {
            ssize_t count = read_ahead(lines, lines->offset + (int64_t)lines->line.length);
            if (count < 0) {
                fail_system(error, "%s", strerror(errno));
                return LINE_FAILED;
            }
            if (!count)
                return lines->line.length ? LINE_TORN : LINE_END;
        }
        const char *start = lines->ahead.data + lines->used;
        const char *newline = memchr(start, '\n', lines->ahead.length - lines->used);
        size_t length = newline ? (size_t)(newline - start) : lines->ahead.length - lines->used;
        text_add_bytes(&lines->line, start, length);
        lines->used += length + (newline != NULL);
        if (lines->line.length > LINE_LIMIT) {
            fail(error, "the line is longer than the limit of %d MiB", LINE_LIMIT >> 20);
            return LINE_FAILED;
        }
        if (newline) {
            lines->next += (int64_t)lines->line.length + 1;
            return LINE_READ;
        }
    }
}

void lines_free(Lines *lines)
{
    text_free(&lines->line);
    text_free(&lines->ahead);
}
