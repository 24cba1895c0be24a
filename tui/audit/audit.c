/* `prism audit`: scores the traces in a file, and names each one's first wrong step. */
#include "tui/audit/audit.h"

#include "search/base/clock.h"
#include "search/base/hash.h"
#include "search/domains/reasoning/reasoning.h"
#include "tui/config.h"
#include "tui/models.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/subcommands.h"

#include <inttypes.h>
#include <string.h>

enum { WORK_MS = 100, LOG_MS = 15000 };

typedef struct {
    const Invocation *invocation;
    Config config;
    Preferences preferences;
    Docket docket;
    Models models;
    AuditSetup setup;
    AuditFolder *folder; /* or NULL */
    Harvest harvest;
    Meter meter;
    int64_t began;
    bool printed;
} Run;

/* The options that bear on what a scorer is asked, or on what it replies. */
static const char *const recorded_options[] = {
    "seed",         "temperature", "reason-tokens", "vote-samples", "vote-tokens",
    "think-tokens", "judge-think", "max-tokens",    "context",
};

static bool choose_scorers(Run *run, Error *error)
{
    const Preferences *preferences = &run->preferences;
    bool ok = config_options(&run->config, &run->invocation->settings, &run->setup.options, error);
    const char *list = run->setup.options.prm;
    if (string_equal(list, "auto") && !models_are_named(preferences) &&
        !preferences->models[ROLE_POLICY] && !preferences->models[ROLE_SCORER])
        list = "arith";
    return ok && scorers_parse(list, &reasoning_domain, &run->setup.scorers, error);
}

static bool open_models(Run *run, Error *error)
{
    const Preferences *preferences = &run->preferences;
    for (size_t i = 0; i < run->setup.scorers.count && !run->setup.dry_run; i++) {
        const Scorer *scorer = run->setup.scorers.at[i];
        if (scorer->ask && models_lack(preferences, scorer->seat))
            return fail(error,
                        "the %s scorer needs a model; give --url URL, --model FILE.gguf or --prm "
                        "%s=NAME@URL",
                        scorer->name, scorer->name);
        if (scorer->ask &&
            !models_open_seat(&run->models, preferences, scorer->seat, &run->setup.options, error))
            return false;
    }
    return true;
}

/* Of all the file's traces, wherever the file is now and whichever of them are chosen. */
static char *fingerprint(const Import *file)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < import_count(file); i++) {
        const Trace *trace = import_item(file, i)->trace;
        for (size_t step = 0; trace && step <= trace->step_count; step++) {
            const char *text = step ? trace->steps[step - 1] : trace->problem;
            hash = hash_mix(hash, hash_bytes(text, strlen(text)));
        }
    }
    return string_format("%zu traces (%016" PRIx64 ")", import_count(file), hash);
}

/* This has to wait until the servers have said which models they have. */
static bool open_folder(Run *run, Error *error)
{
    const AuditSetup *setup = &run->setup;
    Text scorers = {0};
    for (size_t i = 0; i < setup->scorers.count; i++) {
        const Scorer *scorer = setup->scorers.at[i];
        text_addf(&scorers, "%s%s", i ? "," : "", scorer->name);
        if (scorer->ask)
            text_addf(&scorers, "=%s", endpoint_model(setup->endpoints[scorer->seat]));
    }
    char *input = fingerprint(run->docket.file);
    cJSON *settings = cJSON_CreateObject();
    json_add_string(settings, "input", input);
    json_add_string(settings, "prm", scorers.length ? scorers.data : "none");
    json_add_string(settings, "all-steps", setup->all_steps ? "on" : "off");
    for (size_t i = 0; i < COUNT_OF(recorded_options); i++)
        json_add_string(settings, recorded_options[i],
                        options_text(&setup->options, option_find(recorded_options[i], error)));
    run->folder = audit_folder_open(run->invocation->batch.out, settings, error);
    cJSON_Delete(settings);
    free(input);
    text_free(&scorers);
    return run->folder != NULL;
}

/* Takes over both forms of a result. */
static void deliver(Run *run, cJSON *json, Page *page)
{
    meter_hide(&run->meter);
    if (run->folder)
        audit_folder_add_result(run->folder, json);
    if (run->invocation->json)
        output_json(json);
    else
        output_page(stdout, page, preferences_want_ascii(&run->preferences));
    run->printed |= page->glyphs.count > 0;
    cJSON_Delete(json);
    page_free(page);
}

