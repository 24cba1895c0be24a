/* The commands that pick nodes out of the tree. */
#include "search/core/suspect.h"
#include "tui/app.h"

#include <string.h>

/* Moves the cursor to the next node in the outline that passes a test, going round at the end.
 * Returns how many pass. */
static size_t seek(App *app, bool (*passes)(const App *, NodeId), Result *result)
{
    cJSON *matches = result->json ? cJSON_AddArrayToObject(result->json, "matches") : NULL;
    NodeId id = app->view.cursor, found = NODE_NONE;
    size_t count = 0;
    do {
        id = tree_next(&app->state->tree, id, false);
        id = id == NODE_NONE ? NODE_ROOT : id;
        if (!passes(app, id))
            continue;
        found = count++ ? found : id;
        if (matches)
            json_add_integer(matches, NULL, id);
    } while (id != app->view.cursor);

    if (count)
        app_go_to(app, found);
    return count;
}

static bool has_sought_text(const App *app, NodeId id)
{
    return strcasestr(tree_node(&app->state->tree, id)->text, app->sought);
}

static bool run_find(App *app, const Args *args, Result *result, Error *error)
{
    if (args->rest) {
        free(app->sought);
        app->sought = alloc_string(args->rest);
    }
    if (!app->sought)
        return fail(error, "usage: find TEXT");
    size_t count = seek(app, has_sought_text, result);
    if (count)
        page_addf(&result->page, STYLE_PLAIN, "#%u is one of %zu with \"%s\"", app->view.cursor,
                  count, app->sought);
    else
        page_addf(&result->page, STYLE_PLAIN, "no step has \"%s\"", app->sought);
    return true;
}

static bool is_suspect(const App *app, NodeId id)
{
    return node_suspicion(app->state, id) != NULL;
}

static bool run_suspect(App *app, const Args *args, Result *result, Error *error)
{
    size_t count = seek(app, is_suspect, result);
    if (count)
        page_addf(&result->page, STYLE_PLAIN, "#%u, one of %zu: %s", app->view.cursor, count,
                  node_suspicion(app->state, app->view.cursor));
    else
        page_add(&result->page, STYLE_PLAIN,
                 "no step is suspect; `score NODE` scores those on the way to one");
    return true;
}

static bool run_filter(App *app, const Args *args, Result *result, Error *error)
{
    bool lifts = !args->rest || string_equal(args->rest, "off");
    Condition *filter = lifts ? NULL : condition_parse(args->rest, error);
    if (!lifts && !filter)
        return false;
    app_set_filter(app, filter, args->rest);
    if (lifts) {
        page_add(&result->page, STYLE_PLAIN, "every step is shown");
        return true;
    }
    if (condition_gave_up(filter)) {
        app_set_filter(app, NULL, NULL);
        return fail(error, "that regular expression takes too long; write a simpler one");
    }
    cJSON *matches = result->json ? cJSON_AddArrayToObject(result->json, "matches") : NULL;
    size_t count = 0;
    for (NodeId id = 0; id < app->view.sieve.count; id++) {
        count += app->view.sieve.at[id] == SIFTED_MATCH;
        if (matches && app->view.sieve.at[id] == SIFTED_MATCH)
            json_add_integer(matches, NULL, id);
    }
    page_addf(&result->page, STYLE_PLAIN,
              "%zu step%s, and the way to each; `filter` alone shows all", count, plural(count));
    return true;
}

const CommandRow seek_commands[] = {
    {"find", "[TEXT]", "go to the next step that has this text, or the last one sought", run_find,
     .quiet = true},
    {"suspect", "", "go to the next step that is labelled wrong, scores low or matches a fallacy",
     run_suspect},
    {"filter", "[EXPR]", "show only the steps that meet a condition, as for `break`", run_filter},
    {NULL},
};
