#include "render/fields.h"
#include "tui/app.h"

#include <inttypes.h>

static bool run_break(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_BREAK, .text = args->rest}, error);
}

static bool run_breaks(App *app, const Args *args, Result *result, Error *error)
{
    cJSON *list = result->json ? cJSON_AddArrayToObject(result->json, "breakpoints") : NULL;
    VEC_EACH(breakpoint, &app->live.breakpoints) {
        page_addf(&result->page, STYLE_KEY, "%3" PRId64 "  ", breakpoint->number);
        page_addf(&result->page, STYLE_PLAIN, "%s\n", breakpoint->condition);
        if (!list)
            continue;
        cJSON *item = fields_new_item(list);
        json_add_integer(item, "id", breakpoint->number);
        json_add_string(item, "condition", breakpoint->condition);
    }
    if (app->live.breakpoints.count)
        result->title = alloc_string("Breakpoints");
    else
        page_add(&result->page, STYLE_PLAIN, "there are none; try `break prm < 0.3`");
    return true;
}

static bool run_unbreak(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_UNBREAK, .count = args->number}, error);
}

const CommandRow break_commands[] = {
    {"break", "EXPR",
     "pause at a step such as: prm < 0.3 and depth > 2; text ~ REGEX; fallacy; "
     "answer; leader; error",
     run_break},
    {"breaks", "", "list the breakpoints", run_breaks},
    {"unbreak", "N", "remove one", run_unbreak},
    {NULL},
};
