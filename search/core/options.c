#include "search/core/options.h"

#include "search/base/guess.h"
#include "search/core/annex.h"

#include <string.h>

static const char *const switches[] = {"off", "on", NULL};
static const char *const thinking[] = {"off", "on", "steps", NULL};
static const char *const selections[] = {"uct", "chains", "beam", NULL};
static const char *const choices[] = {"votes", "best", "verified", NULL};

#define INTEGER(member, least, most) offsetof(Options, member), OPTION_INTEGER, least, most, NULL
#define REAL(member, least, most) offsetof(Options, member), OPTION_REAL, least, most, NULL
#define CHOICE(member, choices) offsetof(Options, member), OPTION_CHOICE, 0, 0, choices
#define CHOICES(member, choices) offsetof(Options, member), OPTION_CHOICES, 0, 0, choices
#define WORD(member) offsetof(Options, member), OPTION_WORD, 0, 0, NULL

/* clang-format off */
const Option option_table[] = {
    {"method", WORD(method), "prism",
     "the search method; setting it also sets the options that make up that method"},
    {"prm", WORD(prm), "auto",
     "the step scorers, cheapest first, between commas; none, or auto for the domain's own"},
    {"rollouts", INTEGER(rollouts, 1, 1e9), "8",
     "the budget in descents from the root"},
    {"parallel", INTEGER(parallel, 1, 1024), "4",
     "the most requests, and rollouts, in flight; more is faster and a little less informed"},
    {"seed", INTEGER(seed, 0, 1e15), "1",
     "where all random choices and sampling seeds come from"},
    {"settle", INTEGER(settle, 0, 1e6), "3",
     "stop on an exact solution, or once an answer leads by this many votes; 0 never stops early"},
    {"max-calls", INTEGER(max_calls, 0, 1e12), "0",
     "the budget in calls to models; 0 is none"},
    {"max-tokens", INTEGER(max_tokens, 0, 1e15), "0",
     "the budget in generated tokens, scorers' and thinking included; 0 is none"},
    {"max-seconds", INTEGER(max_seconds, 0, 1e9), "0",
     "the budget in seconds spent searching; 0 is none"},

    {"c", REAL(c, 0, 100), "0.7",
     "the weight of exploration in UCT; more spreads visits, less follows the best mean"},
    {"depth", INTEGER(depth, 1, TREE_MAX_DEPTH), "10",
     "the most steps in a trajectory"},
    {"branch", INTEGER(branch, 1, 64), "2",
     "the steps sampled in one expansion; more finds better ones and costs more calls"},
    {"max-expansions", INTEGER(max_expansions, 0, 1e6), "3",
     "the most expansions of one node; 0 is no limit"},
    {"openings", INTEGER(openings, 0, 1e6), "0",
     "the solutions streamed afresh before any is branched; those of one first step share a vote"},
    {"transpositions", CHOICE(transpositions, switches), "on",
     "close a puzzle state that the tree has already reached another way"},
    {"near-miss", CHOICE(near_miss, switches), "off",
     "in a built-in domain, a rollout that fails earns its nearness to the target, and not 0"},

    {"actions", CHOICES(actions, action_names), "step",
     "what an expansion asks of the model; stream takes a whole continuation, step by step"},
    {"selection", CHOICE(selection, selections), "uct",
     "where a rollout goes: by UCT; anew from the root; or depth by depth, keeping the best"},
    {"beam", INTEGER(beam, 1, 1e4), "3",
     "the steps that a beam search keeps at each depth"},
    {"choose", CHOICE(choose, choices), "votes",
     "the final answer: by vote; the best-scored; or the best that the verifier reaches too"},
    {"reward-samples", INTEGER(reward_samples, 0, 1000), "0",
     "the other endings sampled for an answer, which earns the share that agree; 0 samples none"},
    {"passages", INTEGER(passages, 1, 100), "3",
     "the passages that one retrieval shows the model"},
    {"reflection", REAL(reflection, 0, 100), "0",
     "the share of a step's reflection loss that its priority loses"},
    {"contrast", REAL(contrast, 0, 1), "0",
     "the loss from which the model draws a lesson from a step and its best sibling; 0 never does"},
    {"commit", INTEGER(commit, 0, 1e9), "0",
     "the rollouts after which the search settles on its next step; 0 never does"},
    {"agents", INTEGER(agents, 1, MOST_AGENTS), "1",
     "the agents that share those rollouts, and debate which step it is to be"},
    {"prior", REAL(prior, 0, 100), "0",
     "how fast a built-in domain learns which features of a step pay; 0 learns nothing"},
    {"horizon", INTEGER(horizon, 0, TREE_MAX_DEPTH), "0",
     "the steps that a rollout looks ahead in a built-in domain; 0 is to the end"},

    {"heuristics", CHOICE(heuristics, switches), "on",
     "learn and use the Heuristics memory"},
    {"fallacies", CHOICE(fallacies, switches), "on",
     "learn and use the Fallacies memory, and prune by it"},
    {"tau-pos", REAL(tau_pos, 0, 1), "0.8",
     "a step that scores this or more becomes a heuristic"},
    {"tau-neg", REAL(tau_neg, 0, 1), "0.2",
     "a step that scores this or less becomes a fallacy and is pruned; more prunes more"},
    {"tau-prm", REAL(tau_prm, 0, 1), "0.5",
     "in an audit, takes the place of tau-neg for pooling and plusminus; more finds more wrong"},
    {"bias", REAL(bias, 0, 1), "0.1",
     "the most that one learnt entry adds to or takes from a step's priority"},
    {"memory-size", INTEGER(memory_size, 1, 1e5), "200",
     "the most learnt entries; past it the least useful is evicted"},
    {"cue-tokens", INTEGER(cue_tokens, 0, 1e6), "120",
     "the room in a prompt for learnt entries; your own always go in"},
    {"tags", WORD(tags), "(none)",
     "the problem's tags, between commas, as --tag gave them"},
    {"bank-cues", INTEGER(bank_cues, 0, 100), "4",
     "the most entries of the bank in one prompt"},
    {"bank-tokens", INTEGER(bank_tokens, 0, 1e6), "300",
     "the room in a prompt for those"},
    {"distil", INTEGER(distil, 0, 100), "4",
     "how many entries of a kind are distilled into one lesson; 0 never distils"},

    {"temperature", REAL(temperature, 0, 2), "0.8",
     "the sampling temperature for steps; more makes siblings differ more"},
    {"reply-tokens", INTEGER(reply_tokens, 1, 1e6), "256",
     "the most tokens in one step"},
    {"finish-tokens", INTEGER(finish_tokens, 1, 1e6), "512",
     "the most tokens in the whole rest of a solution"},
    {"reason-tokens", INTEGER(reason_tokens, 0, 1e5), "32",
     "the most tokens in the judge's reason; 0 asks for the grade alone, which is fastest"},
    {"vote-samples", INTEGER(vote_samples, 1, 1000), "4",
     "the completions that the vote scorer samples for a step; each is a call"},
    {"vote-tokens", INTEGER(vote_tokens, 1, 1e6), "384",
     "the most tokens in one of those completions"},
    {"prefill", CHOICE(prefill, switches), "off",
     "give earlier steps as the start of the model's own reply, where the server allows it"},
    {"think", CHOICE(think, thinking), "off",
     "whether the model thinks before each step; steps searches the thinking itself"},
    {"judge-think", CHOICE(judge_think, switches), "off",
     "whether the judge and the Memory Manager think before they reply"},
    {"think-tokens", INTEGER(think_tokens, 1, 1e6), "4096",
     "the tokens added to a reply's limit when the model thinks"},
    {"context", INTEGER(context, 0, 1e8), "0",
     "the tokens that one request may fill; 0 takes the server's word"},
    {"timeout", INTEGER(timeout, 1, 86400), "120",
     "the seconds to wait for a server's next token"},
    {"retries", INTEGER(retries, 0, 100), "3",
     "the further tries after a fault that may pass; three times as many once one has worked"},

    {"limit-reply", INTEGER(limit_reply, 1, 1e10), "16777216",
     "the most bytes in one reply from a server"},
    {"limit-nodes", INTEGER(limit_nodes, 1, 4e9), "5000000",
     "the number of nodes at which the search stops"},
    {"limit-session", INTEGER(limit_session, 1, 1e15), "1073741824",
     "the size of the session file, in bytes, at which the search pauses"},
};
/* clang-format on */

