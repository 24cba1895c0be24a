#include "tui/app.h"

#include "render/fields.h"
#include "render/outline.h"
#include "render/report.h"
#include "render/screen.h"
#include "search/base/clock.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/teach/player.h"
#include "tui/travel.h"

#include <string.h>

bool app_ask(App *app, Command command, Error *error)
{
    bool starts = command.type <= COMMAND_RATE;
    bool steers = (starts && command.type >= COMMAND_VISIT) || command.type >= COMMAND_PRUNE;
    if (app->view.past && steers && !travel_fork(app, error)) {
        cards_free(&command.cards);
        return false;
    }
    if (starts)
        banking_catch_up(app);
    engine_send(app->engine, &command);
    app->asked = true;
    app->watches = starts && app->current.scripted;
    return true;
}

void app_tell(App *app, Command command)
{
    engine_send(app->engine, &command);
    app->unheeded++;
}

void app_tell_of_fork(const App *app, Result *result)
{
    const char *path = session_path(app->session);
    page_add(&result->page, STYLE_PLAIN, result->page.glyphs.count ? "; " : "");
    page_addf(&result->page, STYLE_PLAIN, "forked%s%s", path ? " into " : "", path ? path : "");
    if (app->follower)
        page_add(&result->page, STYLE_PLAIN, ", which does not follow the file");
    if (result->json) {
        json_add_string(result->json, "forked_from", session_path(app->former.session));
        json_add_string(result->json, "session", path);
    }
}

void app_add_notice(App *app, const char *format, ...)
{
    text_add(&app->notice, app->notice.length ? "; " : "");
    va_list args;
    va_start(args, format);
    text_addv(&app->notice, format, args);
    va_end(args);
}

void app_go_to(App *app, NodeId id)
{
    view_show_tree(&app->view);
    outline_go(&app->view, app->state, screen_outline_rows(&app->view), id);
}

void app_lend_terminal(App *app, bool away)
{
    if (app->front->lend_terminal)
        app->front->lend_terminal(app, away);
}

void app_add_status(const App *app, const State *state, cJSON *json)
{
    fields_status(json, state, app->view.running, session_path(app->session));
    json_add_string(json, "bank", app->banking.bank ? bank_path(app->banking.bank) : NULL);
    json_add_integer(json, "bank_entries", app->banking.loaded);
}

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

EngineSetup app_setup(App *app)
{
    const Banking *banking = &app->banking;
    EngineSetup setup = {&app->arena,
                         .reach = {.tags = banking->tags.at, .candidates = banking->learn},
                         .stocked = banking->stocked};
    if (banking->lookup)
        setup.shelf = lookup_shelf(banking->lookup);
    if (app->library)
        setup.corpus = library_corpus(app->library);
    if (app->session)
        setup.sink = session_sink(app->session);
    memcpy(setup.endpoints, app->models.endpoints, sizeof setup.endpoints);
    return setup;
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

bool app_stop_engine(App *app, Error *error)
{
    if (!app->engine)
        return true;
    bool stored = engine_stop(app->engine, error);
    app->asked = false;
    app_listen(app);
    engine_free(app->engine);
    app->engine = NULL;
    app->unheeded = 0;
    return stored;
}

int app_close(App *app)
{
    Error error;
    Text news = {0};
    bool searched = app->engine != NULL;
    app->front = NULL;
    if (!app_stop_engine(app, &error) && app->fault != ERROR_SYSTEM) {
        output_notice("%s", error.message);
        app->fault = ERROR_SYSTEM;
    }
    travel_settle(app, true);
    if (searched && !banking_settle(app, &news, &error)) {
        output_notice("%s; `prism open --learn` can try again from the session", error.message);
        app->fault = MAX_OF(app->fault, error.kind);
    } else if (news.length) {
        output_notice("%s; `prism memory` shows them", news.data);
    }
    text_free(&news);
    banking_close(app);
    browser_free(&app->browser);
    result_free(&app->said);
    follower_close(app->follower);
    session_close(app->session, app->changed);
    seating_free(&app->seating);
    models_close(&app->models);
    library_free(app->library);
    orders_free(&app->keys);
    orders_free(&app->script);
    order_free(&app->current);
    order_free(&app->watching);
    view_free(&app->view);
    state_free(&app->live);
    state_free(&app->past);
    history_free(&app->history);
    condition_free(app->filter);
    arena_free(&app->arena);
    config_free(&app->config);
    text_free(&app->notice);
    free(app->sought);
    free(app->lecture.awaited);
    return (int)app->fault;
}
