/* `prism memory test`: runs the bank over sessions and other tools' files. What it finds is stored
 * only once all of them have been read, so that a bad one changes nothing. */
#include "tui/memory/test.h"

#include "search/engine/engine.h"
#include "sessions/bank/lookup.h"
#include "sessions/specimen.h"
#include "tui/golds.h"
#include "tui/models.h"
#include "tui/output.h"
#include "tui/signals.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    Errand *errand;
    Trial trial;
    TrialNotes notes;
    VEC(Source) sources;
    Golds *golds; /* or NULL */
    int64_t golds_found;
    Meter meter;
} Run;

static bool fetch(void *context, int64_t number, Card *card, Error *error)
{
    return bank_get(((Run *)context)->errand->bank, number, card, error);
}

static bool proceed(void *context, Error *error)
{
    Run *run = context;
    if (isatty(STDERR_FILENO) && run->trial.steps % 64 == 63)
        meter_show(&run->meter, "testing", "%" PRId64 " steps", run->trial.steps + 1);
    return !signals_take().ending || fail(error, "interrupted; nothing was stored");
}

/* The set's gold takes the place of the file's own. */
static bool try_tree(Run *run, Specimen *specimen, Exhibit exhibit, Error *error)
{
    const char *gold = run->golds ? golds_find(run->golds, state_problem(&specimen->state)) : NULL;
    if (gold)
        specimen_set_gold(specimen, gold);
    run->golds_found += gold != NULL;
    exhibit.state = &specimen->state;
    exhibit.domain = specimen->domain;
    return trial_run(&run->trial, &exhibit, error);
}

static bool try_session(Run *run, const char *path, Source *source, Error *error)
{
    Specimen specimen;
    History history = {0};
    bool ok =
        specimen_replay(&specimen, path, &history, error) &&
        try_tree(run, &specimen, (Exhibit){.session = source->path, .history = &history}, error);
    if (ok && specimen.torn)
        output_notice("the last line of %s is torn, and was left out", path);
    ok = ok && source_gather(source, run->errand->bank, &run->trial, &specimen.state, error);
    run->notes.sessions++;
    history_free(&history);
    specimen_free(&specimen);
    return ok;
}

static bool try_item(Run *run, const char *path, const Import *import, size_t index, Error *error)
{
    Specimen specimen;
    bool ok = (specimen_import(&specimen, import, index, error) ||
               fail(error, "%s: %s", path, error->message)) &&
              try_tree(run, &specimen, (Exhibit){0}, error);
    specimen_free(&specimen);
    return ok;
}

static bool try_import(Run *run, const char *path, Source *source, Error *error)
{
    const Invocation *invocation = run->errand->invocation;
    Import *import = import_read(path, invocation->fields, error);
    int64_t left = invocation->batch.limit ? invocation->batch.limit : INT64_MAX;
    bool ok = import != NULL;
    for (size_t i = 0; ok && left && i < import_count(import); i++) {
        if (import_item(import, i)->sequel)
            continue;
        ok = try_item(run, path, import, i, error);
        left--;
    }
    import_free(import);
    return ok && source_gather(source, run->errand->bank, &run->trial, NULL, error);
}

/* A file that is named twice counts once. */
static bool try_file(Run *run, const char *path, Error *error)
{
    char *real = string_equal(path, "-") ? NULL : realpath(path, NULL);
    VEC_EACH(source, &run->sources) {
        if (real && string_equal(source->path, real)) {
            free(real);
            return true;
        }
    }
    VEC_PUSH(&run->sources, (Source){real});
    Source *source = &run->sources.at[run->notes.files++];
    return replay_recognises(path) ? try_session(run, path, source, error)
                                   : try_import(run, path, source, error);
}

static bool try_files(Run *run, Error *error)
{
    const char *set = run->errand->invocation->batch.gold;
    bool ok = true;
    for (size_t i = 0; ok && i < run->errand->count; i++)
        ok = try_file(run, run->errand->operands[i], error);
    meter_end(&run->meter);
    int64_t missing = run->trial.problems - run->golds_found;
    if (ok && set && !run->golds_found)
        return fail(error, "%s has none of these problems; they are matched by their text", set);
    if (ok && set && missing)
        output_notice("%s lacks %" PRId64 " of the problems", set, missing);
    return ok;
}

/* The manager may then have its doubts, so each card that was hit is read again. */
static bool store(Run *run, Error *error)
{
    Bank *bank = run->errand->bank;
    VEC_EACH(source, &run->sources) {
        if (!source->path)
            output_notice("a pipe has no name to keep a record under, so its hits are not stored");
        else if (!bank_note_uses(bank, source->path, source->uses.at, source->uses.count, error))
            return false;
        run->notes.stored |= source->path != NULL;
    }
    VEC_EACH(showing, &run->trial.showings) {
        Card now = {0};
        if (showing->hits && !bank_get(bank, showing->card.number, &now, error))
            return false;
        showing->card.doubt = showing->hits ? now.doubt : showing->card.doubt;
        card_free(&now);
    }
    return true;
}

static bool count_cards(Bank *bank, unsigned matchers, int64_t *count, Error *error)
{
    Selection selection = {.statuses = 1U << STATUS_CANDIDATE | 1U << STATUS_CONFIRMED,
                           .matchers = matchers};
    NumberList numbers = {0};
    bool ok = bank_select(bank, &selection, &numbers, error);
    *count = (int64_t)numbers.count;
    VEC_FREE(&numbers);
    return ok;
}

static bool take_stock(Bank *bank, TrialNotes *notes, Error *error)
{
    if (!count_cards(bank, 0, &notes->entries, error) ||
        !count_cards(bank, 1U << MATCHER_NONE, &notes->cues, error))
        return false;
    notes->entries -= notes->cues;
    return true;
}

static bool conduct(Run *run, Endpoint *embedder, const Options *options, Error *error)
{
    const Invocation *invocation = run->errand->invocation;
    const char **tags = alloc_zeroed(invocation->tags.count + 1, sizeof *tags);
    for (size_t i = 0; i < invocation->tags.count; i++)
        tags[i] = invocation->tags.at[i];
    ClientLimits limits = engine_client_limits(options);
    Lookup *lookup = lookup_new(bank_path(run->errand->bank), embedder, &limits);
    run->trial = (Trial){lookup_shelf(lookup), tags, fetch, proceed, run};

    bool ok = try_files(run, error) && (invocation->batch.dry_run || store(run, error));
    if (ok)
        test_report(run->errand, &run->trial, &run->notes);
    trial_free(&run->trial);
    lookup_free(lookup);
    free((void *)tags);
    return ok;
}

static void run_free(Run *run)
{
    VEC_EACH(source, &run->sources)
        source_free(source);
    VEC_FREE(&run->sources);
    golds_free(run->golds);
}

bool memory_test(Errand *errand, Error *error)
{
    const Invocation *invocation = errand->invocation;
    const char *set = invocation->batch.gold;
    Run run = {errand};
    Models models = {0};
    Options options;
    signals_install();
    bool ok = config_options(&errand->config, &invocation->settings, &options, error) &&
              take_stock(errand->bank, &run.notes, error) &&
              (!set || (run.golds = golds_read(set, error))) &&
              models_open_embedder(&models, &errand->preferences, &options, error) &&
              conduct(&run, models.embedder, &options, error);
    models_close(&models);
    run_free(&run);
    return ok;
}
