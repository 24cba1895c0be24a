/* The searches are numbered problem by problem, and start in that order. So a run that is stopped
 * has done every variant on the same problems, and what it has found can be compared. */
#include "tui/eval/eval.h"

#include "tui/eval/pace.h"
#include "tui/signals.h"

enum { WORK_MS = 100 };

typedef enum { SEARCH_WAITING, SEARCH_RUNNING, SEARCH_OVER } Stage;

typedef struct {
    Evaluation *evaluation;
    Fleet *fleet;
    size_t count;
    Stage *stages;
    Sitting **sittings; /* of those that are running */
    size_t offered;     /* the one being offered to the fleet */
    size_t settled;     /* all before this one are over, and printed */
    Error trouble;      /* in storing a result */
    Pace pace;
} Conductor;

static const Exercise *exercise_of(const Conductor *conductor, size_t search)
{
    const Evaluation *evaluation = conductor->evaluation;
    return &evaluation->exam.exercises.at[search / evaluation->lineup.variants.count];
}

static const Variant *variant_of(const Conductor *conductor, size_t search)
{
    const Lineup *lineup = &conductor->evaluation->lineup;
    return &lineup->variants.at[search % lineup->variants.count];
}

static const Outcome *outcome_of(const Conductor *conductor, size_t search)
{
    return outcomes_find(&conductor->evaluation->outcomes, variant_of(conductor, search)->name,
                         exercise_of(conductor, search)->position);
}

static bool prepare(void *context, Task *task, Error *error)
{
    Conductor *conductor = context;
    size_t search = conductor->offered;
    bool ok = sitting_prepare(conductor->evaluation, exercise_of(conductor, search),
                              variant_of(conductor, search), task, error);
    conductor->stages[search] = SEARCH_RUNNING;
    pace_start(&conductor->pace, search);
    conductor->sittings[search] = task->owner;
    return ok;
}

static void record(Conductor *conductor, cJSON *result)
{
    Evaluation *evaluation = conductor->evaluation;
    if (evaluation->folder && !conductor->trouble.kind)
        run_folder_add(evaluation->folder, result, &conductor->trouble);
    outcomes_add(&evaluation->outcomes, result, &conductor->trouble);
}

static void report(void *context, const Task *task, TaskEnd end, const State *state,
                   const char *fault)
{
    Conductor *conductor = context;
    size_t search = conductor->settled;
    while (conductor->sittings[search] != task->owner)
        search++;
    pace_stop(&conductor->pace, search);
    if (end != TASK_CUT) {
        record(conductor, sitting_result(task->owner, state, end == TASK_FAILED ? fault : NULL));
        pace_count(&conductor->pace, search, (double)state->ms / 1000);
    }
    conductor->stages[search] = SEARCH_OVER;
    conductor->sittings[search] = NULL;
    sitting_free(task->owner);
}

/* A search that matches its leader's tokens waits for it, and is passed over if that fails. */
static void start_more(Conductor *conductor)
{
    size_t variants = conductor->evaluation->lineup.variants.count;
    for (size_t search = conductor->settled; search < conductor->count; search++) {
        const Variant *variant = variant_of(conductor, search);
        Task task;
        if (conductor->stages[search] != SEARCH_WAITING)
            continue;
        conductor->offered = search;
        if (sitting_outline(conductor->evaluation, exercise_of(conductor, search), variant,
                            &task)) {
            if (!fleet_offer(conductor->fleet, task))
                return;
        } else if (conductor->stages[search - search % variants + variant->leader] == SEARCH_OVER) {
            conductor->stages[search] = SEARCH_OVER;
        }
    }
}

static void print_settled(Conductor *conductor, bool all)
{
    for (; conductor->settled < conductor->count &&
           (all || conductor->stages[conductor->settled] == SEARCH_OVER);
         conductor->settled++) {
        const Outcome *outcome = outcome_of(conductor, conductor->settled);
        if (outcome && conductor->evaluation->invocation->json) {
            meter_hide(&conductor->pace.meter);
            output_json(outcome->json);
        }
    }
}

static bool goes_on(Conductor *conductor)
{
    const FleetStatus *status = fleet_status(conductor->fleet);
    bool halted = !status->searching && (status->fault.kind || status->out_of_tokens);
    return conductor->settled < conductor->count && !halted && !conductor->trouble.kind &&
           !signals_take().ending && !ferror(stdout);
}

static void inherit(Conductor *conductor)
{
    for (size_t search = 0; search < conductor->count; search++) {
        const Outcome *outcome = outcome_of(conductor, search);
        if (outcome && outcome->grade != GRADE_ERROR) {
            conductor->stages[search] = SEARCH_OVER;
            pace_count(&conductor->pace, search, outcome->efforts[EFFORT_SECONDS]);
        }
    }
    if (conductor->pace.done)
        output_notice("%zu of the %zu searches were already done", conductor->pace.done,
                      conductor->count);
}

static bool conclude(Conductor *conductor, FleetStatus status, Error *error)
{
    bool unfinished = conductor->pace.done < conductor->count;
    const char *remedy = conductor->evaluation->folder ? "the same command goes on from here"
                                                       : "with --out DIR, a later run can go on";
    if (conductor->trouble.kind) {
        *error = conductor->trouble;
        return false;
    }
    if (status.fault.kind && unfinished) {
        error_set(error, status.fault.kind, "%s; %s", status.fault.message, remedy);
        return false;
    }
    if (status.out_of_tokens)
        output_notice("stopped at --total-tokens; %s",
                      status.calls ? remedy : "it leaves no room for the next call");
    else if (unfinished && signals_take().ending)
        output_notice("interrupted; %s", remedy);
    return true;
}

bool conduct_searches(Evaluation *evaluation, Error *error)
{
    const Invocation *invocation = evaluation->invocation;
    size_t count = evaluation->exam.exercises.count * evaluation->lineup.variants.count;
    Conductor conductor = {
        evaluation, .count = count, .stages = alloc_zeroed(count + 1, sizeof(Stage)),
        .sittings = alloc_zeroed(count + 1, sizeof(Sitting *)),
        .pace = pace_new(evaluation->exam.exercises.count, evaluation->lineup.variants.count)};
    int64_t parallel = lineup_shared_integer(invocation, &evaluation->config, "parallel", 0);
    conductor.fleet = fleet_new(&(FleetSetup){
        evaluation->replicas, parallel, evaluation->tokens_left, prepare, report, &conductor});
    inherit(&conductor);
    for (print_settled(&conductor, false); goes_on(&conductor); print_settled(&conductor, false)) {
        start_more(&conductor);
        pace_show(&conductor.pace, fleet_status(conductor.fleet));
        fleet_work(conductor.fleet, WORK_MS);
    }
    FleetStatus status = *fleet_status(conductor.fleet);
    fleet_free(conductor.fleet);
    print_settled(&conductor, true);
    pace_end(&conductor.pace);
    free(conductor.stages);
    free((void *)conductor.sittings);
    return conclude(&conductor, status, error);
}
