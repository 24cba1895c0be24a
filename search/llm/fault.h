/* What went wrong with an attempt, whether another may help, and how to tell the user. */
#pragma once

#include "search/llm/endpoint_private.h"
#include "search/llm/http.h"
#include "search/llm/reader.h"

typedef enum {
    FAULT_NONE,
    FAULT_PERMANENT, /* every request would meet it */
    FAULT_REFUSED,   /* this request always would */
    FAULT_PASSING,
    FAULT_CROWDED,   /* the requests in flight overflowed a context that they share */
    FAULT_LOADING,   /* the server is not ready yet */
    FAULT_PARAMETER, /* the request can go again without a part of it */
} FaultKind;

typedef struct {
    FaultKind kind;
    int64_t wait_ms;      /* as the server asks, or 0 */
    Parameters parameter; /* the part to leave out */
    Error error;
} Fault;

PRINTF_LIKE(2) Fault fault_make(FaultKind kind, const char *format, ...);

/* The exchange broke off, or never began. */
Fault fault_of_connection(const Endpoint *endpoint, const HttpResult *result);
Fault fault_of_silence(const Endpoint *endpoint, int seconds);

/* The server sent an error, with any status, in answer to a request that had `sent` in it. */
Fault fault_of_complaint(const Endpoint *endpoint, const HttpResult *result, const char *body,
                         Parameters sent);

/* The verdict on all that `reader` has read. Without a fault, it sets `outcome`. */
Fault fault_of_reply(const Endpoint *endpoint, const Reader *reader, Parameters sent,
                     ChatOutcome *outcome);

Fault fault_of_unknown_model(const Endpoint *endpoint);

/* What to try when the URL leads to something other than the API. */
const char *fault_url_remedy(const Endpoint *endpoint);
