/* `prism eval`. All that can be wrong with the input is found before any model is met. */
#include "tui/eval/eval.h"

#include "search/base/path.h"
#include "search/core/actions.h"
#include "tui/command.h"
#include "tui/output.h"
#include "tui/posing.h"
#include "tui/signals.h"
#include "tui/subcommands.h"

#include <sys/resource.h>

enum { MEETING_MS = 100 };

static bool freeze(Frozen *frozen, const char *source, Error *error)
{
    if (!source)
        return true;
    char *path = command_path(source);
    bool ok = frozen_make(frozen, path, error) &&
              (frozen->entries || fail(error, "%s has no confirmed entry to search with", source));
    free(path);
    return ok;
}

/* Only the command line names a bank: the config's, like the usual one, is not read. */
static bool freeze_banks(Evaluation *evaluation, Error *error)
{
    const Invocation *invocation = evaluation->invocation;
    const char *own = invocation->preferences.bank, *other = invocation->batch.compare_bank;
    if (other && !own && string_equal(other, "none")) {
        char *usual = path_in(PLACE_DATA, "bank.db");
        fail(error, "--compare-bank none needs a bank to compare; for yours, add --bank %s", usual);
        free(usual);
        return false;
    }
    other = string_equal(other, "none") ? NULL : other;
    VEC_EACH(tag, &invocation->tags)
        VEC_PUSH(&evaluation->tags, *tag);
    VEC_PUSH(&evaluation->tags, NULL);
    return freeze(&evaluation->banks[BANK_SUBJECT], own ? own : other, error) &&
           freeze(&evaluation->banks[BANK_BASELINE], own ? other : NULL, error);
}

static bool read_input(Evaluation *evaluation, Error *error)
{
    const Invocation *invocation = evaluation->invocation;
    Config *config = &evaluation->config;
    if (invocation->operands.count > 1)
        return fail(error, "eval takes one set; to join the folders of shards, add --merge");
    if (!config_load(config, error))
        return false;
    evaluation->preferences = preferences_merge(invocation->preferences, &config->preferences);
    uint64_t seed =
        (uint64_t)lineup_shared_integer(invocation, config, "seed", options_initial().seed);
    return exam_read(&evaluation->exam, invocation, seed, error) &&
           freeze_banks(evaluation, error) &&
           lineup_make(&evaluation->lineup, invocation, config, evaluation->exam.domain,
                       evaluation->banks, error) &&
           exam_choose(&evaluation->exam, invocation, seed, evaluation->banks,
                       invocation->batch.compare_bank ? BANK_COUNT : 0, error);
}

static void warn_of_seen(const Evaluation *evaluation)
{
    size_t seen = 0;
    VEC_EACH(exercise, &evaluation->exam.exercises)
        seen += frozen_came_from(&evaluation->banks[BANK_SUBJECT], exercise->problem);
    if (seen)
        output_notice("the bank has entries from %zu of these problems; --compare-bank none "
                      "leaves them out",
                      seen);
}

static bool check_input(Evaluation *evaluation, Error *error)
{
    bool retrieves = false;
    VEC_EACH(variant, &evaluation->lineup.variants)
        retrieves |= action_is_on(&variant->options, ACTION_RETRIEVE);
    const char *corpus = retrieves ? evaluation->preferences.corpus : NULL;
    warn_of_seen(evaluation);
    return exam_check(&evaluation->exam, retrieves && !corpus, error) &&
           posing_index(&(PassageList){0}, corpus, &evaluation->corpus, error);
}

/* What would end the run before it has a plan is left for its error to say. */
static void tell_of(void *context, const Replica *replica)
{
    const Evaluation *evaluation = context;
    if (replica->health == REPLICA_UP)
        output_notice("%s is back", endpoint_place(replica->endpoints[ROLE_POLICY]));
    else if (evaluation->casting.count > 1 &&
             (replica->health == REPLICA_DOWN || evaluation->plan.set))
        output_notice("a replica is down: %s", replica->fault.message);
}

static bool meet_models(Evaluation *evaluation, Error *error)
{
    while (replicas_find(evaluation->replicas, REPLICA_CHECKING)) {
        if (signals_take().ending)
            return fail_system(error, "interrupted");
        replicas_poll(evaluation->replicas, MEETING_MS);
    }
    const Replica *foreign = replicas_find(evaluation->replicas, REPLICA_FOREIGN);
    if (foreign)
        *error = foreign->fault;
    return !foreign && !replicas_are_lost(evaluation->replicas, error) &&
           casting_check(evaluation, error);
}

static bool open_folder(Evaluation *evaluation, Error *error)
{
    const char *out = evaluation->invocation->batch.out;
    planning_fill(evaluation);
    if (!out)
        return true;
    if (!sequel_extend_plan(evaluation, error))
        return false;
    evaluation->folder = run_folder_open(out, &evaluation->plan, &evaluation->outcomes, error);
    return evaluation->folder && planning_keep_banks(evaluation, error);
}

/* Each search holds about five descriptors, and the usual soft limit is 1,024. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool evaluate(Evaluation *evaluation, Error *error)
{
    const Invocation *invocation = evaluation->invocation;
    signals_install();
    if (!read_input(evaluation, error))
        return false;
    if (invocation->batch.list) {
        exam_list(&evaluation->exam, invocation->json);
        return true;
    }
    if (!check_input(evaluation, error))
        return false;
    if (invocation->batch.dry_run) {
        estimate_print(evaluation);
        return true;
    }
    if (!casting_open(evaluation, tell_of, error) || !meet_models(evaluation, error) ||
        !locate_bad_steps(evaluation, error) || !open_folder(evaluation, error))
        return false;
    Error later;
    allow_many_files();
    bool ok = conduct_searches(evaluation, error);
    return report_evaluation(invocation, &evaluation->plan, &evaluation->outcomes,
                             evaluation->folder, ok ? error : &later) &&
           ok;
}

static void evaluation_free(Evaluation *evaluation)
{
    run_folder_close(evaluation->folder);
    outcomes_free(&evaluation->outcomes);
    plan_free(&evaluation->plan);
    replicas_free(evaluation->replicas);
    casting_free(&evaluation->casting);
    library_free(evaluation->corpus);
    lineup_free(&evaluation->lineup);
    exam_free(&evaluation->exam);
    VEC_FREE(&evaluation->tags);
    for (size_t i = 0; i < BANK_COUNT; i++)
        frozen_thaw(&evaluation->banks[i]);
    config_free(&evaluation->config);
}

int eval_run(Invocation *invocation, Error *error)
{
    if (invocation->batch.merge)
        return report_merged(invocation, error) ? EXIT_DONE : EXIT_ON_ERROR;
    Evaluation evaluation = {invocation, .tokens_left = invocation->batch.total_tokens};
    bool ok = evaluate(&evaluation, error);
    evaluation_free(&evaluation);
    return ok ? EXIT_DONE : EXIT_ON_ERROR;
}
