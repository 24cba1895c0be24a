/* What an audit makes of one trace, and of many. */
#pragma once

#include "search/core/trace.h"
#include "search/prm/panel.h"

/* In place of a first error: no step was found wrong, but not every one was scored. */
enum { FINDING_UNKNOWN = -2 };

/* A scorer's objection to a step, or its failure to score one. */
typedef struct {
    size_t step;
    char *source, *reason; /* an objection may have no reason */
    bool failure;
} Remark;

typedef struct {
    const Trace *trace;
    Score *scores; /* for each step, the least opinion; SCORE_NONE from `reached` on */
    size_t reached;
    VEC(Remark) remarks; /* in the order of their steps */
    int first_error;     /* from 0; or TRACE_CLEAN, or FINDING_UNKNOWN */
    char *answer;        /* or NULL */
    bool correct;        /* if the trace has a gold */
} Finding;

/* Gathers what the panel has said of the first `reached` steps, which are its nodes from 1, and
 * grades the answer. */
Finding finding_make(const Trace *trace, const Panel *panel, size_t reached);
void finding_free(Finding *finding);

typedef struct {
    int64_t hits, count;
} Ratio;

/* Of many findings. All zeros is those of none. */
typedef struct {
    int64_t traces, flagged, clean, unknown;
    int64_t steps, failures; /* the steps reached, and the scores that could not be had */
    Ratio answers;           /* right, of those with a gold */
    /* Against the file's labels: first errors found exactly, and clean traces left alone. */
    Ratio located, cleared;
} Totals;

void totals_add(Totals *totals, const Finding *finding);

/* Both are NAN where there is nothing to go by. ProcessBench's F1 is the harmonic mean of the two
 * accuracies. */
double ratio_value(Ratio ratio);
double totals_f1(const Totals *totals);
