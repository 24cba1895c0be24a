#include "tui/app.h"

#include "render/fields.h"
#include "render/outline.h"
#include "render/screen.h"
#include "tui/output.h"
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
