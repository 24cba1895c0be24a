/* A server's account of an error, in whichever shape it came. */
#pragma once

#include "search/base/text.h"

typedef struct {
    Text message;     /* the whole body, if it was not JSON; empty for a web page */
    Text labels;      /* its code, type and the like: the part that is meant for programs */
    Text parameter;   /* the part of the request that it blames */
    int status;       /* the HTTP status that it gives, which may differ from the real one; or 0 */
    int64_t delay_ms; /* how long it says to wait, or 0 */
} Complaint;

Complaint complaint_read(const char *body);

/* Whether the labels, or the message, hold one of a NULL-terminated list, in either case. */
bool complaint_is(const Complaint *complaint, const char *const *labels);
bool complaint_says(const Complaint *complaint, const char *const *phrases);

void complaint_free(Complaint *complaint);
