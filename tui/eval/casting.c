/* Each variant's models, on each replica: those that it names, and for the rest the run's own. */
#include "tui/eval/eval.h"

#include <string.h>

/* A local server gets a slot for each request that may be in flight. */
static Options shared_options(const Evaluation *evaluation)
{
    Options options = evaluation->lineup.variants.at[0].options;
    options.parallel = lineup_shared_integer(evaluation->invocation, &evaluation->config,
                                             "parallel", options_initial().parallel);
    VEC_EACH(variant, &evaluation->lineup.variants)
        options.judge_think |= variant->options.think != THINK_OFF || variant->options.judge_think;
    return options;
}

/* A file is served once, for all variants and replicas. */
static Endpoint *engage(Casting *casting, size_t replica, const Preferences *preferences,
                        const Invitation *invitation, Error *error)
{
    Understudy added = {invitation->given, replica};
    LocalServer *server = NULL;
    VEC_EACH(known, &casting->understudies) {
        if (!string_equal(known->given, added.given))
            continue;
        if (known->replica == replica)
            return known->guest.endpoint;
        server = server ? server : known->guest.server;
    }
    if (server)
        added.guest.endpoint = endpoint_local(server);
    else if (!guest_open(&added.guest, preferences, invitation, error))
        return NULL;
    VEC_PUSH(&casting->understudies, added);
    return added.guest.endpoint;
}

static bool fill_cast(Casting *casting, size_t replica, const Preferences *preferences,
                      const Variant *variant, const Options *options, Endpoint **cast, Error *error)
{
    Models *own = &casting->models[replica];
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        Seat source = variant_source(variant, preferences, seat);
        const char *given = variant->models[source];
        if (given)
            cast[seat] =
                engage(casting, replica, preferences, &(Invitation){source, given, options}, error);
        else if (models_open_seat(own, preferences, source, options, error))
            cast[seat] = own->endpoints[source];
        if (!cast[seat])
            return false;
    }
    return true;
}

bool casting_open(Evaluation *evaluation, ReplicaWatcher *watch, Error *error)
{
    const Invocation *invocation = evaluation->invocation;
    Casting *casting = &evaluation->casting;
    Preferences preferences = evaluation->preferences;
    preferences.spare_count = 0; /* each is a replica in its own right */
    Options options = shared_options(evaluation);
    size_t variants = evaluation->lineup.variants.count;

    bool asks = evaluation->exam.domain->ask != NULL;
    casting->count = asks ? MAX_OF(invocation->urls.count, 1) : 1;
    Models *models = casting->models = alloc_zeroed(casting->count, sizeof(Models));
    Endpoint **cast = casting->endpoints =
        (Endpoint **)alloc_zeroed(casting->count * variants * SEAT_COUNT, sizeof(Endpoint *));
    evaluation->replicas =
        replicas_new(variants, engine_client_limits(&options), watch, evaluation);
    for (size_t i = 0; i < casting->count; i++) {
        preferences.url = i < invocation->urls.count ? invocation->urls.at[i] : preferences.url;
        models_share_local(&models[i], &models[0]);
        replicas_add(evaluation->replicas, cast);
        VEC_EACH(variant, &evaluation->lineup.variants) {
            if (asks && !fill_cast(casting, i, &preferences, variant, &options, cast, error))
                return false;
            cast += SEAT_COUNT;
        }
    }
    return !asks || !evaluation->banks[BANK_SUBJECT].path ||
           models_open_embedder(models, &evaluation->preferences, &options, error);
}

/* A llama-server with one model answers to any name, and a row must not bear a false one. */
bool casting_check(const Evaluation *evaluation, Error *error)
{
    VEC_EACH(understudy, &evaluation->casting.understudies) {
        const Endpoint *endpoint = understudy->guest.endpoint;
        const char *given = understudy->given, *at = preference_find_at(given);
        char *name = alloc_substring(given, at ? (size_t)(at - given) : SIZE_MAX);
        const char *served = endpoint_model(endpoint);
        bool ok = guest_is_local(given) || !endpoint_is_met(endpoint) ||
                  string_equal(served, name) ||
                  fail(error, "%s serves %s, and not %s; if that is the one, name it as %s@%s",
                       endpoint_place(endpoint), served, name, served, endpoint_place(endpoint));
        free(name);
        if (!ok)
            return false;
    }
    return true;
}

Endpoint *const *casting_of(const Evaluation *evaluation, const Variant *variant)
{
    return replica_cast(replicas_find(evaluation->replicas, REPLICA_UP),
                        (size_t)(variant - evaluation->lineup.variants.at));
}

void casting_free(Casting *casting)
{
    for (size_t i = casting->understudies.count; i--;)
        guest_close(&casting->understudies.at[i].guest);
    VEC_FREE(&casting->understudies);
    while (casting->count)
        models_close(&casting->models[--casting->count]);
    free(casting->models);
    free((void *)casting->endpoints);
}
