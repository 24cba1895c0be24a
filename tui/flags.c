/* The tables of subcommands and flags, and the --help that they make. */
#include "tui/flags.h"

#include "search/base/guess.h"
#include "tui/subcommands.h"

#include <string.h>

const Subcommand subcommands[] = {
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

/* getopt_long would accept any unambiguous abbreviation, and the next new flag would then break the
 * scripts that used one. So names are matched whole. */
const Flag *flag_find(const char *name, Error *error)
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

const Subcommand *subcommand_find(const char *name, Error *error)
{
    Guess guess = {.typed = name};
    for (size_t i = 1; i < COUNT_OF(subcommands); i++) {
        if (string_equal(subcommands[i].name, name))
            return &subcommands[i];
        guess_consider(&guess, subcommands[i].name);
    }
    if (guess.best)
        fail(error, "no subcommand `%s`; did you mean `%s`?", name, guess.best);
    else
        fail(error, "no subcommand `%s`; `prism --help` lists them, and a problem goes in quotes",
             name);
    return NULL;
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
