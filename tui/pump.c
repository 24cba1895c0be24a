/* The main thread's loop: what the engine sends is taken in, and commands take their turns. */
#include "tui/app.h"

#include "render/report.h"
#include "search/base/clock.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/teach/player.h"
#include "tui/travel.h"

static void sift(App *app)
{
    if (app->filter && app->sifted != view_position(&app->view))
        sieve_fill(&app->view.sieve, app->state, app->filter);
    app->sifted = view_position(&app->view);
}

void app_set_filter(App *app, Condition *filter, const char *text)
{
    condition_free(app->filter);
    free(app->view.filter);
    app->filter = filter;
    app->view.filter = filter ? alloc_string(text) : NULL;
    app->view.sieve.count = app->sifted = 0;
    sift(app);
}

static Result result_new(const App *app)
{
    Result result = {.json = app->json ? cJSON_CreateObject() : NULL};
    if (result.json)
        cJSON_AddTrueToObject(result.json, "ok");
    return result;
}

static void finish(App *app, Order *order, Result *result, Error *error)
{
    if (error && order->place)
        error_set(error, error->kind, "%s: %s", order->place, error->message);
    if (error && order->scripted)
        app->fault = MAX_OF(app->fault, error->kind);
    if (error || !order->silent)
        app->front->present(app, order, result, error);
    result_free(result);
    order_free(order);
}

static void finish_watching(App *app)
{
    Result result = result_new(app);
    Error error;
    bool failed = app->live.stopped == STOP_FAILED;
    if (failed)
        fail_system(&error, "%s", app->live.stop_reason);
    else if (result.json)
        app_add_status(app, &app->live, result.json);
    else if (!app_has_screen(app) && !app->view.teaching.open)
        report_outcome(&result.page, &app->live);
    if (app->view.teaching.open)
        teach_print(app, &result);
    finish(app, &app->watching, &result, failed ? &error : NULL);
}

static void take_ack(App *app, const Message *ack)
{
    if (app->unheeded || !app->asked) {
        app->unheeded -= app->unheeded > 0;
        return;
    }
    app->asked = false;
    app->refused = ack->fault != ERROR_NONE;
    Result result = app->said;
    app->said = (Result){0};
    if (app->watches && !ack->fault) {
        if (app->former.session && session_path(app->session) && !app_has_screen(app))
            output_notice("forked into %s", session_path(app->session));
        app->watching = app->current;
        app->current = (Order){0};
        result_free(&result);
        return;
    }
    Error error;
    error_set(&error, ack->fault, "%s", ack->text);
    page_add(&result.page, STYLE_PLAIN, ack->text);
    if (result.json && app->added)
        json_add_integer(result.json, "node", app->added);
    if (app->former.session)
        app_tell_of_fork(app, &result);
    finish(app, &app->current, &result, ack->fault ? &error : NULL);
}

/* The cursor goes to a step that the user has just written, and to where a breakpoint struck. If it
 * is where the search stands, it moves on with each commit. */
static void take_event(App *app, const Event *event)
{
    if (event->type == EVENT_COMMIT && !app->view.past && app->view.cursor == app->live.annex.base)
        app->view.cursor = event->node;
    if (app->session)
        history_record(&app->history, &app->live, event);
    else
        state_apply(&app->live, event);
    view_observe(&app->view, event);
    app->changed |= event->type == EVENT_SELECT || event->type == EVENT_EDIT ||
                    event->type == EVENT_SCORE || event->type == EVENT_BREAK;

    bool added = event->type == EVENT_NODE && event->made.author == AUTHOR_USER;
    app->added = added ? event->node : app->added;
    if (event->type == EVENT_EDIT)
        banking_drop_redos(&app->banking);
    if (!app->front || app->view.past)
        return;
    if (!app->view.teaching.open &&
        (added || (event->type == EVENT_STOP && event->stop.why == STOP_BREAK)))
        app_go_to(app, event->node);
    if (app->front->observe)
        app->front->observe(app, event);
}

static void take_message(App *app, Message *message)
{
    switch (message->type) {
    case MESSAGE_EVENT:
        take_event(app, &message->event);
        break;
    case MESSAGE_ACK:
        take_ack(app, message);
        free(message->text);
        break;
    case MESSAGE_STATUS:
        app->view.running = true;
        free(app->view.waiting);
        app->view.waiting = message->text;
        break;
    case MESSAGE_STREAM:
        view_stream(&app->view, message->event.call, message->text);
        break;
    }
}

void app_listen(App *app)
{
    size_t count;
    Message *messages = engine_receive(app->engine, &count);
    app->view.now = clock_ms();
    for (size_t i = 0; i < count; i++)
        take_message(app, &messages[i]);
    free(messages);
}

static void carry_out(App *app, OrderList *lane)
{
    app->current = orders_take(lane);
    app->watches = false;
    app->added = 0;
    sift(app);
    player_place_cursor(app);
    if (app->current.imports) {
        const char *gold = *app->current.line ? app->current.line : NULL;
        app_ask(app, (Command){COMMAND_GRAFT, .text = gold, .grafts = app->current.grafts}, NULL);
        app->current.grafts = (GraftList){0};
        app->said = result_new(app);
        return;
    }

    Result result = result_new(app);
    Args args;
    Error error;
    char *line = alloc_string(app->current.line);
    const CommandRow *row = command_parse(app, line, &args, &error);
    app->quiet = row && row->quiet;
    app->warned &= row && (string_equal(row->name, "quit") || string_equal(row->name, "type"));
    if (row && !app->current.scripted)
        lecture_hear(app, row, &args);
    bool ok = row && row->run(app, &args, &result, &error);
    if (app->asked)
        app->said = result;
    else
        finish(app, &app->current, &result, ok ? NULL : &error);
    free(line);
}

static void follow(App *app)
{
    GraftList grafts = {0};
    Error error;
    app->followed_news = false;
    bool ok = follower_read(app->follower, &grafts, &error);
    if (grafts.count)
        app_graft(app, grafts, NULL);
    if (!ok)
        finish(app, &(Order){.line = alloc_string("open --follow")}, &(Result){0}, &error);
}

void app_pump(App *app)
{
    if (app->engine)
        app_listen(app);
    if (!app->asked) {
        travel_settle(app, !app->refused);
        seating_tidy(app);
    }
    if (app->follower && app->followed_news)
        follow(app);
    while (!app->asked && !app->quitting) {
        if (app->watching.line && !app->view.running)
            finish_watching(app);
        else if (app->keys.count)
            carry_out(app, &app->keys);
        else if (lecture_allows(app) && app->script.count && !app->watching.line)
            carry_out(app, &app->script);
        else
            break;
    }
    sift(app);
    app->view.watching = app->follower && follower_fd(app->follower) >= 0;
}

bool app_wait(App *app, struct pollfd *input, int timeout_ms)
{
    /* Reading only between commands gives the user a turn, however fast the file grows. */
    bool following = app->follower && !app->asked && !app->keys.count;
    struct pollfd waits[] = {input ? *input : (struct pollfd){.fd = -1},
                             {app->engine ? engine_fd(app->engine) : -1, POLLIN, 0},
                             {following ? follower_fd(app->follower) : -1, POLLIN, 0},
                             {signals_fd(), POLLIN, 0}};
    int ready = poll(waits, COUNT_OF(waits), timeout_ms);
    app->followed_news = waits[2].revents != 0;
    if (input)
        *input = waits[0];
    return ready != 0;
}

bool app_is_idle(const App *app)
{
    return !app->asked && !app->watching.line && !app->keys.count && !app->script.count;
}
