#include "search/engine/catalog.h"

#include "search/domains/countdown/countdown.h"
#include "search/domains/reasoning/reasoning.h"
#include "search/prm/scorers.h"

#include <string.h>

static const Domain *const domain_table[] = {&reasoning_domain, &countdown_domain,
                                             &countdown_model_domain};

const Scorer *const scorer_table[] = {&arith_scorer,     &judge_scorer, &pooling_scorer,
                                      &plusminus_scorer, &vote_scorer,  &features_scorer};

const Method method_table[] = {
    {"prism",
     "PRISM-MCTS: scored steps, and the Heuristics and Fallacies memories",
     {{"prm", "auto"}, {"heuristics", "on"}, {"fallacies", "on"}, {"transpositions", "on"}}},
    {"rest",
     "scored steps and no memory, as in ReST-MCTS*",
     {{"prm", "auto"}, {"heuristics", "off"}, {"fallacies", "off"}, {"transpositions", "off"}}},
    {"uct",
     "plain UCT with random playouts: no scorer and no memory",
     {{"prm", "none"}, {"heuristics", "off"}, {"fallacies", "off"}, {"transpositions", "off"}}},
};

const Domain *domain_find(const char *name, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(domain_table); i++)
        if (string_equal(domain_table[i]->name, name))
            return domain_table[i];
    fail(error, "this prism has no domain `%s`", name);
    return NULL;
}

static const Method *method_find(const char *name, Error *error)
{
    for (size_t i = 0; i < METHOD_COUNT; i++)
        if (string_equal(method_table[i].name, name))
            return &method_table[i];
    fail(error, "no method `%s`; there are", name);
    for (size_t i = 0; i < METHOD_COUNT; i++)
        fail(error, "%s%s %s", error->message, i ? "," : "", method_table[i].name);
    return NULL;
}

static const Scorer *scorer_find(const char *name, size_t length, Error *error)
{
    for (size_t i = 0; i < SCORER_COUNT; i++)
        if (strlen(scorer_table[i]->name) == length && string_starts(name, scorer_table[i]->name))
            return scorer_table[i];
    fail(error, "no scorer `%.*s`; give none, auto, or a list from", (int)length, name);
    for (size_t i = 0; i < SCORER_COUNT; i++)
        fail(error, "%s%s %s", error->message, i ? "," : "", scorer_table[i]->name);
    return NULL;
}

static bool scorers_add(Scorers *scorers, const Scorer *scorer, const Domain *domain, Error *error)
{
    if (domain && scorer->ask && !domain->ask)
        return fail(error, "the %s scorer needs a model, and a puzzle has none without --model",
                    scorer->name);
    if (domain && scorer->puzzles_only && !domain->exact)
        return fail(error, "the %s scorer can only score puzzles", scorer->name);
    if (domain && scorer->words_only && domain->exact)
        return fail(error, "the %s scorer cannot score puzzles", scorer->name);
    for (size_t i = 0; i < scorers->count; i++)
        if (scorers->at[i] == scorer)
            return fail(error, "the %s scorer is named twice", scorer->name);
    scorers->at[scorers->count++] = scorer;
    return true;
}

bool scorers_parse(const char *list, const Domain *domain, Scorers *scorers, Error *error)
{
    *scorers = (Scorers){0};
    if (strchr(list, '='))
        return fail(error, "a scorer's model is named on the command line or in the config file; "
                           "give only the scorers' names here");
    if (string_equal(list, "auto"))
        list = domain ? domain->scorers : "none";
    if (string_equal(list, "none"))
        return true;
    do {
        size_t length = strcspn(list, ", ");
        const Scorer *scorer = scorer_find(list, length, error);
        if (!scorer || !scorers_add(scorers, scorer, domain, error))
            return false;
        list += length + strspn(list + length, ", ");
    } while (*list);
    return true;
}

bool settings_add(SettingList *list, const Domain *domain, Setting setting, Error *error)
{
    Options scratch = {0};
    Scorers scorers;
    if (!options_set(&scratch, setting.name, setting.value, error))
        return false;
    if (scratch.prm && !scorers_parse(scratch.prm, domain, &scorers, error))
        return false;
    const Method *method = scratch.method ? method_find(scratch.method, error) : NULL;
    if (scratch.method && !method)
        return false;

    VEC_PUSH(list, setting);
    for (size_t i = 0; method && method->settings[i].name; i++)
        VEC_PUSH(list, method->settings[i]);
    return true;
}

Options options_for(const Domain *domain, const SettingList *list)
{
    Options options = options_initial();
    Error never;
    for (const Setting *own = domain->settings; own && own->name; own++)
        options_set(&options, own->name, own->value, &never);
    VEC_EACH(setting, list)
        options_set(&options, setting->name, setting->value, &never);
    return options;
}
