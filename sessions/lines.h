/* Reads a file a line at a time, by offset, so that it never disturbs a writer. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

enum { LINE_LIMIT = 64 << 20 };

/* Set `fd` and `next`, and leave the rest zero. */
typedef struct {
    int fd;
    int64_t next;   /* where the next line starts */
    int64_t offset; /* where this one did */
    long number;    /* of this one, counted from where reading began */
    Text line;      /* without its newline */
    Text ahead;
    size_t used;
} Lines;

typedef enum { LINE_READ, LINE_END, LINE_TORN /* no newline after it */, LINE_FAILED } LineResult;

LineResult lines_next(Lines *lines, Error *error);
void lines_free(Lines *lines);
