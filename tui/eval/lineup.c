#include "tui/eval/lineup.h"

#include "tui/eval/spelling.h"
#include "tui/models.h"

#include <string.h>

typedef struct {
    Lineup *lineup;
    const Invocation *invocation;
    const Config *config;
    const Domain *domain;
    bool several; /* methods are being compared */
} Maker;

static const char *last_value(const SettingList *settings, const char *name)
{
    const char *value = NULL;
    VEC_EACH(setting, settings)
        value = string_equal(setting->name, name) ? setting->value : value;
    return value;
}

static const char *shared_value(const Invocation *invocation, const Config *config,
                                const char *name)
{
    const char *value = last_value(&invocation->settings, name);
    return value ? value : last_value(&config->settings, name);
}

int64_t lineup_shared_integer(const Invocation *invocation, const Config *config, const char *name,
                              int64_t otherwise)
{
    int64_t integer;
    const char *value = shared_value(invocation, config, name);
    return value && string_to_integer(value, &integer) ? integer : otherwise;
}

/* So `--prm arith --rollouts 8` leaves sc without a scorer, and cot with its one chain. */
static bool is_switched_off(const SettingList *method, const char *name)
{
    static const char *const offs[] = {"none", "off", "0", "1", NULL};
    const char *value = last_value(method, name);
    return value && string_index(offs, value) >= 0;
}

/* `parallel` is the whole run's. With one request in flight, a seed fixes each search. */
static bool add_shared(const Maker *maker, const char *method, SettingList *settings, Error *error)
{
    SettingList own = {0};
    settings_layer(settings, &maker->config->settings, maker->domain, NULL);
    bool ok = method_add(&own, maker->domain, method, error) &&
              (string_equal(last_value(settings, "method"), method) ||
               method_add(settings, maker->domain, method, error));
    VEC_EACH(setting, &maker->invocation->settings)
        if (ok && !string_equal(setting->name, "method") &&
            !(maker->several && is_switched_off(&own, setting->name)))
            ok = settings_add(settings, maker->domain, *setting, error);
    VEC_PUSH(settings, (Setting){"parallel", "1"});
    VEC_FREE(&own);
    return ok;
}

static bool configure(const Maker *maker, const char *words, Variant *variant, Error *error)
{
    SettingList settings = {0};
    Spelling spelling;
    bool ok = spelling_read(&spelling, words, &maker->lineup->arena, error) &&
              add_shared(maker, spelling.method, &settings, error);
    VEC_EACH(setting, &spelling.settings)
        ok = ok && settings_add_word(&settings, maker->domain, *setting, error);
    *variant = (Variant){spelling.name, spelling.name,
                         string_equal(spelling.plain, spelling.name) ? NULL : spelling.plain,
                         options_for(maker->domain, &settings), .leader = NO_LEADER};
    memcpy((void *)variant->models, (void *)spelling.models, sizeof variant->models);
    VEC_FREE(&spelling.settings);
    VEC_FREE(&settings);
    return ok;
}

Seat variant_source(const Variant *variant, const Preferences *preferences, Seat seat)
{
    const char *given[SEAT_COUNT];
    for (Seat each = 0; each < SEAT_COUNT; each++)
        given[each] = variant->models[each] ? variant->models[each] : preferences->models[each];
    return models_source(given, seat);
}

/* A row must not bear the name of a model that had no part in it. */
static bool check_models(const Maker *maker, const Variant *variant, Error *error)
{
    Preferences preferences =
        preferences_merge(maker->invocation->preferences, &maker->config->preferences);
    bool asked[SEAT_COUNT] = {0};
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        asked[variant_source(variant, &preferences, seat)] |=
            options_use_seat(&variant->options, maker->domain, seat);
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        if (!variant->models[seat] || asked[seat])
            continue;
        const char *name = preference_of_seat(seat);
        if (!maker->domain->ask)
            return fail(error,
                        "%s names a model, but none plays these problems; a puzzle has one "
                        "only with --model",
                        variant->name);
        if (seat == ROLE_MEMORY || seat == ROLE_VERIFIER)
            return fail(error, "%s would never ask its %s; leave that out", variant->name, name);
        return fail(error, "%s would never ask that model; add :prm=%s", variant->name, name);
    }
    return true;
}

static void add_variant(Lineup *lineup, Variant variant, const char *suffix)
{
    char *name = string_format("%s%s", variant.name, suffix);
    variant.name = arena_string(&lineup->arena, name);
    VEC_PUSH(&lineup->variants, variant);
    free(name);
}

static bool add_method(const Maker *maker, const char *method, const char *suffix, Error *error)
{
    char *words = string_format("%s%s", method, suffix);
    Variant variant;
    bool ok = configure(maker, words, &variant, error);
    variant.words = *suffix ? NULL : variant.words;
    ok = ok && (*suffix || check_models(maker, &variant, error));
    VEC_EACH(known, &maker->lineup->variants)
        ok = ok && (!string_equal(known->name, variant.name) ||
                    fail(error, "%s is named twice", variant.name));
    if (ok)
        add_variant(maker->lineup, variant, "");
    free(words);
    return ok;
}

static bool has_memory(const Variant *variant)
{
    return variant->options.heuristics || variant->options.fallacies;
}

