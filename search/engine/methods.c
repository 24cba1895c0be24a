#include "search/engine/methods.h"

/* clang-format off */
#define SETTINGS(...) (const Setting[]){__VA_ARGS__, {NULL, NULL}}
#define FORGETFUL {"heuristics", "off"}, {"fallacies", "off"}, {"transpositions", "off"}
#define CHAINS {"selection", "chains"}, {"branch", "1"}, {"max-expansions", "0"}
#define STREAMS {"actions", "stream"}, {"depth", "40"}, {"settle", "0"}, {"openings", "0"}
#define SAMPLED {"prm", "none"}, FORGETFUL, {"c", "2"}, {"depth", "5"}, {"branch", "3"}, \
                {"max-expansions", "1"}, {"reward-samples", "3"}, {"rollouts", "16"}, {"settle", "0"}

const Method method_table[] = {
    {"prism", "PRISM-MCTS: scored steps, and the Heuristics and Fallacies memories", IN_ANY, {
        {IN_ANY, SETTINGS({"prm", "auto"}, {"heuristics", "on"}, {"fallacies", "on"})},
        {IN_WORDS | IN_PUZZLES, SETTINGS({"transpositions", "on"})}}},
    {"rstar", "rStar: five kinds of action, no scorer, and a second model to check answers", IN_WORDS, {
        {IN_WORDS, SETTINGS(SAMPLED, {"choose", "verified"},
                            {"actions", "step,finish,ask,reanswer,rephrase"})}}},
    {"reflective", "Reflective-MCTS: learning from contrasts, and agents that debate each step", IN_ANY, {
        {IN_ANY, SETTINGS({"prm", "auto"}, FORGETFUL, {"reflection", "0.5"}, {"agents", "3"})},
        {IN_WORDS, SETTINGS({"actions", "step"}, {"contrast", "0.05"}, {"commit", "3"},
                            {"rollouts", "9"})},
        {IN_PUZZLES, SETTINGS({"near-miss", "on"}, {"prior", "1"}, {"commit", "48"})},
        {IN_WORLDS, SETTINGS({"prior", "0.3"})}}},
    {"mcts-rag", "rStar, with passages retrieved from --corpus or the problem's evidence", IN_WORDS, {
        {IN_WORDS, SETTINGS(SAMPLED, {"choose", "verified"},
                            {"actions", "step,finish,ask,reanswer,rephrase,retrieve"})}}},
    {"rap", "sub-questions, and a finish; no scorer and no verifier", IN_WORDS, {
        {IN_WORDS, SETTINGS(SAMPLED, {"actions", "finish,ask"})}}},
    {"rest", "scored steps and no memory, as in ReST-MCTS*", IN_ANY, {
        {IN_ANY, SETTINGS({"prm", "auto"}, FORGETFUL)}}},
    {"uct", "plain UCT with random playouts: no scorer and no memory", IN_ANY, {
        {IN_ANY, SETTINGS({"prm", "none"}, FORGETFUL)}}},
    {"tot", "Tree of Thoughts: a beam of the best-scored steps at each depth", IN_WORDS | IN_PUZZLES, {
        {IN_ANY, SETTINGS({"prm", "auto"}, FORGETFUL, {"selection", "beam"}, {"max-expansions", "1"})},
        {IN_WORDS, SETTINGS({"actions", "step"}, {"choose", "best"}, {"rollouts", "30"})},
        {IN_PUZZLES, SETTINGS({"beam", "5"}, {"branch", "64"})}}},
    {"best-of-n", "many chains, of which the best-scored wins", IN_WORDS | IN_PUZZLES, {
        {IN_ANY, SETTINGS({"prm", "auto"}, FORGETFUL, CHAINS)},
        {IN_WORDS, SETTINGS(STREAMS, {"choose", "best"})}}},
    {"sc", "self-consistency: many chains, and a vote", IN_WORDS | IN_PUZZLES, {
        {IN_ANY, SETTINGS({"prm", "none"}, FORGETFUL, CHAINS)},
        {IN_WORDS, SETTINGS(STREAMS)}}},
    {"cot", "one chain of thought", IN_WORDS | IN_PUZZLES, {
        {IN_ANY, SETTINGS({"prm", "none"}, FORGETFUL, CHAINS, {"rollouts", "1"})},
        {IN_WORDS, SETTINGS(STREAMS, {"temperature", "0"})}}},
};
/* clang-format on */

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

static SettingList settings_of(const Method *method, const Domain *domain)
{
    SettingList list = {0};
    for (size_t i = 0; method && domain && i < COUNT_OF(method->groups); i++)
        for (const Setting *setting = method->groups[i].settings;
             method->groups[i].suits & domain->sort && setting->name; setting++)
            VEC_PUSH(&list, *setting);
    return list;
}

/* The last value that a list gives an option, or NULL. */
static const char *value_in(const SettingList *list, const char *name)
{
    const char *value = NULL;
    VEC_EACH(setting, list)
        value = string_equal(setting->name, name) ? setting->value : value;
    return value;
}

static const char *default_of(const Domain *domain, const char *name)
{
    Error never;
    for (const Setting *own = domain->settings; own && own->name; own++)
        if (string_equal(own->name, name))
            return own->value;
    return option_find(name, &never)->initial;
}

bool method_add(SettingList *list, const Domain *domain, const char *name, Error *error)
{
    const Method *method = method_find(name, error);
    if (!method)
        return false;
    if (domain && !(method->suits & domain->sort))
        return fail(error, "%s is not for %s", name,
                    domain->sort == IN_PUZZLES
                        ? "puzzles: its actions are prompts about a problem in words"
                        : domain->name);

    Error unknown;
    const char *earlier = value_in(list, "method");
    SettingList old = settings_of(earlier ? method_find(earlier, &unknown) : NULL, domain);
    SettingList own = settings_of(method, domain);
    VEC_PUSH(list, (Setting){"method", name});
    VEC_EACH(setting, &own)
        VEC_PUSH(list, *setting);
    VEC_EACH(setting, &old)
        if (!value_in(&own, setting->name))
            VEC_PUSH(list, (Setting){setting->name, default_of(domain, setting->name)});
    VEC_FREE(&old);
    VEC_FREE(&own);
    return true;
}
