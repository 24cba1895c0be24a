#include "search/engine/catalog.h"

#include "search/domains/countdown/countdown.h"
#include "search/domains/navigation/navigation.h"
#include "search/domains/reasoning/reasoning.h"
#include "search/prm/scorers.h"

#include <string.h>

static const Domain *const domain_table[] = {&reasoning_domain, &countdown_domain,
                                             &countdown_model_domain, &navigation_domain};

const Scorer *const scorer_table[] = {&arith_scorer,   &judge_scorer,     &classes_scorer,
                                      &pooling_scorer, &plusminus_scorer, &vote_scorer,
                                      &debate_scorer,  &features_scorer};

const Domain *domain_find(const char *name, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(domain_table); i++)
        if (string_equal(domain_table[i]->name, name))
            return domain_table[i];
    fail(error, "this prism has no domain `%s`", name);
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
        return fail(error, "the %s scorer needs a model, and %s", scorer->name,
                    domain->sort == IN_WORLDS ? "a world has none"
                                              : "a puzzle has none without --model");
    if (domain && !(scorer->suits & domain->sort))
        return fail(error, "the %s scorer %s score puzzles", scorer->name,
                    scorer->suits == IN_PUZZLES ? "can only" : "cannot");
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
    if (domain && domain->sort != IN_WORDS &&
        (scratch.actions > 1 << ACTION_STEP || scratch.choose == CHOOSE_VERIFIED ||
         scratch.reward_samples))
        return fail(error, "%s=%s is only for problems in words", setting.name, setting.value);
    if (domain && domain->sort == IN_WORLDS && scratch.selection == SELECTION_BEAM)
        return fail(error, "a beam search backs nothing up, so it could never commit to a step");
    if (domain && domain->sort == IN_WORLDS && string_equal(setting.name, "commit") &&
        !scratch.commit)
        return fail(error, "in a world, commit must be at least 1, or no step would ever be taken");
    if (scratch.method)
        return method_add(list, domain, scratch.method, error);
    VEC_PUSH(list, setting);
    return true;
}

bool settings_add_word(SettingList *list, const Domain *domain, Setting setting, Error *error)
{
    if (!string_equal(setting.name, "memory"))
        return settings_add(list, domain, setting, error);
    return settings_add(list, domain, (Setting){"heuristics", setting.value}, error) &&
           settings_add(list, domain, (Setting){"fallacies", setting.value}, error);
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

bool options_use_seat(const Options *options, const Domain *domain, Seat seat)
{
    Scorers scorers;
    Error never;
    if (!domain->ask)
        return false;
    scorers_parse(options->prm, domain, &scorers, &never);
    for (size_t i = 0; i < scorers.count; i++)
        if (scorers.at[i]->ask && scorers.at[i]->seat == seat)
            return true;
    if (seat == ROLE_MEMORY)
        return options->heuristics || options->fallacies || options->contrast > 0;
    return seat == ROLE_POLICY || (seat == ROLE_VERIFIER && options->choose == CHOOSE_VERIFIED);
}
