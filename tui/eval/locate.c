/* An audit of the traces that have no labels, by the first variant's scorers. Under --out, its
 * replies are kept in the folder, so that a resumed run cuts each trace at the same step. */
#include "tui/eval/eval.h"

#include "tui/audit/audit.h"
#include "tui/output.h"
#include "tui/signals.h"

#include <inttypes.h>

enum { WORK_MS = 100 };

typedef struct {
    VEC(Trace) traces;
    VEC(Exercise *) exercises; /* one for each of those */
} Suspects;

static void take_finding(void *context, const Finding *finding)
{
    Suspects *suspects = context;
    Exercise *exercise = suspects->exercises.at[finding->trace - suspects->traces.at];
    exercise->bad_step = finding->first_error >= 0 ? finding->first_error : TRACE_CLEAN;
}

static AuditFolder *open_folder(const Evaluation *evaluation, const Options *options, Error *error)
{
    char *path = string_format("%s/audit", evaluation->invocation->batch.out);
    cJSON *settings = cJSON_CreateObject();
    json_add_string(settings, "input", evaluation->exam.fingerprint);
    json_add_string(settings, "prm", options->prm);
    json_add_string(settings, "seed", options_text(options, option_find("seed", error)));
    AuditFolder *folder = audit_folder_open(path, settings, error);
    cJSON_Delete(settings);
    free(path);
    return folder;
}

static bool run_audit(const AuditSetup *setup, AuditFolder *folder, int64_t *tokens_left,
                      Error *error)
{
    Meter meter = {0};
    Audit *audit = audit_new(setup);
    const AuditStatus *status = audit_status(audit);
    if (folder)
        audit_use_archive(audit, audit_folder_archive(folder));
    while (audit_work(audit, WORK_MS) && !signals_take().ending)
        meter_show(&meter, "finding the bad steps", "%zu of %zu traces", status->finished,
                   setup->count);
    audit_end(audit);
    meter_end(&meter);
    int64_t spent = status->prompt_tokens + status->completion_tokens;
    if (spent)
        output_notice("finding the bad steps took %" PRId64 " tokens, which the report leaves out",
                      spent);
    *tokens_left = *tokens_left ? MAX_OF(*tokens_left - spent, 1) : 0;
    bool ok = status->finished == setup->count;
    if (status->halt == HALT_FAULT)
        *error = status->fault;
    else if (!ok)
        fail(error, "stopped before the bad step of every trace was found");
    audit_free(audit);
    return ok;
}

static bool audit_suspects(Evaluation *evaluation, Suspects *suspects, Error *error)
{
    const Invocation *invocation = evaluation->invocation;
    AuditSetup setup = {suspects->traces.at,
                        suspects->traces.count,
                        evaluation->lineup.variants.at[0].options,
                        .endpoints = replicas_find(evaluation->replicas, REPLICA_UP)->endpoints,
                        .total_tokens = evaluation->tokens_left,
                        .report = take_finding,
                        .context = suspects};
    setup.options.parallel = lineup_shared_integer(invocation, &evaluation->config, "parallel",
                                                   options_initial().parallel);
    if (!scorers_parse(setup.options.prm, evaluation->exam.domain, &setup.scorers, error))
        return false;
    if (!setup.scorers.count)
        return fail(error,
                    "%s does not say which steps are bad, and the first method has no scorer "
                    "to find them; put one such as prism first",
                    evaluation->exam.path);
    AuditFolder *folder = NULL;
    if (invocation->batch.out && !(folder = open_folder(evaluation, &setup.options, error)))
        return false;
    bool ok = run_audit(&setup, folder, &evaluation->tokens_left, error);
    evaluation->located_by = setup.options.prm;
    return (!folder || audit_folder_close(folder, error)) && ok;
}

bool locate_bad_steps(Evaluation *evaluation, Error *error)
{
    Suspects suspects = {0};
    VEC_EACH(exercise, &evaluation->exam.exercises) {
        if (exercise->trace && exercise->bad_step == TRACE_UNLABELLED) {
            VEC_PUSH(&suspects.traces, *exercise->trace);
            VEC_PUSH(&suspects.exercises, exercise);
        }
    }
    bool ok = !suspects.traces.count || audit_suspects(evaluation, &suspects, error);
    exam_omit_clean(&evaluation->exam);
    if (ok && !evaluation->exam.exercises.count && !evaluation->invocation->batch.shard.count)
        ok = fail(error, "the scorers found no bad step to go on from; name a stronger --judge, or "
                         "raise tau-neg");
    VEC_FREE(&suspects.traces);
    VEC_FREE(&suspects.exercises);
    return ok;
}
