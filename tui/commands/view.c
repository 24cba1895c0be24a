#include "render/outline.h"
#include "render/screen.h"
#include "tui/app.h"

#include <string.h>

static void scroll_page(View *view, Motion motion)
{
    int last = screen_last_scroll(view), rows = MAX_OF(screen_page_rows(view) - 1, 1);
    const int distances[MOVE_COUNT] = {
        [MOVE_UP] = -1,          [MOVE_DOWN] = 1,    [MOVE_PAGE_UP] = -rows,
        [MOVE_PAGE_DOWN] = rows, [MOVE_TOP] = -last, [MOVE_BOTTOM] = last,
    };
    int scroll = MIN_OF(view->scroll, last) + distances[motion];
    view->scroll = MAX_OF(0, MIN_OF(scroll, last));
}

static void go_to(App *app, NodeId id)
{
    view_close_page(&app->view);
    outline_go(&app->view, &app->state, screen_outline_rows(&app->view), id);
}

static bool run_cursor(App *app, const Args *args, Result *result, Error *error)
{
    View *view = &app->view;
    int motion = string_index(motion_names, args->word);
    NodeId id;
    if (motion >= 0 && view->title)
        scroll_page(view, (Motion)motion);
    else if (motion >= 0)
        outline_move(view, &app->state, screen_outline_rows(view), (Motion)motion);
    else if (is_letter(*args->word))
        return fail(error,
                    "cursor takes a node, or a motion such as up, down, left, right or best");
    else if (command_parse_node(app, args->word, &id, error))
        go_to(app, id);
    else
        return false;
    if (result->json)
        json_add_integer(result->json, "cursor", view->cursor);
    return true;
}

static bool run_find(App *app, const Args *args, Result *result, Error *error)
{
    const Tree *tree = &app->state.tree;
    if (args->rest) {
        free(app->sought);
        app->sought = alloc_string(args->rest);
    }
    if (!app->sought)
        return fail(error, "usage: find TEXT");
    NodeId id = app->view.cursor, found = NODE_NONE;
    cJSON *matches = result->json ? cJSON_AddArrayToObject(result->json, "matches") : NULL;
    size_t count = 0;
    do {
        id = tree_next(tree, id, false);
        id = id == NODE_NONE ? NODE_ROOT : id;
        if (!strcasestr(tree_node(tree, id)->text, app->sought))
            continue;
        found = count++ ? found : id;
        if (matches)
            json_add_integer(matches, NULL, id);
    } while (id != app->view.cursor);

    if (count) {
        go_to(app, found);
        page_addf(&result->page, STYLE_PLAIN, "#%u is one of %zu with \"%s\"", found, count,
                  app->sought);
    } else {
        page_addf(&result->page, STYLE_PLAIN, "no step has \"%s\"", app->sought);
    }
    return true;
}

static bool run_follow(App *app, const Args *args, Result *result, Error *error)
{
    app->view.follow = !app->view.follow;
    page_add(&result->page, STYLE_PLAIN,
             app->view.follow ? "the cursor follows the search" : "the cursor stays on its node");
    return true;
}

static bool run_pane(App *app, const Args *args, Result *result, Error *error)
{
    if (screen_has_tabs(&app->view))
        app->view.tab = (app->view.tab + 1) % TAB_COUNT;
    else
        page_add(&result->page, STYLE_PLAIN, "at this size, every pane is in sight");
    return true;
}

static bool run_raw(App *app, const Args *args, Result *result, Error *error)
{
    app->view.raw = !app->view.raw;
    page_add(&result->page, STYLE_PLAIN,
             app->view.raw ? "LaTeX is shown as written" : "LaTeX is shown as plain mathematics");
    return true;
}

static bool run_close(App *app, const Args *args, Result *result, Error *error)
{
    view_close_page(&app->view);
    return true;
}

/* A last `.` becomes the cursor's id now, so that the prompt shows what it will act on. */
static bool run_type(App *app, const Args *args, Result *result, Error *error)
{
    if (!app->front->open_prompt)
        return fail(error, "type opens the screen's prompt, and there is no screen");
    Text text = {0};
    text_add(&text, args->rest ? args->rest : "");
    if (string_ends(text.data, " .")) {
        text_truncate(&text, text.length - 1);
        text_addf(&text, "%u", app->view.cursor);
    }
    text_add(&text, text.length ? " " : "");
    app->front->open_prompt(app, text.data);
    text_free(&text);
    return true;
}

const CommandRow view_commands[] = {
    {"cursor", "WHERE",
     "go to a node, or up, down, left, right, previous, next, page-up, "
     "page-down, top, bottom or best",
     run_cursor, .quiet = true},
    {"find", "[TEXT]", "go to the next step that has this text, or the last one sought", run_find,
     .quiet = true},
    {"follow", "", "make the cursor follow the search, or stop", run_follow},
    {"pane", "", "on a small screen, show the next pane", run_pane, .quiet = true},
    {"raw", "", "show LaTeX as it was written, or as plain mathematics again", run_raw},
    {"close", "", "go back from a page to the tree", run_close, .quiet = true},
    {"type", "[TEXT]", "open the prompt, with this much typed", run_type, .quiet = true},
    {NULL},
};
