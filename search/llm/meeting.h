/* Getting to know a server: which models it has, what it is, and how much it can take. */
#pragma once

#include "search/llm/fault.h"

/* One request of a meeting. */
typedef struct {
    const char *path;
    bool from_root; /* see endpoint_url() */
    bool optional;  /* silence or a broken connection is no reason to give up */
    bool (*applies)(const Endpoint *endpoint);
    Fault (*hear)(Endpoint *endpoint, const HttpResult *result, const char *body);
} MeetingQuestion;

/* The question to ask after `previous`, or first if that is NULL; NULL when none is left. */
const MeetingQuestion *meeting_next(const Endpoint *endpoint, const MeetingQuestion *previous);