static bool add_methods(const Maker *maker, const char *list, Error *error)
{
    static const char *const ablations[] = {":fallacies=off", ":heuristics=off", ":memory=off"};
    const Lineup *lineup = maker->lineup;
    char *copy = alloc_string(list), *rest = copy;
    bool ok = true, ablating = maker->invocation->batch.ablations;
    for (const char *method; ok && (method = strsep(&rest, ", "));) {
        if (!*method || !(ok = add_method(maker, method, "", error)))
            continue;
        if (!ablating || !has_memory(&lineup->variants.at[lineup->variants.count - 1]))
            continue;
        for (size_t i = 0; ok && i < COUNT_OF(ablations); i++)
            ok = add_method(maker, method, ablations[i], error);
        ablating = false;
    }
    free(copy);
    if (ok && !lineup->variants.count)
        return fail(error, "--method names none; give a list such as prism,sc,cot");
    return ok &&
           (!ablating || fail(error, "--ablations needs a method with memories, such as prism"));
}

/* A method with no memory reads no bank, and is run only once. */
static bool add_banks(Lineup *lineup, const Frozen *banks, bool compared, Error *error)
{
    bool used = false;
    for (size_t i = 0, count = lineup->variants.count; i < count; i++) {
        Variant variant = lineup->variants.at[i];
        if (!has_memory(&variant))
            continue;
        used = true;
        variant.bank = &banks[BANK_SUBJECT];
        add_variant(lineup, variant, "+bank");
        lineup->variants.at[i] = lineup->variants.at[--lineup->variants.count];
        if (!compared)
            continue;
        variant.words = NULL;
        variant.bank = banks[BANK_BASELINE].path ? &banks[BANK_BASELINE] : NULL;
        VEC_PUSH(&lineup->pairs, (Pair){i, lineup->variants.count});
        add_variant(lineup, variant, variant.bank ? "+other" : "");
    }
    return used || fail(error, "none of these methods has a memory, so none would read the bank");
}

/* Plain samples from the same steps, for as long as each method's tokens last. */
static bool add_resampling(Maker *maker, size_t methods, Error *error)
{
    Lineup *lineup = maker->lineup;
    maker->several = true;
    for (size_t i = 0; i < methods; i++) {
        Variant variant;
        if (!configure(maker, "sc:rollouts=1000", &variant, error))
            return false;
        variant.name = "resample";
        variant.words = NULL;
        variant.leader = i;
        variant.models[ROLE_POLICY] = lineup->variants.at[i].models[ROLE_POLICY];
        char *suffix = string_format("@%s", lineup->variants.at[i].name);
        VEC_PUSH(&lineup->pairs, (Pair){i, lineup->variants.count});
        add_variant(lineup, variant, methods > 1 || lineup->variants.at[i].plain ? suffix : "");
        free(suffix);
    }
    return true;
}

/* One method on two models is one method, or adding the second would change the first. */
static bool lists_several(const char *list, Arena *arena)
{
    char *copy = alloc_string(list), *rest = copy;
    const char *first = NULL;
    bool several = false;
    for (const char *words; (words = strsep(&rest, ", "));) {
        Spelling spelling;
        spelling_read(&spelling, words, arena, &(Error){0});
        VEC_FREE(&spelling.settings);
        first = first ? first : spelling.plain;
        several |= !string_equal(first, spelling.plain);
    }
    free(copy);
    return several;
}

/* A variant that names a model is set against its like that names none, or else against the first.
 * The first is set against each of the rest. */
static void add_pairs(Lineup *lineup, size_t methods, const size_t *twins)
{
    for (size_t i = 0; i < methods; i++) {
        if (twins[i] < methods)
            VEC_PUSH(&lineup->pairs, (Pair){i, twins[i]});
        else if (i && lineup->variants.at[i].plain && !lineup->variants.at[0].plain)
            VEC_PUSH(&lineup->pairs, (Pair){i, 0});
        else if (i && twins[0] != i)
            VEC_PUSH(&lineup->pairs, (Pair){0, i});
    }
}

/* For each variant, the place of that like, or else their count. The caller frees it. */
static size_t *find_twins(const Lineup *lineup)
{
    const Variant *variants = lineup->variants.at;
    size_t count = lineup->variants.count, *twins = alloc_zeroed(count, sizeof *twins);
    for (size_t i = 0; i < count; i++)
        while (twins[i] < count && !string_equal(variants[twins[i]].name, variants[i].plain))
            twins[i]++;
    return twins;
}

bool lineup_make(Lineup *lineup, const Invocation *invocation, const Config *config,
                 const Domain *domain, const Frozen banks[BANK_COUNT], Error *error)
{
    const BatchFlags *batch = &invocation->batch;
    const char *list = shared_value(invocation, config, "method");
    list = list ? list : domain->sort == IN_WORLDS ? "reflective" : "prism";
    Maker maker = {lineup, invocation, config, domain, lists_several(list, &lineup->arena)};
    if (!add_methods(&maker, list, error))
        return false;
    size_t methods = lineup->variants.count, *twins = find_twins(lineup);
    bool ok = (!banks[BANK_SUBJECT].path || add_banks(lineup, banks, batch->compare_bank, error)) &&
              (!batch->from || add_resampling(&maker, methods, error));
    add_pairs(lineup, methods, twins);
    free(twins);
    return ok;
}

void lineup_free(Lineup *lineup)
{
    VEC_FREE(&lineup->variants);
    VEC_FREE(&lineup->pairs);
    arena_free(&lineup->arena);
}
