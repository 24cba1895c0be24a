/* The searches are numbered problem by problem, and start in that order. So a run that is stopped
 * has done every variant on the same problems, and what it has found can be compared. */
#include "tui/eval/eval.h"

#include "search/base/clock.h"
#include "tui/output.h"
#include "tui/signals.h"

#include <inttypes.h>
#include <unistd.h>

/* Where the progress cannot be redrawn, it is logged now and then. */
enum { WORK_MS = 100, LOG_MS = 60000 };

typedef enum { SEARCH_WAITING, SEARCH_RUNNING, SEARCH_OVER } Stage;

typedef struct {
    Evaluation *evaluation;
    Fleet *fleet;
    size_t count;
    Stage *stages;
    Sitting **sittings;      /* of those that are running */
    size_t offered;          /* the one being offered to the fleet */
    size_t settled;          /* all before this one are over, and printed */
    size_t inherited, ended; /* graded by earlier runs; over in this one */
    Error trouble;           /* in storing a result */
    Meter meter;
    int64_t began, logged;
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
    conductor->sittings[search] = task->owner;
    return ok;
}

static void record(Conductor *conductor, cJSON *result)
{
    Evaluation *evaluation = conductor->evaluation;
    if (evaluation->folder && !conductor->trouble.kind)
        run_folder_add(evaluation->folder, result, &conductor->trouble);
    outcomes_add(&evaluation->outcomes, result, &conductor->trouble);
    conductor->ended++;
}

static void report(void *context, const Task *task, TaskEnd end, const State *state,
                   const char *fault)
{
    Conductor *conductor = context;
    size_t search = conductor->settled;
    while (conductor->sittings[search] != task->owner)
        search++;
    if (end != TASK_CUT)
        record(conductor, sitting_result(task->owner, state, end == TASK_FAILED ? fault : NULL));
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
            meter_hide(&conductor->meter);
            output_json(outcome->json);
        }
    }
}

/* Those in flight are taken to be half done. */
static void add_time_left(Text *line, const Conductor *conductor)
{
    double done = (double)conductor->ended + (double)fleet_status(conductor->fleet)->searching / 2;
    double left = (double)(conductor->count - conductor->inherited) - done;
    double seconds = (double)(clock_ms() - conductor->began) / 1000 * left / done;
    if (seconds < 90)
        text_addf(line, ", about %.0f s left", seconds);
    else if (seconds < 90 * 60)
        text_addf(line, ", about %.0f min left", seconds / 60);
    else
        text_addf(line, ", about %.1f h left", seconds / 3600);
}

static void show_progress(Conductor *conductor)
{
    Text line = {0};
    text_addf(&line, "%zu of %zu searches", conductor->inherited + conductor->ended,
              conductor->count);
    if (fleet_status(conductor->fleet)->tokens)
        text_addf(&line, ", %" PRId64 " tokens", fleet_status(conductor->fleet)->tokens);
    if (conductor->ended)
        add_time_left(&line, conductor);
    if (isatty(STDERR_FILENO)) {
        meter_show(&conductor->meter, "evaluating", "%s", line.data);
    } else if (clock_ms() - conductor->logged >= LOG_MS) {
        output_notice("evaluating: %s", line.data);
        conductor->logged = clock_ms();
    }
    text_free(&line);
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
            conductor->inherited++;
        }
    }
    if (conductor->inherited)
        output_notice("%zu of the %zu searches were already done", conductor->inherited,
                      conductor->count);
}

static bool conclude(Conductor *conductor, FleetStatus status, Error *error)
{
    bool unfinished = conductor->inherited + conductor->ended < conductor->count;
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
    Conductor conductor = {evaluation,
                           .count = count,
                           .stages = alloc_zeroed(count + 1, sizeof(Stage)),
                           .sittings = alloc_zeroed(count + 1, sizeof(Sitting *)),
                           .began = clock_ms(),
                           .logged = clock_ms()};
    int64_t parallel = lineup_shared_integer(invocation, &evaluation->config, "parallel", 0);
    conductor.fleet =
        fleet_new(&(FleetSetup){evaluation->replicas, parallel, invocation->batch.total_tokens,
                                prepare, report, &conductor});
    inherit(&conductor);
    for (print_settled(&conductor, false); goes_on(&conductor); print_settled(&conductor, false)) {
        start_more(&conductor);
        show_progress(&conductor);
        fleet_work(conductor.fleet, WORK_MS);
    }
    FleetStatus status = *fleet_status(conductor.fleet);
    fleet_free(conductor.fleet);
    print_settled(&conductor, true);
    meter_end(&conductor.meter);
    free(conductor.stages);
    free((void *)conductor.sittings);
    return conclude(&conductor, status, error);
}
