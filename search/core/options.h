/* The options of a search. `set`, --set, the config file, completion and help all read one table.
 * A session records every option, so a later change of default does not alter it. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

typedef enum { THINK_OFF, THINK_ON, THINK_STEPS } Think;

typedef enum { SELECTION_UCT, SELECTION_CHAINS, SELECTION_BEAM } SelectionRule;
typedef enum { CHOOSE_VOTES, CHOOSE_BEST, CHOOSE_VERIFIED } ChoiceRule;

enum { OPTION_COUNT = 56 };

typedef struct {
    const char *method, *prm, *tags;
    int64_t rollouts, parallel, seed, settle, max_calls, max_tokens, max_seconds;
    double c;
    int64_t depth, branch, max_expansions, openings, transpositions, near_miss;
    int64_t actions; /* a bit for each Action */
    int64_t selection, beam, choose, reward_samples, passages, commit, agents, horizon;
    double reflection, contrast, prior;
    int64_t heuristics, fallacies, memory_size, cue_tokens, distil, bank_cues, bank_tokens;
    double tau_pos, tau_neg, tau_prm, bias;
    double temperature;
    int64_t reply_tokens, finish_tokens, reason_tokens, prefill, think, judge_think, think_tokens;
    int64_t vote_samples, vote_tokens;
    int64_t context, timeout, retries;
    int64_t limit_reply, limit_nodes, limit_session;
    const char *texts[OPTION_COUNT]; /* each row's value as it was given */
} Options;

typedef enum { OPTION_INTEGER, OPTION_REAL, OPTION_CHOICE, OPTION_CHOICES, OPTION_WORD } OptionType;

typedef struct {
    const char *name;
    size_t offset;
    OptionType type;
    double least, most;
    const char *const *choices;
    const char *initial;
    const char *help;
} Option;

extern const Option option_table[OPTION_COUNT];

/* A row of a method's or a domain's own defaults. Lists of them end with a NULL name. */
typedef struct {
    const char *name, *value;
} Setting;

Options options_initial(void);

/* The row of that name, or NULL with an error that suggests the nearest. */
const Option *option_find(const char *name, Error *error);

/* Parses and checks `value`, which must outlive `options`. On failure nothing changes. */
bool options_set(Options *options, const char *name, const char *value, Error *error);

const char *options_text(const Options *options, const Option *option);

/* Adds what an option accepts: "a number from 0 to 100", "off or on". */
void option_describe_range(const Option *option, Text *text);