Options options_initial(void)
{
    Options options = {0};
    Error never;
    for (size_t i = 0; i < OPTION_COUNT; i++)
        options_set(&options, option_table[i].name, option_table[i].initial, &never);
    return options;
}

const Option *option_find(const char *name, Error *error)
{
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (string_equal(option_table[i].name, name))
            return &option_table[i];
    Guess guess = {.typed = name};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        guess_consider(&guess, option_table[i].name);
    if (guess.best)
        fail(error, "no option `%s`; did you mean `%s`?", name, guess.best);
    else
        fail(error, "no option `%s`; `help set` and prism(1) list them", name);
    return NULL;
}

/* A bit for each name in a list; 0 if any is not among `names`. */
static int64_t parse_list(const char *const *names, const char *list)
{
    int64_t bits = 0;
    do {
        size_t length = strcspn(list, ", ");
        char *name = alloc_substring(list, length);
        int index = string_index(names, name);
        free(name);
        if (index < 0)
            return 0;
        bits |= 1 << index;
        list += length + strspn(list + length, ", ");
    } while (*list);
    return bits;
}

static bool parse(const Option *option, const char *value, void *member)
{
    int64_t integer = 0;
    double real;
    char *end;
    switch (option->type) {
    case OPTION_INTEGER:
        if (!string_to_integer(value, &integer) || (double)integer < option->least ||
            (double)integer > option->most)
            return false;
        break;
    case OPTION_CHOICE:
        if ((integer = string_index(option->choices, value)) < 0)
            return false;
        break;
    case OPTION_CHOICES:
        if (!(integer = parse_list(option->choices, value)))
            return false;
        break;
    case OPTION_REAL:
        real = strtod(value, &end);
        if (end == value || *end || !(real >= option->least && real <= option->most))
            return false;
        *(double *)member = real;
        return true;
    case OPTION_WORD:
        if (*value)
            *(const char **)member = value;
        return *value;
    }
    *(int64_t *)member = integer;
    return true;
}

bool options_set(Options *options, const char *name, const char *value, Error *error)
{
    const Option *option = option_find(name, error);
    if (!option)
        return false;
    if (!parse(option, value, (char *)options + option->offset)) {
        Text range = {0};
        option_describe_range(option, &range);
        fail(error, "%s must be %s, not `%s`", name, text_string(&range), value);
        text_free(&range);
        return false;
    }
    options->texts[option - option_table] = value;
    return true;
}

const char *options_text(const Options *options, const Option *option)
{
    return options->texts[option - option_table];
}

void option_describe_range(const Option *option, Text *text)
{
    if (option->type == OPTION_WORD) {
        text_add(text, "a name");
    } else if (option->choices) {
        text_add(text, option->type == OPTION_CHOICES ? "a list, between commas, from " : "");
        text_add_choices(text, option->choices);
    } else {
        text_addf(text, "a %snumber from %.0f to %.0f",
                  option->type == OPTION_INTEGER ? "whole " : "", option->least, option->most);
    }
}
