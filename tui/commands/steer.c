#include "search/base/words.h"
#include "tui/app.h"
#include "tui/editor.h"

static bool run_prune(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_PRUNE, .node = args->node}, error);
}

static bool run_restore(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_RESTORE, .node = args->node}, error);
}

static bool run_only(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_ONLY, .node = args->node}, error);
}

static bool run_visit(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_VISIT, args->node, MAX_OF(args->number, 1)}, error);
}

static bool run_expand(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_EXPAND, args->node, .count = 1}, error);
}

static bool compose_in_editor(App *app, Command command, const char *initial, Error *error)
{
    Text text = {0};
    app_lend_terminal(app, true);
    bool ok = editor_run(initial, &text, error);
    app_lend_terminal(app, false);
    if (ok && (!text.length || string_equal(text.data, initial)))
        ok = fail(error, "the text was left %s, so nothing was added",
                  text.length ? "as it was" : "empty");
    command.text = text.data;
    ok = ok && app_ask(app, command, error);
    text_free(&text);
    return ok;
}

/* With no text, the step is written in the user's editor, or failing that at the prompt. */
static bool compose(App *app, Command command, const char *verb, const char *initial, Error *error)
{
    if (command.text)
        return app_ask(app, command, error);
    if (editor_name())
        return compose_in_editor(app, command, initial, error);
    if (!app_has_screen(app))
        return fail(error, "usage: %s NODE TEXT; or set $EDITOR, and leave the text out", verb);
    Text line = {0};
    text_addf(&line, "%s %u ", verb, command.node);
    words_add_line(&line, initial, TEXT_LIMIT);
    app->front->open_prompt(app, line.data);
    text_free(&line);
    return true;
}

static bool run_add(App *app, const Args *args, Result *result, Error *error)
{
    return compose(app, (Command){COMMAND_ADD, args->node, .text = args->rest}, "add", "", error);
}

static bool run_edit(App *app, const Args *args, Result *result, Error *error)
{
    if (args->node == NODE_ROOT)
        return fail(error, "#0 is the problem itself; choose a step");
    return compose(app, (Command){COMMAND_EDIT, args->node, .text = args->rest}, "edit",
                   tree_node(&app->state->tree, args->node)->text, error);
}

static bool run_score(App *app, const Args *args, Result *result, Error *error)
{
    if (!args->rest)
        return app_ask(app, (Command){COMMAND_RATE, .node = args->node}, error);
    char *end;
    double value = strtod(args->rest, &end);
    if (*end || !(value >= 0 && value <= 1))
        return fail(error, "a score is a number from 0 to 1, not `%s`", args->rest);
    return app_ask(app, (Command){COMMAND_SCORE, args->node, score_from_real(value)}, error);
}

static void show_option(const App *app, const Option *option, Result *result)
{
    const char *value = options_text(&app->state->options, option);
    if (result->json)
        json_add_string((cJSON *)json_member(result->json, "options"), option->name, value);
    page_addf(&result->page, STYLE_KEY, "%-15s ", option->name);
    page_addf(&result->page, STYLE_STRONG, "%-10s ", value);
    page_hang(&result->page);
    page_addf(&result->page, STYLE_PLAIN, "%s\n", option->help);
}

static bool run_set(App *app, const Args *args, Result *result, Error *error)
{
    if (args->word && seating_takes(args->word))
        return seating_set(app, args->word, args->rest, result, error);
    if (string_equal(args->word, "url"))
        return fail(error,
                    "url is chosen at the start; `set model NAME@URL` goes to another server");
    if (args->word && preference_find(args->word))
        return fail(error, "%s is chosen at the start, on the command line or in %s", args->word,
                    app->config.path);
    if (args->rest && string_equal(args->word, "tags") && !app->current.silent)
        return fail(error, "tags are chosen at the start, by --tag");
    if (args->rest)
        return app_ask(app, (Command){COMMAND_SET, .name = args->word, .text = args->rest}, error);

    const Option *only = args->word ? option_find(args->word, error) : NULL;
    if (args->word && !only)
        return false;
    if (result->json)
        cJSON_AddObjectToObject(result->json, "options");
    result->title = only ? NULL : alloc_string("Options");
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (!only || option == only)
            show_option(app, option, result);
    return true;
}

static bool go_back(App *app, bool redo, Result *result, Error *error)
{
    if (banking_is_next(app, redo))
        return banking_undo(app, redo, result, error);
    if (!app->engine)
        return fail(error, "there is nothing to %s", redo ? "redo" : "undo");
    return app_ask(app, (Command){.type = redo ? COMMAND_REDO : COMMAND_UNDO}, error);
}

static bool run_undo(App *app, const Args *args, Result *result, Error *error)
{
    return go_back(app, false, result, error);
}

static bool run_redo(App *app, const Args *args, Result *result, Error *error)
{
    return go_back(app, true, result, error);
}

const CommandRow steer_commands[] = {
    {"prune", "NODE", "close a subtree, and withdraw its visits and its votes", run_prune},
    {"restore", "NODE", "reopen a pruned step, whoever pruned it", run_restore},
    {"only", "NODE", "prune every other branch, and search only under this step", run_only},
    {"visit", "NODE [N]", "send N rollouts through a step, whatever its UCT", run_visit},
    {"expand", "NODE", "get new steps under it now, and score them", run_expand},
    {"add", "NODE [TEXT]", "add your step as its child; with no text, in $EDITOR", run_add},
    {"edit", "NODE [TEXT]", "add your version of it as its sibling; with no text, in $EDITOR",
     run_edit},
    {"score", "NODE [VALUE]",
     "give it your own score; with no value, run the scorers on the way to it", run_score},
    {"set", "[KEY] [VALUE]",
     "change an option or a model; with no value, show it; with no key, all", run_set},
    {"undo", "", "take back your last change; the search done since stays", run_undo,
     .alone = true},
    {"redo", "", "make again the change that you last undid", run_redo, .alone = true},
    {NULL},
};
