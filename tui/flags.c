/* getopt_long would accept any unambiguous abbreviation, and the next new flag would then break the
 * scripts that used one. So names are matched whole. */
#include "tui/flags.h"

#include "search/base/words.h"
#include "search/batch/eval/plan.h"
#include "search/cards/card.h"
#include "tui/subcommands.h"

#include <string.h>

static const Subcommand subcommands[] = {
    {"", "[OPTIONS] [PROBLEM]", "explore a search; by default, a puzzle", FOR_EXPLORE, 0, 1,
     explore_run},
    {"solve", "[OPTIONS] PROBLEM", "search with no screen; print the answer", FOR_SOLVE, 0, 1,
     solve_run},
    {"open", "[OPTIONS] [FILE [OTHER]]", "a session, or another tool's traces", FOR_OPEN, 0, 2,
     open_run},
    {"sessions", "", "list the saved sessions", FOR_SESSIONS, 0, 0, sessions_run},
    {"teach", "[LESSON]", "guided lessons, built in or from a file", FOR_TEACH, 0, 1, teach_run},
    {"memory", "[VERB] [ARGUMENTS]", "curate the bank; `prism memory help` says how", FOR_MEMORY, 0,
     SIZE_MAX, memory_run},
    {"audit", "[OPTIONS] FILE", "find each trace's first wrong step", FOR_AUDIT, 1, 1, audit_run},
    {"eval", "[OPTIONS] SET", "run methods on a problem set, and compare them", FOR_EVAL, 1,
     SIZE_MAX, eval_run},
    {"export", "FORMAT SESSION...", "as json, text, dot, html; sdpo, classes, sft", FOR_EXPORT, 2,
     SIZE_MAX, export_run},
    {"train", "prm|policy [SESSION...]", "fine-tune a scorer or the policy on searches", FOR_TRAIN,
     1, SIZE_MAX, train_run},
    {"doctor", "[OPTIONS]", "check the terminal, config and models", FOR_DOCTOR, 0, 0, doctor_run},
};

typedef enum {
    FLAG_STRING,     /* stores its value at `offset` */
    FLAG_SWITCH,     /* sets the bool at `offset` */
    FLAG_COUNT,      /* stores a positive int64_t there */
    FLAG_PREFERENCE, /* sets the preference of its own name */
    FLAG_OPTION,     /* sets the search option of its own name */
    FLAG_URL,
    FLAG_SHARD,
    FLAG_SET,
    FLAG_WHERE,
    FLAG_TAG,
    FLAG_CARD, /* sets the field of its own name */
    FLAG_COMMAND,
    FLAG_SCRIPT,
} FlagType;

typedef struct {
    const char *name, *value;
    unsigned suits;
    FlagType type;
    size_t offset;
    const char *help;
} Flag;

enum {
    NEW_SEARCH = FOR_EXPLORE | FOR_SOLVE,
    SEARCH = NEW_SEARCH | FOR_OPEN,
    BATCH = FOR_AUDIT | FOR_EVAL,
    MODELS = SEARCH | BATCH | FOR_DOCTOR | FOR_MEMORY,
    FILES = FOR_AUDIT | FOR_MEMORY,
    EXAMPLES = FOR_EXPORT | FOR_TRAIN,
    ALL = MODELS | FOR_SESSIONS | EXAMPLES | FOR_TEACH,
};

#define STRING(member) FLAG_STRING, offsetof(Invocation, member)
#define COUNT(member) FLAG_COUNT, offsetof(Invocation, member)
#define SWITCH(member) FLAG_SWITCH, offsetof(Invocation, member)

