#include "tui/app.h"

#include "render/fields.h"
#include "render/report.h"
#include "search/base/clock.h"
#include "search/base/utf8.h"
#include "sessions/textfile.h"
#include "tui/output.h"

#include <string.h>

enum { MOST_SOURCE_DEPTH = 16 };

static Order order_new(const char *line, bool scripted)
{
    Text valid = {0};
    utf8_add_valid(&valid, line);
    return (Order){text_take(&valid), .scripted = scripted};
}

static void order_free(Order *order)
{
    free(order->line);
    free(order->place);
    *order = (Order){0};
}

static void orders_free(OrderList *orders)
{
    VEC_EACH(order, orders)
        order_free(order);
    VEC_FREE(orders);
}

void app_type(App *app, const char *line)
{
    if (!line_is_blank(line))
        VEC_PUSH(&app->keys, order_new(line, false));
}

void app_script(App *app, const char *line)
{
    if (!line_is_blank(line))
        VEC_PUSH(&app->script, order_new(line, true));
}

void app_arrange(App *app, const char *format, ...)
{
    Text line = {0};
    va_list args;
    va_start(args, format);
    text_addv(&line, format, args);
    va_end(args);
    VEC_PUSH(&app->keys, (Order){text_take(&line), .scripted = true, .silent = true});
}

bool app_source(App *app, const char *path, bool ahead, Error *error)
{
    if (app->current.depth >= MOST_SOURCE_DEPTH) {
        orders_free(&app->script);
        return fail(error, "scripts source each other more than %d deep", MOST_SOURCE_DEPTH);
    }
    Text file = {0};
    if (!textfile_read(path, DOCUMENT_LIMIT, &file, error))
        return false;
    OrderList behind = ahead ? app->script : (OrderList){0};
    if (ahead)
        app->script = (OrderList){0};
    char *cursor = file.data, *line;
    for (int number = 1; (line = textfile_next_line(&cursor)); number++)
        if (!line_is_blank(line))
            VEC_PUSH(&app->script, (Order){alloc_string(line), string_format("%s:%d", path, number),
                                           true, .depth = app->current.depth + 1});
    VEC_EACH(order, &behind)
        VEC_PUSH(&app->script, *order);
    VEC_FREE(&behind);
    text_free(&file);
    return true;
}

bool app_ask(App *app, Command command)
{
    engine_send(app->engine, &command);
    app->asked = true;
    return true;
}

bool app_ask_and_watch(App *app, Command command)
{
    app->watches = app->current.scripted;
    return app_ask(app, command);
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
    bool failed = app->state.stopped == STOP_FAILED;
    if (failed)
        fail_system(&error, "%s", app->state.stop_reason);
    else if (result.json)
        fields_status(result.json, &app->state, false, session_path(app->session));
    else if (!app->front->open_prompt)
        report_outcome(&result.page, &app->state);
    finish(app, &app->watching, &result, failed ? &error : NULL);
}

static void take_ack(App *app, const Message *ack)
{
    if (!app->asked)
        return;
    app->asked = false;
    if (app->watches && !ack->fault) {
        app->watching = app->current;
        app->current = (Order){0};
        return;
    }
    Result result = result_new(app);
    Error error;
    error_set(&error, ack->fault, "%s", ack->text);
    page_add(&result.page, STYLE_PLAIN, ack->text);
    finish(app, &app->current, &result, ack->fault ? &error : NULL);
}

static void take_message(App *app, Message *message)
{
    switch (message->type) {
    case MESSAGE_EVENT:
        state_apply(&app->state, &message->event);
        view_observe(&app->view, &message->event, true);
        app->changed |= message->event.type == EVENT_SELECT || message->event.type == EVENT_EDIT;
        if (app->front && app->front->observe)
            app->front->observe(app, &message->event);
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

static void receive(App *app)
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
    app->current = lane->at[0];
    VEC_REMOVE(lane, lane->at);
    app->watches = false;

    Result result = result_new(app);
    Args args;
    Error error;
    char *line = alloc_string(app->current.line);
    const CommandRow *row = command_parse(app, line, &args, &error);
    app->quiet = row && row->quiet;
    bool ok = row && row->run(app, &args, &result, &error);
    if (app->asked)
        result_free(&result);
    else
        finish(app, &app->current, &result, ok ? NULL : &error);
    free(line);
}

void app_pump(App *app)
{
    receive(app);
    while (!app->asked && !app->quitting) {
        if (app->watching.line && !app->view.running)
            finish_watching(app);
        else if (app->keys.count)
            carry_out(app, &app->keys);
        else if (app->script.count && !app->watching.line)
            carry_out(app, &app->script);
        else
            break;
    }
}

bool app_is_idle(const App *app)
{
    return !app->asked && !app->watching.line && !app->keys.count && !app->script.count;
}

int app_close(App *app)
{
    Error error;
    bool said_already = app->fault == ERROR_SYSTEM;
    app->front = NULL;
    app->asked = false;
    if (app->engine) {
        if (!engine_stop(app->engine, &error)) {
            if (!said_already)
                output_notice("%s", error.message);
            app->fault = ERROR_SYSTEM;
        }
        receive(app);
        engine_free(app->engine);
    }
    session_close(app->session, app->changed);
    models_close(&app->models);
    orders_free(&app->keys);
    orders_free(&app->script);
    order_free(&app->current);
    order_free(&app->watching);
    view_free(&app->view);
    state_free(&app->state);
    arena_free(&app->arena);
    config_free(&app->config);
    text_free(&app->notice);
    free(app->sought);
    return (int)app->fault;
}
