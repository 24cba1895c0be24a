#include "tui/travel.h"

static void reset(State *state)
{
    state_free(state);
    *state = state_new();
}

/* The cursor's node may not have been made yet; its nearest ancestor that has will do. */
static void keep_cursor_within(App *app, size_t nodes)
{
    while (app->view.cursor >= nodes)
        app->view.cursor = tree_node(&app->live.tree, app->view.cursor)->parent;
}

/* `past` belongs to one history, so this comes before any change to another. */
static void drop_past(App *app)
{
    reset(&app->past);
    app->past_position = 0;
}

/* Copying a node costs about as much as replaying an event. */
static void move_past(App *app, size_t position)
{
    if (position > app->past_position + app->live.tree.nodes.count) {
        state_free(&app->past);
        app->past = state_copy(&app->live);
        app->past_position = app->history.events.count;
    }
    history_seek(&app->history, &app->past, app->past_position, position);
    app->past_position = position;
}

void travel_keep_up(App *app)
{
    if (!app->view.past)
        move_past(app, app->history.events.count);
}

void travel_to(App *app, size_t position)
{
    View *view = &app->view;
    view->past = position < app->history.events.count;
    view->position = position;
    app->state = view->shown = view->past ? &app->past : &app->live;
    if (!view->past)
        return;
    move_past(app, position);
    keep_cursor_within(app, app->past.tree.nodes.count);
    if (view->running)
        app_tell(app, (Command){.type = COMMAND_PAUSE});
}

void travel_forget(App *app)
{
    Error unstored;
    View *view = &app->view;
    app_stop_engine(app, &unstored);
    travel_settle(app, true);
    session_close(app->session, false);
    app->session = NULL;
    history_free(&app->history);
    reset(&app->live);
    drop_past(app);
    travel_to(app, 0);
    arena_free(&app->arena);

    app_set_filter(app, NULL, NULL);
    view_show_tree(view);
    map_free(&view->folds);
    page_clear(&view->message);
    view->cursor = NODE_ROOT;
    view->cursor_row = 0;
    view->tab = TAB_STEP;
    view->running = view->follow = false;
    view->teaching = (Teaching){.open = true, .tempo = view->teaching.tempo};
    app->browser.listed = false;
}

bool travel_resume(App *app, State *state, Error *error)
{
    state_free(&app->live);
    app->live = state_copy(state);
    drop_past(app);
    travel_to(app, app->history.events.count);
    EngineSetup setup = app_setup(app);
    app->engine = engine_resume(&setup, state, error);
    if (app->engine && app->view.speed)
        app_tell(app, (Command){COMMAND_SPEED, .count = app->view.speed});
    return app->engine != NULL;
}

/* An engine that has run on this state before can only fail to start for want of a thread. */
static void restart(App *app, State *state)
{
    Error error;
    if (!travel_resume(app, state, &error))
        abort();
    app->sifted = 0;
}

/* Takes up the session again after a fork that came to nothing. */
static void carry_on(App *app, size_t position)
{
    State state = state_new();
    history_seek(&app->history, &state, 0, app->history.events.count);
    restart(app, &state);
    travel_to(app, position);
}

bool travel_fork(App *app, Error *error)
{
    /* The engine goes first, since its thread writes to the arena and to the file. */
    bool stored = app_stop_engine(app, error);
    State state = state_new();
    History history = {0};
    Replay replay = {&state, &app->arena, &history, .limit = view_position(&app->view)};
    Session *fork = stored ? session_fork(app->session, &replay, error) : NULL;
    if (!fork) {
        history_free(&history);
        state_free(&state);
        carry_on(app, replay.limit);
        return false;
    }
    app->former = (Former){app->session, app->history, replay.limit, app->changed};
    app->session = fork;
    app->history = history;
    app->changed = true;
    restart(app, &state);
    return true;
}

void travel_settle(App *app, bool stay)
{
    Former former = app->former;
    if (!former.session)
        return;
    app->former = (Former){0};
    if (stay) {
        /* The follower's ids belong to the old engine. */
        follower_close(app->follower);
        app->follower = NULL;
        session_close(former.session, true);
        history_free(&former.history);
        return;
    }
    Error ignored;
    app_stop_engine(app, &ignored);
    session_close(app->session, false);
    history_free(&app->history);
    app->session = former.session;
    app->history = former.history;
    app->changed = former.changed;
    carry_on(app, former.position);
}