/* clang-format off */
static const Flag flags[] = {
    {"--puzzle", "PUZZLE", NEW_SEARCH, STRING(puzzle), "a Countdown puzzle, such as \"4 9 10 13 = 24\""},
    {"--domain", "NAME", NEW_SEARCH | FOR_EVAL, STRING(domain), "navigation, where PROBLEM is a world such as \"14x9 3\""},
    {"--file", "FILE", NEW_SEARCH, STRING(file), "read the problem from a file; - is standard input"},
    {"--item", "ID", SEARCH | BATCH, STRING(item), "which problem of a file, by id or position from 0"},
    {"--fields", "MAP", SEARCH | FILES | FOR_EVAL | EXAMPLES, STRING(fields), "a file's column names, as problem=question,gold=target"},
    {"--follow", NULL, FOR_OPEN, SWITCH(follow), "show another program's search as it appends to FILE"},
    {"--url", "URL", MODELS, FLAG_URL, 0, "an OpenAI-compatible server; repeat it for replicas"},
    {"--model", "NAME", MODELS, FLAG_PREFERENCE, 0, "a model there; or FILE.gguf or hf:REPO, served by prism"},
    {"--judge", "NAME[@URL]", MODELS, FLAG_PREFERENCE, 0, "the model that scores steps"},
    {"--manager", "NAME[@URL]", MODELS, FLAG_PREFERENCE, 0, "the model that distils lessons"},
    {"--verifier", "NAME[@URL]", MODELS, FLAG_PREFERENCE, 0, "the second model, which checks rStar's answers"},
    {"--embed", "NAME[@URL]", MODELS, FLAG_PREFERENCE, 0, "a model that matches the bank's entries by meaning"},
    {"--method", "NAME", SEARCH | FOR_EVAL, FLAG_OPTION, 0, "prism, rstar, reflective or a control; for eval, a list"},
    {"--corpus", "PATH", SEARCH | FOR_EVAL, FLAG_PREFERENCE, 0, "text, Markdown or JSON Lines to retrieve from"},
    {"--prm", "LIST", MODELS, FLAG_OPTION, 0, "the scorers, such as arith,pooling=NAME@URL; or none"},
    {"--rollouts", "N", SEARCH | FOR_EVAL, FLAG_OPTION, 0, "the budget"},
    {"--parallel", "N", MODELS, FLAG_OPTION, 0, "the most requests in flight"},
    {"--seed", "N", MODELS | FOR_TRAIN, FLAG_OPTION, 0, "the seed of all random choices"},
    {"--set", "KEY=VALUE", MODELS, FLAG_SET, 0, "any option; prism(1) and `help set` list them"},
    {"--session", "FILE", SEARCH, STRING(destination.path), "record the search in this new file"},
    {"--no-session", NULL, SEARCH, SWITCH(destination.nowhere), "do not record it"},
    {"--bank", "FILE", MODELS, FLAG_PREFERENCE, 0, "the memory bank, in place of your usual one"},
    {"--no-bank", NULL, SEARCH | FOR_EVAL, SWITCH(no_bank), "read no bank"},
    {"--learn", NULL, SEARCH | FOR_AUDIT, SWITCH(learn), "put what is learnt in the bank, as candidates"},
    {"--tag", "NAME", SEARCH | FILES | FOR_EVAL, FLAG_TAG, 0, "the problem's tag, for entries with that scope"},
    {"--author", "NAME", SEARCH | FILES, FLAG_PREFERENCE, 0, "who signs changes to the bank"},
    {"--kind", "KIND", FOR_MEMORY, FLAG_CARD, 0, "an entry's: heuristic or fallacy"},
    {"--text", "TEXT", FOR_MEMORY, FLAG_CARD, 0, "its lesson"},
    {"--status", "STATUS", FOR_MEMORY, FLAG_CARD, 0, "candidate, confirmed or muted"},
    {"--scope", "SCOPE", FOR_MEMORY, FLAG_CARD, 0, "all, problem or a tag"},
    {"--problem", "TEXT", FOR_MEMORY, FLAG_CARD, 0, "the problem that it is about"},
    {"--like", "STEP", FOR_MEMORY, FLAG_CARD, 0, "match steps worded like this one"},
    {"--phrase", "WORDS", FOR_MEMORY, FLAG_CARD, 0, "match steps with these words"},
    {"--regex", "REGEX", FOR_MEMORY, FLAG_CARD, 0, "match steps by a regular expression"},
    {"--effect", "EFFECT", FOR_MEMORY, FLAG_CARD, 0, "of a match: cue, bias or prune"},
    {"--sort", "ORDER", FOR_MEMORY, STRING(sort), "list by id, hits, seen, right, changed or text"},
    {"--format", "FORMAT", FOR_MEMORY, STRING(format), "jsonl, csv or tsv, where a file's name does not say"},
    {"-e", "COMMAND", SEARCH, FLAG_COMMAND, 0, "run a command at the start"},
    {"-x", "FILE", SEARCH, FLAG_SCRIPT, 0, "run a file of commands at the start"},
    {"--all-steps", NULL, FOR_AUDIT, SWITCH(batch.all_steps), "audit past the first wrong step"},
    {"--gold", "SET", FILES | FOR_EVAL | EXAMPLES, STRING(batch.gold), "take right answers from this set, by problem text"},
    {"--where", "KEY=VALUE", BATCH, FLAG_WHERE, 0, "only the rows with that value"},
    {"--sample", "N", BATCH, COUNT(batch.sample), "only N of them, drawn by the seed"},
    {"--limit", "N", FILES | FOR_EVAL, COUNT(batch.limit), "only the first N"},
    {"--out", "DIR", BATCH | FOR_TRAIN, STRING(batch.out), "keep the work and its results there, and resume from it"},
    {"--total-tokens", "N", BATCH, COUNT(batch.total_tokens), "stop short of this many tokens, prompts included"},
    {"--dry-run", NULL, FILES | FOR_EVAL | FOR_TRAIN, SWITCH(batch.dry_run), "say what it would cost or change, and stop there"},
    {"--list", NULL, FOR_EVAL, SWITCH(batch.list), "print the problems as they are read, and stop there"},
    {"--ablations", NULL, FOR_EVAL, SWITCH(batch.ablations), "also run without each memory, and without both"},
    {"--from", "first-error", FOR_EVAL, STRING(batch.from), "search on from before each trace's first bad step"},
    {"--compare-bank", "FILE", FOR_EVAL, STRING(batch.compare_bank), "run with --bank, and with this bank or none"},
    {"--shard", "I/N", FOR_EVAL, FLAG_SHARD, 0, "only every Nth problem, from the Ith"},
    {"--merge", NULL, FOR_EVAL, SWITCH(batch.merge), "report on the folders of shards, in place of SET"},
    {"--exclude", "SET", EXAMPLES, STRING(train.exclude), "take no training examples from this set's problems"},
    {"--pairing", "RULE", EXAMPLES, STRING(train.pairing), "sides, a right step with a wrong one; or paper"},
    {"--split", "SIDE", FOR_EXPORT, STRING(train.split), "only the examples for train, or for validation"},
    {"--base", "MODEL", FOR_TRAIN, STRING(train.base), "the Hugging Face model, or folder, to start from"},
    {"--stage", "NAME", FOR_TRAIN, STRING(train.stage), "one stage alone: sdpo, classes, sft or contrasts"},
    {"--pairs", "N", FOR_TRAIN, COUNT(train.pairs), "learn from at most N pairs"},
    {"--examples", "N", FOR_TRAIN, COUNT(train.examples), "and from at most N graded steps or solutions"},
    {"--epochs", "N", FOR_TRAIN, COUNT(train.epochs), "passes over them; 1"},
    {"--rate", "X", FOR_TRAIN, STRING(train.rate), "the learning rate; 5e-5 for pairs, and else 2e-4"},
    {"--rank", "N", FOR_TRAIN, COUNT(train.rank), "the rank of the LoRA adapters; 16"},
    {"--check", NULL, FOR_TEACH, SWITCH(check), "run a lesson unseen, and report its mistakes"},
    {"--plain", NULL, ALL, SWITCH(plain), "line mode, with no screen"},
    {"--json", NULL, ALL, SWITCH(json), "print JSON, one object a line; implies --plain"},
    {"--ascii", NULL, ALL, SWITCH(preferences.ascii), "draw with ASCII only"},
    {"--help", NULL, ALL, SWITCH(help), "print this"},
    {"--version", NULL, ALL, SWITCH(version), "print the version"},
};
/* clang-format on */

