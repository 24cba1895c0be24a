#include "tui/train/gather.h"

#include "search/cards/card.h"
#include "sessions/folder.h"
#include "sessions/run_folder.h"
#include "sessions/specimen.h"
#include "tui/golds.h"
#include "tui/output.h"

typedef struct {
    const Invocation *invocation;
    Dataset *dataset;
    Golds *golds; /* or NULL */
    Map excluded; /* by problem_key() */
    size_t left_out;
    bool models_only; /* searches that no model made are passed over */
} Gathering;

/* The gold of --gold takes the place of any other. */
static void take(Gathering *gathering, Specimen *specimen, const char *source, const char *gold)
{
    const char *problem = state_problem(&specimen->state);
    const char *named = gathering->golds ? golds_find(gathering->golds, problem) : NULL;
    if (map_get(&gathering->excluded, problem_key(problem))) {
        gathering->left_out++;
    } else if (specimen->domain->ask || !gathering->models_only) {
        if (named || gold)
            specimen_set_gold(specimen, named ? named : gold);
        specimen_letter_answers(specimen);
        dataset_add(gathering->dataset, &specimen->state, specimen->domain, source);
    }
}

static bool take_session(Gathering *gathering, const char *path, const char *gold, Error *error)
{
    Specimen specimen;
    bool ok = specimen_replay(&specimen, path, NULL, error);
    if (ok && specimen.torn)
        output_notice("the last line of %s is torn, and was left out", path);
    if (ok)
        take(gathering, &specimen, path, gold);
    specimen_free(&specimen);
    return ok;
}

/* One damaged session among many is no reason to go without the rest. */
static void take_one_of_many(Gathering *gathering, const char *path, const char *gold)
{
    Error error;
    if (!take_session(gathering, path, gold, &error))
        output_notice("left out: %s", error.message);
}

static bool take_evaluation(Gathering *gathering, const char *path, Error *error)
{
    Plan plan = {0};
    Outcomes outcomes = {0};
    bool ok = run_folder_read(path, &plan, &outcomes, error);
    for (size_t i = 0; ok && i < outcomes.list.count; i++) {
        const Outcome *outcome = &outcomes.list.at[i];
        char *session = run_folder_session(path, outcome->variant, outcome->position);
        if (outcome->grade != GRADE_ERROR)
            take_one_of_many(gathering, session, outcome->gold);
        free(session);
    }
    outcomes_free(&outcomes);
    plan_free(&plan);
    return ok;
}

/* Returns how many sessions there were. Frees the list. */
static size_t take_sessions(Gathering *gathering, SavedList list)
{
    size_t found = 0;
    for (size_t i = list.count; i-- > 0;) {
        if (replay_recognises(list.at[i].path)) {
            take_one_of_many(gathering, list.at[i].path, NULL);
            found++;
        }
    }
    saved_list_free(&list);
    return found;
}

static bool take_import(Gathering *gathering, const char *path, Error *error)
{
    Import *import = import_read(path, gathering->invocation->fields, error);
    bool ok = import != NULL;
    for (size_t i = 0; ok && i < import_count(import); i++) {
        if (import_item(import, i)->sequel)
            continue;
        Specimen specimen;
        char *source = string_format("%s#%s", path, import_item(import, i)->id);
        ok = specimen_import(&specimen, import, i, error) ||
             fail(error, "%s: %s", path, error->message);
        if (ok)
            take(gathering, &specimen, source, NULL);
        specimen_free(&specimen);
        free(source);
    }
    import_free(import);
    return ok;
}

static bool take_path(Gathering *gathering, const char *path, Error *error)
{
    if (run_folder_exists(path))
        return take_evaluation(gathering, path, error);
    if (replay_recognises(path))
        return take_session(gathering, path, NULL, error);
    return take_sessions(gathering, folder_list_at(path)) || take_import(gathering, path, error);
}

static bool read_pairing(const char *name, Pairing *pairing, Error *error)
{
    static const char *const names[] = {[PAIRING_SIDES] = "sides", [PAIRING_PAPER] = "paper", NULL};
    int place = name ? string_index(names, name) : PAIRING_SIDES;
    *pairing = (Pairing)MAX_OF(place, 0);
    return place >= 0 || fail(error, "--pairing is sides or paper, not `%s`", name);
}

bool gather_examples(const Invocation *invocation, Aim aim, Dataset *dataset, Error *error)
{
    const char *golds = invocation->batch.gold, *exclude = invocation->train.exclude;
    Gathering gathering = {invocation, dataset, .models_only = invocation->operands.count == 1};
    *dataset = (Dataset){aim};
    bool ok = read_pairing(invocation->train.pairing, &dataset->pairing, error) &&
              (!golds || aim == AIM_PRM ||
               fail(error, "the policy learns without gold answers; leave out --gold")) &&
              (!golds || (gathering.golds = golds_read(golds, error))) &&
              (!exclude || golds_read_problems(exclude, &gathering.excluded, error));
    if (ok && gathering.models_only)
        take_sessions(&gathering, folder_list());
    for (size_t i = 1; ok && i < invocation->operands.count; i++)
        ok = take_path(&gathering, invocation->operands.at[i], error);
    if (ok && exclude)
        output_notice("left out %zu tree%s of problems in %s", gathering.left_out,
                      plural(gathering.left_out), exclude);
    golds_free(gathering.golds);
    map_free(&gathering.excluded);
    return ok;
}
