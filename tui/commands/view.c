#include "render/fields.h"
#include "render/layout.h"
#include "render/outline.h"
#include "render/screen.h"
#include "render/timeline.h"
#include "tui/teach/player.h"
#include "tui/travel.h"

#include <math.h>

static void scroll_page(View *view, Motion motion)
{
    int last = screen_last_scroll(view), rows = MAX_OF(screen_page_rows(view) - 1, 1);
    int scroll = MIN_OF(view->scroll, last) + (int)motion_distance(motion, rows, last);
    view->scroll = MAX_OF(0, MIN_OF(scroll, last));
}

/* In the Events view, the cursor is the moment shown. */
static void move_in_time(App *app, Motion motion)
{
    int64_t rows = screen_page_rows(&app->view), all = (int64_t)app->history.events.count;
    int64_t distance = motion_distance(motion == MOVE_LEFT    ? MOVE_UP
                                       : motion == MOVE_RIGHT ? MOVE_DOWN
                                                              : motion,
                                       rows, all);
    if (distance)
        travel_to(app, history_move(&app->history, view_position(&app->view), distance));
}

/* The Teach view stays if it draws that node. */
static void point_at(App *app, NodeId id)
{
    app->view.cursor = id;
    app->view.teaching.pinned = view_position(&app->view);
    player_place_cursor(app);
    if (!app->view.teaching.open || app->view.cursor != id)
        app_go_to(app, id);
}

static bool run_cursor(App *app, const Args *args, Result *result, Error *error)
{
    View *view = &app->view;
    int motion = string_index(motion_names, args->word);
    NodeId id;
    if (motion >= 0 && view->title)
        scroll_page(view, (Motion)motion);
    else if (motion >= 0 && view->drawer.open)
        browser_move(app, (Motion)motion);
    else if (!app->engine)
        return fail(error, "there is no tree here");
    else if (motion >= 0 && view->teaching.open)
        player_move(app, (Motion)motion);
    else if (motion >= 0 && view->list_events)
        move_in_time(app, (Motion)motion);
    else if (motion >= 0)
        outline_move(view, app->state, screen_outline_rows(view), (Motion)motion);
    else if (is_letter(*args->word))
        return fail(error,
                    "cursor takes a node, or a motion such as up, down, left, right or best");
    else if (command_parse_node(app, args->word, &id, error))
        point_at(app, id);
    else
        return false;
    if (result->json)
        json_add_integer(result->json, "cursor", view->cursor);
    return true;
}

static void list_marks(const History *history, cJSON *json)
{
    cJSON *marks = cJSON_AddArrayToObject(json, "marks");
    VEC_EACH(mark, &history->marks) {
        cJSON *item = fields_new_item(marks);
        json_add_string(item, "type", mark_names[mark->type]);
        json_add_integer(item, "rollouts", mark->rollouts);
        cJSON_AddNumberToObject(item, "node", mark->node == NODE_NONE ? NAN : (double)mark->node);
    }
}

static bool run_view(App *app, const Args *args, Result *result, Error *error)
{
    int tray = string_index(tray_names, args->word);
    bool events = string_equal(args->word, "events"), teach = string_equal(args->word, "teach");
    if (tray < 0 && !events && !teach && !string_equal(args->word, "tree"))
        return fail(error, "no view `%s`; there are tree, teach, events, memory, bank and review",
                    args->word);
    if (!app->engine && tray <= TRAY_SEARCH)
        return fail(error, "that view needs a search, and this is the bank alone");
    if (tray >= 0)
        return browse_tray(app, (Tray)tray, result, error) && browse_print(app, result, error);

    if (teach) {
        player_open(app);
        return teach_print(app, result);
    }
    if (app->view.teaching.open)
        app_go_to(app, app->view.cursor);
    view_show_tree(&app->view);
    app->view.list_events = events;
    if (events && result->json)
        list_marks(&app->history, result->json);
    else if (events && !app_has_screen(app))
        timeline_add_recent(&result->page, &app->view, SIZE_MAX);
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
    Tray next = (app->view.drawer.tray + 1) % TRAY_COUNT;
    if (app->view.drawer.open)
        return browse_tray(app, app->engine ? next : MAX_OF(next, TRAY_BANK), result, error);
    if (layout_has_tabs(&app->view))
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

/* One layer at a time: a page, the marks, a query, and then the view itself. */
static bool run_close(App *app, const Args *args, Result *result, Error *error)
{
    View *view = &app->view;
    if (args->word && !string_equal(args->word, "view"))
        return fail(error, "usage: close [view]");
    if (view->title)
        view_close_page(view);
    else if (args->word && app->engine)
        view->drawer.open = false;
    else if (view->drawer.open && app->browser.marks.count)
        app->browser.marks.count = 0;
    else if (view->drawer.open && app->browser.query)
        return browser_set_query(app, NULL, error);
    else if (view->drawer.open)
        view->drawer.open = !app->engine;
    else if (view->race.problem)
        race_free(&view->race);
    else if (view->teaching.open)
        app_go_to(app, view->cursor);
    else
        view->list_events = false;
    view->teaching.playing = 0;
    return true;
}

/* A last `.` becomes the cursor's id now, so that the prompt shows what it will act on. */
static bool run_type(App *app, const Args *args, Result *result, Error *error)
{
    if (!app_has_screen(app))
        return fail(error, "type opens the screen's prompt, and there is no screen");
    Text text = {0};
    text_add(&text, args->rest ? args->rest : "");
    if (string_ends(text.data, " .") && !app->view.drawer.open) {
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
     run_cursor, .quiet = true, .alone = true},
    {"view", "NAME",
     "show the tree, the Teach view (teach), the events, or the memory, bank or review queue",
     run_view, .quiet = true, .alone = true},
    {"follow", "", "make the cursor follow the search, or stop", run_follow},
    {"pane", "", "show the next pane, or the next tray of the Memory view", run_pane, .quiet = true,
     .alone = true},
    {"raw", "", "show LaTeX as it was written, or as plain mathematics again", run_raw},
    {"close", "[view]", "go back one layer, towards the tree; or leave the Memory view at once",
     run_close, .quiet = true, .alone = true},
    {"type", "[TEXT]", "open the prompt, with this much typed", run_type, .quiet = true,
     .alone = true},
    {NULL},
};
