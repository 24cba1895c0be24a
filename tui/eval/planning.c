/* The plan of a run: what a folder must agree with before it is resumed or merged. */
#include "tui/eval/eval.h"

#include "search/core/actions.h"

#include <inttypes.h>
#include <string.h>

/* These change how a search copes, and not what it finds. */
static const char *const incidental[] = {"timeout", "retries", "limit-reply", "limit-session",
                                         NULL};

static char *name_of_bank(const Frozen *bank)
{
    return string_format("bank-%016" PRIx64 ".db", bank->digest);
}

static const char *name_of_embedder(const Endpoint *embedder)
{
    return !embedder ? "off" : *endpoint_model(embedder) ? endpoint_model(embedder) : "on";
}

/* A file can be trained again and keep its name. */
static void add_model(cJSON *settings, const char *name, const Endpoint *endpoint)
{
    json_add_string(settings, name, endpoint_model(endpoint));
    if (!endpoint_digest(endpoint))
        return;
    char *key = string_format("%s-digest", name);
    char *digest = string_format("%016" PRIx64, endpoint_digest(endpoint));
    json_add_string(settings, key, digest);
    free(digest);
    free(key);
}

/* A scorer's model goes by the scorer's name. */
static void add_seat(cJSON *settings, const Evaluation *evaluation, const Variant *variant,
                     Seat seat)
{
    const Domain *domain = evaluation->exam.domain;
    const Endpoint *endpoint = casting_of(evaluation, variant)[seat];
    Scorers scorers;
    Error never;
    if (!options_use_seat(&variant->options, domain, seat))
        return;
    if (seat == ROLE_POLICY || seat == ROLE_MEMORY || seat == ROLE_VERIFIER)
        add_model(settings, preference_of_seat(seat), endpoint);
    scorers_parse(variant->options.prm, domain, &scorers, &never);
    for (size_t i = 0; i < scorers.count; i++)
        if (scorers.at[i]->ask && scorers.at[i]->seat == seat)
            add_model(settings, scorers.at[i]->name, endpoint);
}

bool planning_differs_at(const Evaluation *evaluation, const Variant *variant, Seat seat,
                         const cJSON *earlier)
{
    cJSON *settings = cJSON_CreateObject();
    const cJSON *setting;
    bool differs = false;
    add_seat(settings, evaluation, variant, seat);
    cJSON_ArrayForEach(setting, settings) {
        const char *theirs = json_string(earlier, setting->string);
        differs |= theirs && !string_equal(theirs, setting->valuestring);
    }
    cJSON_Delete(settings);
    return differs;
}

static cJSON *settings_of(const Evaluation *evaluation, const Variant *variant)
{
    cJSON *settings = cJSON_CreateObject();
    json_add_string(settings, "domain", evaluation->exam.domain->name);
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (string_index(incidental, option->name) < 0)
            json_add_string(settings, option->name, options_text(&variant->options, option));
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        add_seat(settings, evaluation, variant, seat);
    if (action_is_on(&variant->options, ACTION_RETRIEVE)) {
        char *size = string_format("%zu passages",
                                   evaluation->corpus ? library_count(evaluation->corpus) : 0);
        json_add_string(settings, "corpus", size);
        free(size);
    }
    if (evaluation->located_by)
        json_add_string(settings, "first-error", evaluation->located_by);
    if (variant->bank) {
        char *name = name_of_bank(variant->bank);
        json_add_string(settings, "bank", name);
        json_add_string(settings, "embed", name_of_embedder(evaluation->casting.models->embedder));
        free(name);
    }
    return settings;
}

void planning_fill(Evaluation *evaluation)
{
    const Exam *exam = &evaluation->exam;
    Shard shard = evaluation->invocation->batch.shard;
    Plan *plan = &evaluation->plan;
    *plan = (Plan){alloc_string(basename(exam->path)), alloc_string(exam->fingerprint),
                   .shard_count = shard.count, .divided = string_copy(exam->divided)};
    if (shard.count)
        VEC_PUSH(&plan->shards, shard.number);
    VEC_EACH(variant, &evaluation->lineup.variants) {
        Entrant entrant = {alloc_string(variant->name), settings_of(evaluation, variant)};
        VEC_EACH(exercise, &exam->exercises)
            VEC_PUSH(&entrant.positions, exercise->position);
        VEC_PUSH(&plan->entrants, entrant);
    }
    VEC_EACH(pair, &evaluation->lineup.pairs)
        VEC_PUSH(&plan->pairs, *pair);
    for (Omission why = 0; why < OMIT_COUNT; why++)
        VEC_EACH(position, &exam->omitted[why])
            VEC_PUSH(&plan->omitted[why], *position);
}

/* So that a run can be finished after the bank itself has changed. */
bool planning_keep_banks(const Evaluation *evaluation, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < BANK_COUNT && evaluation->banks[i].path; i++) {
        char *name = name_of_bank(&evaluation->banks[i]);
        char *path = string_format("%s/%s", evaluation->invocation->batch.out, name);
        ok = frozen_keep(&evaluation->banks[i], path, error);
        free(path);
        free(name);
    }
    return ok;
}
