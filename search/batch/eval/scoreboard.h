/* What the outcomes of a plan add up to. A search that ended in an error is counted as that, and
 * has no part in any other figure. */
#pragma once

#include "search/batch/eval/outcome.h"
#include "search/batch/eval/plan.h"
#include "search/batch/eval/stats.h"

/* What became of a trace's answer. */
typedef enum {
    REPAIR_FIXED,
    REPAIR_STILL_WRONG,
    REPAIR_BROKEN,
    REPAIR_STILL_RIGHT,
    REPAIR_COUNT
} Repair;

typedef struct {
    const char *name;
    int64_t graded, right, unanswered; /* the last two are among the first */
    int64_t errors, missing;
    Estimate accuracy;
    double macro_f1; /* NAN unless the answers are labels */
    double means[EFFORT_COUNT];
    int64_t repairs[REPAIR_COUNT];
} Standing;

/* Two variants, on the problems that are graded for both. */
typedef struct {
    const char *subject, *baseline;
    int64_t count, wins, losses;
    Estimate difference;
    double means[EFFORT_COUNT], baseline_means[EFFORT_COUNT];
} Comparison;

/* It points into the plan and the outcomes. */
typedef struct {
    const Plan *plan;
    VEC(Standing) standings;
    VEC(Comparison) comparisons;
    VEC(const Outcome *) outcomes; /* by problem, and then by variant */
    Positions absent_shards;
    int64_t errors, missing;
    bool repairs;
} Scoreboard;

Scoreboard scoreboard_make(const Plan *plan, const Outcomes *outcomes);
void scoreboard_free(Scoreboard *board);
