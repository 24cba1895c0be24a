/* `prism memory`: the Memory view alone, or one verb from this table. */
#include "tui/memory/memory.h"

#include "search/base/guess.h"
#include "tui/launch.h"
#include "tui/subcommands.h"

#include <stdio.h>
#include <string.h>

#define FIELDS " --kind --text --status --scope --tag --problem --like --phrase --regex --effect "
#define MODELS " --url --model --judge --manager --embed --set --seed --parallel "

typedef struct {
    const char *name, *usage, *help;
    size_t least, most; /* operands */
    Verb *run;
    const char *flags; /* those that suit it, beside the common ones */
} VerbRow;

static const char common_flags[] = " --bank --author --json --plain --ascii ";

/* clang-format off */
static const VerbRow verbs[] = {
    {"list", "[QUERY]", "the entries, or with `review`, the queue", 0, SIZE_MAX, memory_list,
     " --kind --status --scope --tag --effect --sort --limit "},
    {"show", "ID...", "in full, with evidence and history", 1, SIZE_MAX, memory_show, ""},
    {"add", "--kind KIND TEXT", "a confirmed entry for all problems", 0, SIZE_MAX, memory_add, FIELDS},
    {"edit", "ID", "by flags, or with none in $EDITOR", 1, 1, memory_edit, FIELDS},
    {"rm", "ID...", "delete entries", 1, SIZE_MAX, memory_rm, ""},
    {"merge", "ID ID...", "the first takes in the others", 2, SIZE_MAX, memory_merge, ""},
    {"accept", "ID...", "confirm what waits for review", 1, SIZE_MAX, memory_accept, ""},
    {"reject", "ID...", "turn it away for good", 1, SIZE_MAX, memory_reject, ""},
    {"undo", "", "take back the latest change", 0, 0, memory_undo, ""},
    {"test", "FILE...", "try the bank on sessions or labelled traces", 1, SIZE_MAX, memory_test,
     MODELS "--tag --fields --gold --limit --dry-run "},
    {"distil", "[QUERY]", "have a model draw lessons from several problems", 0, SIZE_MAX,
     memory_distil, MODELS "--limit --dry-run "},
    {"import", "FILE...", "merge in JSON Lines or CSV", 1, SIZE_MAX, memory_import, " --format --dry-run "},
    {"export", "FILE", "write the bank as JSON Lines or CSV", 1, 1, memory_export, " --format "},
};
/* clang-format on */

static void print_help(void)
{
    printf("  prism memory %-24s %s\n", "", "the Memory view");
    for (const VerbRow *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++)
        printf("  prism memory %-7s%-17s %s\n", verb->name, verb->usage, verb->help);
    puts("\nA QUERY is words and filters, such as: speed kind:fallacy status:muted sort:hits\n"
         "`prism --help` lists the flags. The manual is prism(1).");
}

static const VerbRow *verb_find(const char *name, Error *error)
{
    Guess guess = {.typed = name};
    for (const VerbRow *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++) {
        if (string_equal(verb->name, name))
            return verb;
        guess_consider(&guess, verb->name);
    }
    if (guess.best)
        fail(error, "no `prism memory %s`; did you mean `%s`?", name, guess.best);
    else
        fail(error, "no `prism memory %s`; `prism memory help` lists the verbs", name);
    return NULL;
}

static bool check_flags(const Invocation *invocation, const char *verb, const char *suited,
                        Error *error)
{
    bool ok = true;
    VEC_EACH(flag, &invocation->given) {
        char *spaced = string_format(" %s ", *flag);
        if (!strstr(common_flags, spaced) && !strstr(suited, spaced))
            ok = fail(error, "%s does not go with `prism memory%s%s`", *flag, *verb ? " " : "",
                      verb);
        free(spaced);
    }
    return ok;
}

static bool run_verb(const VerbRow *verb, const Invocation *invocation, Error *error)
{
    size_t named = invocation->operands.count > 0;
    Errand errand = {invocation, named ? invocation->operands.at + 1 : NULL,
                     invocation->operands.count - named};
    if (errand.count < verb->least || errand.count > verb->most)
        return fail(error, "usage: prism memory %s %s", verb->name, verb->usage);
    bool ok = check_flags(invocation, verb->name, verb->flags, error) &&
              config_load(&errand.config, error);
    errand.preferences = preferences_merge(invocation->preferences, &errand.config.preferences);
    ok = ok && (errand.bank = preferences_open_bank(&errand.preferences, error)) &&
         verb->run(&errand, error);
    if (errand.bank)
        bank_close(errand.bank);
    config_free(&errand.config);
    return ok;
}

int memory_run(Invocation *invocation, Error *error)
{
    const char *name = invocation->operands.count ? invocation->operands.at[0] : "list";
    if (string_equal(name, "help")) {
        print_help();
        return EXIT_DONE;
    }
    if (!invocation->operands.count && launch_wants_screen(invocation))
        return check_flags(invocation, "", " --set ", error) ? explore_bank(invocation, error)
                                                             : EXIT_ON_ERROR;
    const VerbRow *verb = verb_find(name, error);
    return verb && run_verb(verb, invocation, error) ? EXIT_DONE : EXIT_ON_ERROR;
}