static const Flag *flag_find(const char *name, Error *error)
{
    Guess guess = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (string_equal(flags[i].name, string_equal(name, "-h") ? "--help" : name))
            return &flags[i];
        if (name[1] == '-')
            guess_consider(&guess, flags[i].name);
    }
    if (option_find(name + strspn(name, "-"), error))
        fail(error, "no flag %s; use --set %s=VALUE", name, name + strspn(name, "-"));
    else if (guess.best)
        fail(error, "no flag %s; did you mean %s?", name, guess.best);
    else
        fail(error, "no flag %s; `prism --help` lists them", name);
    return NULL;
}

static bool take_setting(Invocation *invocation, const char *name, char *value, Error *error)
{
    if (preference_find(name))
        return preferences_set(&invocation->preferences, name, value, error);
    VEC_PUSH(&invocation->settings, (Setting){name, value});
    return !string_equal(name, "prm") ||
           preferences_take_scorers(&invocation->preferences, value, error);
}

static bool take_pair(Invocation *invocation, const Flag *flag, char *pair, Error *error)
{
    char *equals = pair ? strchr(pair, '=') : NULL;
    if (!equals)
        return fail(error, "%s takes KEY=VALUE, such as %s, not `%s`", flag->name,
                    flag->type == FLAG_SET ? "c=0.5" : "level=5", pair);
    *equals = '\0';
    if (flag->type == FLAG_SET)
        return take_setting(invocation, pair, equals + 1, error);
    VEC_PUSH(&invocation->batch.wheres, (Setting){pair, equals + 1});
    return true;
}

