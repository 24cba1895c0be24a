/* Server-sent events: bytes in, events out, the same however the bytes were split. */
#pragma once

#include "search/base/text.h"

/* All zeros is a stream at its start. */
typedef struct {
    Text name, data; /* of the event that sse_next() found */
    Text input;
    size_t line, scanned; /* in `input`: where the next line starts, and how far it has no end */
    bool after_return;    /* the last line ended in CR, so an LF now is part of that ending */
    bool delivered;
} Sse;

void sse_feed(Sse *sse, const char *bytes, size_t length);

/* No more will come: an event that lacks its closing blank line counts all the same. */
void sse_end(Sse *sse);

/* Finds the next event that has data, if all of it has arrived. The nonstandard line
 * "error: TEXT" reads as an event named "error". */
bool sse_next(Sse *sse);

/* How many bytes are waiting for the end of their event. */
size_t sse_backlog(const Sse *sse);

void sse_free(Sse *sse);