static void report(void *context, const Finding *finding)
{
    Run *run = context;
    Page page = {0};
    if (run->harvest.bank)
        harvest_add(&run->harvest, finding);
    if (run->setup.dry_run)
        return;
    audit_finding_page(&page, finding, run->setup.count == 1);
    deliver(run, audit_finding_json(finding), &page);
}

static void summarise(Run *run, const AuditStatus *status)
{
    double seconds = (double)(clock_ms() - run->began) / 1000;
    Page page = {0};
    page_add(&page, STYLE_PLAIN, run->printed ? "\n" : "");
    audit_summary_page(&page, &run->setup, status, seconds);
    cJSON *json = audit_summary_json(&run->setup, status, seconds);
    if (run->harvest.counted) {
        audit_harvest_page(&page, &run->harvest, run->setup.dry_run);
        audit_harvest_json(json, &run->harvest);
    }
    deliver(run, json, &page);
    const char *remedy = !status->calls ? "it leaves no room for the next call"
                         : run->folder  ? "the same command goes on from here"
                                        : "with --out DIR, a later run can go on";
    if (status->halt == HALT_TOKENS)
        output_notice("stopped at --total-tokens, with %zu of %zu traces done; %s",
                      status->finished, run->setup.count, remedy);
}

static void show_progress(Run *run, const AuditStatus *status)
{
    char *line = string_format(
        "%zu of %zu traces, %" PRId64 " calls, %" PRId64 " tokens, %" PRId64 " s", status->finished,
        run->setup.count, status->calls, status->prompt_tokens + status->completion_tokens,
        (clock_ms() - run->began) / 1000);
    meter_log(&run->meter, "auditing", line, LOG_MS);
    free(line);
}

static bool work(Run *run, Audit *audit)
{
    bool more = audit_work(audit, WORK_MS);
    show_progress(run, audit_status(audit));
    return more && !signals_take().ending && !ferror(stdout);
}

static bool conduct(Run *run, Error *error)
{
    run->began = clock_ms();
    Audit *audit = audit_new(&run->setup);
    const AuditStatus *status = audit_status(audit);
    bool going = true, ok = true;
    while (going && !status->met)
        going = work(run, audit);
    if (going && run->invocation->batch.out && !run->setup.dry_run)
        going = ok = open_folder(run, error);
    if (run->folder)
        audit_use_archive(audit, audit_folder_archive(run->folder));
    while (going)
        going = work(run, audit);

    audit_end(audit);
    bool began = ok && status->met;
    if (began && run->harvest.bank)
        ok = harvest_store(&run->harvest, run->invocation->operands.at[0], run->setup.dry_run,
                           error);
    if (began)
        summarise(run, status);
    if (ok && status->halt == HALT_FAULT) {
        *error = status->fault;
        ok = false;
    }
    meter_end(&run->meter);
    audit_free(audit);
    return ok;
}

static bool open_bank(Run *run, Error *error)
{
    const Invocation *invocation = run->invocation;
    if (invocation->tags.count > (invocation->learn ? 1 : 0))
        return fail(error, "an audit takes --tag once, and only with --learn");
    run->harvest.tag = invocation->tags.count ? invocation->tags.at[0] : NULL;
    return !invocation->learn ||
           (run->harvest.bank = preferences_open_bank(&run->preferences, error));
}

static bool prepare(Run *run, Error *error)
{
    const Invocation *invocation = run->invocation;
    run->setup = (AuditSetup){.endpoints = run->models.endpoints,
                              .all_steps = invocation->batch.all_steps,
                              .dry_run = invocation->batch.dry_run,
                              .total_tokens = invocation->batch.total_tokens,
                              .report = report,
                              .context = run};
    if (!config_load(&run->config, error))
        return false;
    run->preferences = preferences_merge(invocation->preferences, &run->config.preferences);
    if (!choose_scorers(run, error) || !open_bank(run, error) ||
        !docket_make(&run->docket, invocation, (uint64_t)run->setup.options.seed, error))
        return false;
    run->setup.traces = run->docket.traces.at;
    run->setup.count = run->docket.traces.count;
    signals_install();
    return open_models(run, error);
}

int audit_run(Invocation *invocation, Error *error)
{
    Run run = {invocation};
    bool ok = prepare(&run, error) && conduct(&run, error);
    if (run.folder && !audit_folder_close(run.folder, error))
        ok = false;
    models_close(&run.models);
    harvest_free(&run.harvest);
    docket_free(&run.docket);
    config_free(&run.config);
    return ok ? EXIT_DONE : EXIT_ON_ERROR;
}