/* Schedulers count from 0 or from 1, so shard 0 is shard N. */
static bool take_shard(Shard *shard, char *value, Error *error)
{
    int64_t number, count;
    char *slash = value ? strchr(value, '/') : NULL;
    if (slash)
        *slash = '\0';
    if (!slash || !string_to_integer(value, &number) || !string_to_integer(slash + 1, &count) ||
        number < 0 || number > count || count < 1 || count > MOST_SHARDS)
        return fail(error, "--shard takes I/N, such as 2/4, with I from 1 to N or from 0 to N-1");
    *shard = (Shard){(size_t)(number ? number : count), (size_t)count};
    return true;
}

static bool take(Invocation *invocation, const Flag *flag, char *value, Error *error)
{
    void *member = (char *)invocation + flag->offset;
    switch (flag->type) {
    case FLAG_SWITCH:
        *(bool *)member = true;
        return true;
    case FLAG_STRING:
        *(const char **)member = value;
        return true;
    case FLAG_COUNT:
        return (string_to_integer(value, member) && *(int64_t *)member > 0) ||
               fail(error, "%s must be a whole number from 1, not `%s`", flag->name, value);
    case FLAG_PREFERENCE:
        return preferences_set(&invocation->preferences, flag->name + 2, value, error);
    case FLAG_URL:
        VEC_PUSH(&invocation->urls, value);
        invocation->preferences.spare_urls = invocation->urls.at + 1;
        invocation->preferences.spare_count = invocation->urls.count - 1;
        return preferences_set(&invocation->preferences, "url", invocation->urls.at[0], error);
    case FLAG_SHARD:
        return take_shard(&invocation->batch.shard, value, error);
    case FLAG_OPTION:
        return take_setting(invocation, flag->name + 2, value, error);
    case FLAG_SET:
    case FLAG_WHERE:
        return take_pair(invocation, flag, value, error);
    case FLAG_TAG:
        VEC_PUSH(&invocation->tags, value);
        text_addf(&invocation->tag_list, "%s%s", invocation->tag_list.length ? "," : "", value);
        return tag_check(value, error);
    case FLAG_CARD:
        VEC_PUSH(&invocation->card, (Setting){flag->name + 2, value});
        return true;
    default:
        VEC_PUSH(&invocation->openings, (Opening){value, flag->type == FLAG_SCRIPT});
        return true;
    }
}

/* Takes the flag at argv[*at], and its value. */
static const Flag *take_flag(Invocation *invocation, char **argv, int *at, Error *error)
{
    char *name = argv[*at], *value = name[1] == '-' ? strchr(name, '=') : NULL;
    if (value)
        *value++ = '\0';
    const Flag *flag = flag_find(name, error);
    if (!flag)
        return NULL;
    if (flag->value && !value && !(value = argv[++*at]))
        fail(error, "%s needs its %s", name, flag->value);
    else if (!flag->value && value)
        fail(error, "%s takes no value", name);
    else if (take(invocation, flag, value, error))
        return flag;
    return NULL;
}

