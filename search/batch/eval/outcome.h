/* How one variant did on one problem. An outcome is always read from the line of JSON that reports
 * it, so a fresh run, a resumed one and a merge of shards all count alike. */
#pragma once

#include "search/base/alloc.h"
#include "search/base/json.h"
#include "search/base/map.h"

/* From the worst. An error is the server's, and says nothing of the method. */
typedef enum { GRADE_ERROR, GRADE_WRONG, GRADE_UNANSWERED, GRADE_RIGHT } Grade;

typedef enum {
    EFFORT_ROLLOUTS,
    EFFORT_TRAJECTORIES,
    EFFORT_DEPTH,
    EFFORT_CALLS,
    EFFORT_PROMPT,
    EFFORT_COMPLETION,
    EFFORT_SECONDS,
    EFFORT_COUNT
} Effort;

extern const char *const effort_names[EFFORT_COUNT];

static inline bool effort_is_tokens(Effort effort)
{
    return effort == EFFORT_PROMPT || effort == EFFORT_COMPLETION;
}

typedef struct {
    cJSON *json; /* which the strings point into */
    const char *variant, *id, *problem;
    size_t position;                  /* in the set, from 0 */
    const char *gold, *label, *error; /* each may be NULL; `label` is the answer as it was graded */
    Grade grade;
    bool repair, was_right; /* it went on from a trace; and that trace's own answer was right */
    double efforts[EFFORT_COUNT];
} Outcome;

/* At most one for each variant and position. All zeros is none. */
typedef struct {
    VEC(Outcome) list;
    Map places;
} Outcomes;

/* Takes over `json`, even on failure. It replaces an earlier error, and yields to anything else. */
bool outcomes_add(Outcomes *outcomes, cJSON *json, Error *error);

/* NULL if there is none. Valid until the next is added. */
const Outcome *outcomes_find(const Outcomes *outcomes, const char *variant, size_t position);
const Outcome *outcomes_find_graded(const Outcomes *outcomes, const char *variant, size_t position);

void outcomes_free(Outcomes *outcomes);
