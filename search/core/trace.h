/* One finished solution by somebody else, as a straight line of steps. */
#pragma once

#include "search/base/alloc.h"

enum { TRACE_CLEAN = -1, TRACE_UNLABELLED = -2 };

typedef struct {
    const char *id, *problem;
    const char *const *steps;
    size_t step_count;
    const char *answer; /* its own final answer, or NULL */
    const char *gold;   /* or NULL; only for grading, and never for a scorer */
    int first_error;    /* by the file's labels, from 0; or one of the values above */
    const char *reason; /* the labellers', against that step; or NULL */
    size_t passed;      /* how many steps, from the first, they labelled and let pass */
} Trace;