/* No problem is a single lower-case word, so such a word is a subcommand or a slip. */
static bool take_operand(Invocation *invocation, const char *word, Error *error)
{
    if (invocation->subcommand != subcommands || invocation->operands.count || !*word ||
        word[strspn(word, "abcdefghijklmnopqrstuvwxyz")]) {
        VEC_PUSH(&invocation->operands, word);
        return true;
    }
    Guess guess = {.typed = word};
    invocation->help |= string_equal(word, "help");
    for (size_t i = 1; i < COUNT_OF(subcommands); i++) {
        if (string_equal(subcommands[i].name, word))
            invocation->subcommand = &subcommands[i];
        guess_consider(&guess, subcommands[i].name);
    }
    if (invocation->subcommand != subcommands || invocation->help)
        return true;
    if (guess.best)
        return fail(error, "no subcommand `%s`; did you mean `%s`?", word, guess.best);
    return fail(
        error, "no subcommand `%s`; `prism --help` lists them, and a problem goes in quotes", word);
}

static bool check(const Invocation *invocation, Error *error)
{
    const Subcommand *subcommand = invocation->subcommand;
    VEC_EACH(name, &invocation->given)
        if (!(flag_find(*name, error)->suits & subcommand->bit))
            return fail(error, "%s does not go with `prism %s`", *name, subcommand->name);

    size_t count = invocation->operands.count;
    if (count > subcommand->most && subcommand->bit & NEW_SEARCH)
        return fail(error, "a problem is one argument; put quotes round it");
    if (count < subcommand->least || count > subcommand->most)
        return fail(error, "usage: prism %s %s", subcommand->name, subcommand->usage);
    if (invocation->destination.path && invocation->destination.nowhere)
        return fail(error, "give --session or --no-session, not both");
    if (invocation->no_bank && (invocation->preferences.bank || invocation->learn))
        return fail(error, "give --no-bank or %s, not both",
                    invocation->learn ? "--learn" : "--bank");
    return true;
}

bool flags_parse(int argc, char **argv, Invocation *invocation, Error *error)
{
    bool flags_ended = false;
    *invocation = (Invocation){.subcommand = subcommands};
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        if (flags_ended) {
            VEC_PUSH(&invocation->operands, word);
        } else if (string_equal(word, "--")) {
            flags_ended = true;
        } else if (word[0] == '-' && (word[1] == '-' || is_letter(word[1]))) {
            const Flag *flag = take_flag(invocation, argv, &at, error);
            if (!flag)
                return false;
            VEC_PUSH(&invocation->given, flag->name);
        } else if (!take_operand(invocation, word, error)) {
            return false;
        }
    }
    if (invocation->tags.count)
        VEC_PUSH(&invocation->settings, (Setting){"tags", invocation->tag_list.data});
    return invocation->help || invocation->version || check(invocation, error);
}

static void add_row(Text *text, int width, const char *lead, const char *name, const char *rest,
                    const char *help)
{
    char *left = string_format("%s%s%s%s", lead, name, *name && rest ? " " : "", rest ? rest : "");
    text_addf(text, "  %-*s %s\n", width, left, help);
    free(left);
}

void flags_write_help(Text *text)
{
    text_add(text, "prism: a terminal debugger for LLM reasoning search\n\nUsage:\n");
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        add_row(text, 35, "prism ", subcommands[i].name, subcommands[i].usage, subcommands[i].help);
    text_add(text, "\nOptions:\n");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        add_row(text, 21, "", flags[i].name, flags[i].value, flags[i].help);
    text_add(text, "\nIn the explorer, ? lists the keys and commands. The manual is prism(1).\n");
}

void invocation_free(Invocation *invocation)
{
    VEC_FREE(&invocation->operands);
    VEC_FREE(&invocation->urls);
    VEC_FREE(&invocation->settings);
    VEC_FREE(&invocation->openings);
    VEC_FREE(&invocation->given);
    VEC_FREE(&invocation->tags);
    text_free(&invocation->tag_list);
    VEC_FREE(&invocation->card);
    VEC_FREE(&invocation->batch.wheres);
}
