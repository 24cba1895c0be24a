#include "tui/app.h"

static bool run_prune(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_PRUNE, .node = args->node});
}

static bool run_restore(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_RESTORE, .node = args->node});
}

static bool run_inject(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_INJECT, .text = args->rest});
}

static bool run_fallacy(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_FALLACY, .node = args->node, .text = args->rest});
}

static void show_option(const App *app, const Option *option, Result *result)
{
    const char *value = options_text(&app->state.options, option);
    if (result->json)
        json_add_string((cJSON *)json_member(result->json, "options"), option->name, value);
    page_addf(&result->page, STYLE_KEY, "%-15s ", option->name);
    page_addf(&result->page, STYLE_STRONG, "%-10s ", value);
    page_hang(&result->page);
    page_addf(&result->page, STYLE_PLAIN, "%s\n", option->help);
}

static bool run_set(App *app, const Args *args, Result *result, Error *error)
{
    if (args->word && preference_find(args->word))
        return fail(error, "%s is chosen at the start, on the command line or in %s", args->word,
                    app->config.path);
    if (args->rest)
        return app_ask(app, (Command){COMMAND_SET, .name = args->word, .text = args->rest});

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

static bool run_undo(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){.type = COMMAND_UNDO});
}

const CommandRow steer_commands[] = {
    {"prune", "NODE", "close a subtree, and withdraw its visits and its votes", run_prune},
    {"restore", "NODE", "reopen a pruned step, whoever pruned it", run_restore},
    {"inject", "TEXT", "add a heuristic to every later prompt; in a puzzle, try \"make 6\"",
     run_inject},
    {"fallacy", "NODE [TEXT]", "file a step as a fallacy and prune it; TEXT says what is wrong",
     run_fallacy},
    {"set", "[KEY] [VALUE]", "change an option; with no value, show it; with no key, show all",
     run_set},
    {"undo", "", "take back your last change; the search done since stays", run_undo},
    {NULL},
};
