#include "tui/eval/lineup.h"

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

/* Parses KEY=VALUE in place. Commas part the variants, so a list is joined by +. */
static bool add_own(const Maker *maker, char *pair, SettingList *settings, Error *error)
{
    char *value = pair, *name = strsep(&value, "=");
    if (!value || string_equal(name, "method"))
        return fail(error, "`%s` is no setting; write a variant as prism:c=0.5:prm=arith+judge",
                    name);
    for (char *plus = value; (plus = strchr(plus, '+'));)
        *plus = ',';
    return settings_add_word(settings, maker->domain,
                             (Setting){arena_string(&maker->lineup->arena, name),
                                       arena_string(&maker->lineup->arena, value)},
                             error);
}

/* `words` is METHOD[:KEY=VALUE]... */
static bool configure(const Maker *maker, const char *words, Options *options, Error *error)
{
    SettingList settings = {0};
    char *copy = alloc_string(words), *rest = copy;
    const char *method = arena_string(&maker->lineup->arena, strsep(&rest, ":"));
    bool ok = add_shared(maker, method, &settings, error);
    for (char *pair; ok && (pair = strsep(&rest, ":"));)
        ok = add_own(maker, pair, &settings, error);
    *options = options_for(maker->domain, &settings);
    VEC_FREE(&settings);
    free(copy);
    return ok;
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
    Variant variant = {words, .leader = NO_LEADER};
    bool ok = configure(maker, words, &variant.options, error);
    VEC_EACH(known, &maker->lineup->variants)
        ok = ok && (!string_equal(known->name, words) || fail(error, "%s is named twice", words));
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
        Variant variant = {"resample", .leader = i};
        if (!configure(maker, "sc:rollouts=1000", &variant.options, error))
            return false;
        char *suffix = string_format("@%s", lineup->variants.at[i].name);
        VEC_PUSH(&lineup->pairs, (Pair){i, lineup->variants.count});
        add_variant(lineup, variant, methods > 1 ? suffix : "");
        free(suffix);
    }
    return true;
}

bool lineup_make(Lineup *lineup, const Invocation *invocation, const Config *config,
                 const Domain *domain, const Frozen banks[BANK_COUNT], Error *error)
{
    const BatchFlags *batch = &invocation->batch;
    const char *list = shared_value(invocation, config, "method");
    list = list ? list : domain->sort == IN_WORLDS ? "reflective" : "prism";
    Maker maker = {lineup, invocation, config, domain, strpbrk(list, ", ") != NULL};
    if (!add_methods(&maker, list, error))
        return false;
    size_t methods = lineup->variants.count;
    if ((banks[BANK_SUBJECT].path && !add_banks(lineup, banks, batch->compare_bank, error)) ||
        (batch->from && !add_resampling(&maker, methods, error)))
        return false;
    for (size_t i = 1; i < methods; i++)
        VEC_PUSH(&lineup->pairs, (Pair){0, i});
    return true;
}

void lineup_free(Lineup *lineup)
{
    VEC_FREE(&lineup->variants);
    VEC_FREE(&lineup->pairs);
    arena_free(&lineup->arena);
}
