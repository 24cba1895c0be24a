/* What the files of `prism eval` share.
 *
 *   eval.c       the run, stage by stage       conduct.c    the searches, in their order
 *   exam.c       which problems                sitting.c    one search, and its result
 *   lineup.c     which variants                locate.c     the bad steps of unlabelled traces
 *   spelling.c   how one is written            estimate.c   --dry-run
 *   casting.c    their models                  pace.c       progress
 *   planning.c   the plan of all that          report.c     what is printed, and --merge
 *   sequel.c     a new model in an old folder  browse.c     `prism open DIR`
 */
#pragma once

#include "search/batch/eval/fleet.h"
#include "sessions/corpus/library.h"
#include "sessions/run_folder.h"
#include "tui/eval/exam.h"
#include "tui/eval/lineup.h"
#include "tui/models.h"

/* A model that a variant names, as one replica has it. */
typedef struct {
    const char *given;
    size_t replica;
    Guest guest;
} Understudy;

typedef struct {
    Models *models; /* the run's own, for each replica; the first also has the embedder */
    size_t count;
    VEC(Understudy) understudies;
    Endpoint **endpoints; /* by replica, then variant, then seat */
} Casting;

typedef struct {
    const Invocation *invocation;
    Config config;
    Preferences preferences;
    Frozen banks[BANK_COUNT];
    VEC(const char *) tags; /* NULL after the last */
    Exam exam;
    Lineup lineup;
    Library *corpus; /* or NULL */

    Casting casting;
    Replicas *replicas;

    const char *located_by; /* the scorers that found the bad steps, if any had to */
    int64_t tokens_left;    /* under --total-tokens, or else 0 */

    Plan plan;
    Outcomes outcomes;
    RunFolder *folder; /* or NULL */
} Evaluation;

/* casting.c. The first opens each model that some variant has, and no other, and makes the
 * replicas. The rest are for when those have been met. */
bool casting_open(Evaluation *evaluation, ReplicaWatcher *watch, Error *error);
bool casting_check(const Evaluation *evaluation, Error *error);
Endpoint *const *casting_of(const Evaluation *evaluation, const Variant *variant);
void casting_free(Casting *casting);

/* sequel.c. Adds to the plan what the folder has finished of the methods that now name a model, as
 * their baselines. If a model has changed under an old name, it says how to go on. */
bool sequel_extend_plan(Evaluation *evaluation, Error *error);

/* planning.c. The models must have been met. */
void planning_fill(Evaluation *evaluation);
/* Whether an earlier plan's settings for a variant have another model at that seat. */
bool planning_differs_at(const Evaluation *evaluation, const Variant *variant, Seat seat,
                         const cJSON *earlier);
bool planning_keep_banks(const Evaluation *evaluation, Error *error);

/* locate.c. Has the scorers find the first bad step of each trace that has no label. */
bool locate_bad_steps(Evaluation *evaluation, Error *error);

/* conduct.c. Runs every search that has no grade yet, until that is done or it must stop. Under
 * --json, it prints each outcome. */
bool conduct_searches(Evaluation *evaluation, Error *error);

/* sitting.c. One variant at one exercise. */
typedef struct Sitting Sitting;

/* Gives a task its problem and options. Returns false if its leader has no grade to go by. */
bool sitting_outline(Evaluation *evaluation, const Exercise *exercise, const Variant *variant,
                     Task *task);

/* Gives it the rest. Its owner is then the sitting, to be freed even on failure. */
bool sitting_prepare(const Evaluation *evaluation, const Exercise *exercise, const Variant *variant,
                     Task *task, Error *error);

/* The caller deletes it. `fault` is NULL unless the search failed. */
cJSON *sitting_result(const Sitting *sitting, const State *state, const char *fault);
void sitting_free(Sitting *sitting);

/* estimate.c */
void estimate_print(const Evaluation *evaluation);

/* report.c. The first also writes the HTML, if there is a folder. It fails if any search did. */
bool report_evaluation(const Invocation *invocation, const Plan *plan, const Outcomes *outcomes,
                       const RunFolder *folder, Error *error);
bool report_merged(const Invocation *invocation, Error *error);
