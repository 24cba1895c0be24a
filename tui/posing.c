#include "tui/posing.h"

#include "search/domains/countdown/countdown.h"
#include "search/domains/navigation/navigation.h"
#include "search/domains/reasoning/reasoning.h"
#include "tui/command.h"

#include <string.h>
#include <unistd.h>

static bool read_problem(const Invocation *invocation, Problem *problem, Error *error)
{
    const char *typed = invocation->operands.count ? invocation->operands.at[0] : NULL;
    if ((typed != NULL) + (invocation->puzzle != NULL) + (invocation->file != NULL) > 1)
        return fail(error, "give one problem: in quotes, by --puzzle or by --file");
    if (invocation->item && !invocation->file)
        return fail(error, "--item chooses from the set that --file names");
    if (invocation->fields && !invocation->file)
        return fail(error, "--fields names the columns of the set that --file names");
    if (invocation->file)
        return problem_read(invocation->file, invocation->item, invocation->fields, problem, error);
    if (typed && !strchr(typed, ' ') && access(typed, F_OK) == 0)
        return fail(error,
                    "%s is a file: use `prism open %s` for a session, or --file for a problem",
                    typed, typed);
    problem->puzzle = invocation->puzzle || (!typed && !invocation->domain);
    if (!typed && !invocation->puzzle && !invocation->domain &&
        invocation->subcommand->bit == FOR_SOLVE)
        return fail(error, "solve needs a problem: in quotes, by --puzzle or by --file");
    text_add(&problem->text, typed ? typed : invocation->puzzle ? invocation->puzzle : "");
    return true;
}

const Domain *posing_domain(const Invocation *invocation, const Problem *problem, Error *error)
{
    const char *name = invocation->domain ? invocation->domain
                       : problem->puzzle  ? "countdown"
                                          : "reasoning";
    if (string_equal(name, "countdown"))
        return invocation->preferences.models[ROLE_POLICY] ? &countdown_model_domain
                                                           : &countdown_domain;
    if (string_equal(name, "navigation"))
        return &navigation_domain;
    if (string_equal(name, "reasoning"))
        return &reasoning_domain;
    fail(error, "no domain `%s`; there are reasoning, countdown and navigation", name);
    return NULL;
}

const Domain *posing_read(const Invocation *invocation, Problem *problem, Error *error)
{
    const Domain *domain =
        read_problem(invocation, problem, error) ? posing_domain(invocation, problem, error) : NULL;
    if (!domain)
        return NULL;
    if (problem->text.length > TEXT_LIMIT) {
        fail(error, "the problem is longer than the limit of %d MiB", TEXT_LIMIT >> 20);
        return NULL;
    }
    bool given = invocation->operands.count || invocation->puzzle || invocation->file;
    if (given && domain->sort == IN_WORLDS && !*string_skip_space(text_string(&problem->text))) {
        fail(error, "the world is empty");
        return NULL;
    }
    char *typed = text_take(&problem->text);
    bool ok = domain->pose(given || domain->sort != IN_PUZZLES ? typed : FIRST_PUZZLE,
                           &problem->text, error);
    free(typed);
    return ok ? domain : NULL;
}

bool posing_index(const PassageList *evidence, const char *path, Library **library, Error *error)
{
    if (!evidence->count && !path)
        return true;
    bool ok = (*library = library_new(error)) != NULL;
    VEC_EACH(passage, evidence)
        ok = ok && library_add(*library, passage->source, passage->text, error);
    char *expanded = path ? command_path(path) : NULL;
    ok = ok && (!path || library_read(*library, expanded, error));
    free(expanded);
    return ok;
}

PassageList posing_evidence(const State *state)
{
    PassageList evidence = {0};
    ANNEX_EACH(passage, &state->annex, EVENT_PASSAGE, NODE_ROOT) {
        VEC_PUSH(&evidence, (Passage){(char *)passage->name, (char *)passage->text});
    }
    return evidence;
}

bool posing_used_corpus(const State *state)
{
    VEC_EACH(event, &state->annex.events)
        if (event->type == EVENT_PASSAGE && !string_starts(event->name, "evidence "))
            return true;
    return false;
}
