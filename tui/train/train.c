/* `prism train`: chooses the examples, and refuses what cannot work before anything is written. */
#include "search/engine/catalog.h"
#include "tui/output.h"
#include "tui/subcommands.h"
#include "tui/train/gather.h"
#include "tui/train/job.h"
#include "tui/train/python.h"

/* With fewer examples than this, a stage would take one step and learn nothing. */
enum { FEWEST_EXAMPLES = 4 };

/* A cap on the examples to learn from also caps those held out, since each costs time. */
enum { LEARNT_PER_HELD_OUT = 4 };

enum { USUAL_RANK = 16, MOST_RANK = 1024 };

static const char *const usual_bases[] = {
    [AIM_PRM] = "Qwen/Qwen2.5-0.5B-Instruct",
    [AIM_POLICY] = "Qwen/Qwen2.5-1.5B-Instruct",
};

static bool read_rate(const char *given, double *rate, Error *error)
{
    char *end = NULL;
    *rate = given ? strtod(given, &end) : 0;
    return !given || (!*end && *rate > 0 && *rate < 1) ||
           fail(error, "--rate is a number between 0 and 1, such as 2e-4, not `%s`", given);
}

static bool read_seed(const SettingList *settings, int64_t *seed, Error *error)
{
    Options options = options_initial();
    VEC_EACH(setting, settings)
        if (!options_set(&options, setting->name, setting->value, error))
            return false;
    *seed = options.seed;
    return true;
}

static bool read_job(const Invocation *invocation, TrainingJob *job, Error *error)
{
    const TrainFlags *flags = &invocation->train;
    int aim = string_index(aim_names, invocation->operands.at[0]);
    if (aim < 0)
        return fail(error, "prism trains a `prm` or a `policy`, not `%s`",
                    invocation->operands.at[0]);
    *job = (TrainingJob){(Aim)aim, flags->base ? flags->base : usual_bases[aim],
                         MAX_OF(flags->epochs, 1), flags->rank ? flags->rank : USUAL_RANK};
    int stage = flags->stage ? string_index(form_names, flags->stage) : 0;
    if (flags->stage && (stage < 0 || form_aim((Form)stage) != job->aim))
        return fail(error, "the stages of a %s are %s, not `%s`", aim_names[aim],
                    aim == AIM_PRM ? "sdpo and classes" : "sft and contrasts", flags->stage);
    if (!*job->base || string_ends(job->base, ".gguf") || string_starts(job->base, "hf:"))
        return fail(error,
                    "a GGUF file cannot be trained; give --base the model that it was made "
                    "from, such as %s, or a folder of safetensors",
                    usual_bases[aim]);
    if (job->rank > MOST_RANK)
        return fail(error, "--rank is at most %d", MOST_RANK);
    return read_rate(flags->rate, &job->rate, error) &&
           read_seed(&invocation->settings, &job->seed, error);
}

static bool check_enough(const Dataset *dataset, Form form, Error *error)
{
    size_t count = dataset_count(dataset, form, SPLIT_TRAIN);
    if (!dataset_count(dataset, form, SPLIT_BOTH))
        return dataset_explain_lack(dataset, form, error);
    if (dataset->problems.count < 2)
        return fail(error, "all the examples are of one problem, so none can be held out; search "
                           "more problems, as with `prism eval --out DIR`");
    return count >= FEWEST_EXAMPLES ||
           fail(error,
                "too little data: the %s stage has %zu example%s to learn from, and needs %d at "
                "the very least; search more problems, as with `prism eval --out DIR`",
                form_names[form], count, plural(count), FEWEST_EXAMPLES);
}

static void thin(Dataset *dataset, Form form, const TrainFlags *flags, uint64_t seed)
{
    size_t most = (size_t)(form_has_pairs(form) ? flags->pairs : flags->examples);
    if (!most)
        return;
    dataset_thin(dataset, form, SPLIT_TRAIN, most, seed);
    dataset_thin(dataset, form, SPLIT_VALIDATION,
                 MAX_OF(most / LEARNT_PER_HELD_OUT, FEWEST_EXAMPLES), seed);
}

/* A policy can do without its contrasts, but a reward model loses a stage only if asked to. */
static bool choose_examples(TrainingJob *job, Dataset *dataset, const TrainFlags *flags,
                            Error *error)
{
    for (Form form = 0; form < FORM_COUNT; form++) {
        if (flags->stage ? !string_equal(flags->stage, form_names[form])
                         : form_aim(form) != job->aim)
            continue;
        thin(dataset, form, flags, (uint64_t)job->seed);
        if (check_enough(dataset, form, error))
            dataset_write(dataset, form, SPLIT_BOTH, &job->examples[form]);
        else if (form == FORM_CONTRASTS && !flags->stage)
            output_notice("leaving out the contrasts: %s", error->message);
        else if (form == FORM_SDPO && !flags->stage &&
                 check_enough(dataset, FORM_CLASSES, &(Error){0}))
            return fail(error, "%s. --stage classes trains without pairs", error->message);
        else
            return false;
    }
    return true;
}

static void tell_plan(const TrainingJob *job, const Dataset *dataset, const char *folder,
                      bool as_json)
{
    Page page = {0};
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "base", job->base);
    json_add_string(json, "folder", folder);
    json_add_integer(json, "trees", (int64_t)dataset->trees);
    json_add_integer(json, "problems", (int64_t)dataset->problems.count);
    page_addf(&page, STYLE_PLAIN, "%-10s %s\n%-10s %s\n%-10s %zu, with examples of %zu problems\n",
              "Base", job->base, "Folder", folder, "Trees", dataset->trees,
              dataset->problems.count);
    cJSON *stages = cJSON_AddObjectToObject(json, "stages");
    for (Form form = 0; form < FORM_COUNT; form++) {
        if (!job->examples[form].length)
            continue;
        size_t learnt = dataset_count(dataset, form, SPLIT_TRAIN);
        size_t held = dataset_count(dataset, form, SPLIT_VALIDATION);
        cJSON *stage = cJSON_AddObjectToObject(stages, form_names[form]);
        json_add_integer(stage, "train", (int64_t)learnt);
        json_add_integer(stage, "validation", (int64_t)held);
        page_addf(&page, STYLE_PLAIN, "%-10s %zu %s to learn from, %zu held out\n",
                  form_names[form], learnt, form_has_pairs(form) ? "pairs" : "examples", held);
    }
    if (as_json)
        output_json(json);
    else
        output_page(stdout, &page, true);
    cJSON_Delete(json);
    page_free(&page);
}

int train_run(Invocation *invocation, Error *error)
{
    TrainingJob job = {0};
    Dataset dataset = {0};
    char *python = NULL, *folder = NULL;
    /* A folder is known by its whole path, so that a job can be resumed from anywhere. */
    char *base = invocation->train.base ? realpath(invocation->train.base, NULL) : NULL;
    invocation->train.base = base ? base : invocation->train.base;
    bool ok = read_job(invocation, &job, error) &&
              gather_examples(invocation, job.aim, &dataset, error) &&
              choose_examples(&job, &dataset, &invocation->train, error);
    if (ok)
        folder =
            invocation->batch.out ? alloc_string(invocation->batch.out) : job_usual_folder(&job);
    if (ok && invocation->batch.dry_run)
        tell_plan(&job, &dataset, folder, invocation->json);
    else if (ok)
        ok = (python = python_find(error)) && job_settle(&job, folder, error) &&
             python_train(python, folder, invocation->json, error);
    free(base);
    free(python);
    free(folder);
    dataset_free(&dataset);
    job_free(&job);
    return ok ? EXIT_DONE : EXIT_ON_ERROR;
}
