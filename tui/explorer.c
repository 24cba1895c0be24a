#include "tui/explorer.h"

#include "render/outline.h"
#include "render/report.h"
#include "render/screen.h"
#include "search/base/clock.h"
#include "search/base/words.h"
#include "search/core/votes.h"
#include "tui/hints.h"
#include "tui/prompt.h"
#include "tui/signals.h"
#include "tui/teach/player.h"
#include "tui/travel.h"

#include <unistd.h>

enum {
    ECHO_BYTES = 24,
    FRAME_MS = 50,       /* the least time between frames that only the search has changed */
    TICK_MS = 250,       /* how often the seconds of a pending call are redrawn */
    WATCHING_SPEED = 15, /* phases a second, for a search that would otherwise be over in a blink */
    WALKING_SPEED = 120  /* the same, where it searches anew for each move */
};

static void clear_message(View *view)
{
    page_clear(&view->echo);
    page_clear(&view->message);
}

static void add_key_hint(App *app, const char *command, const char *what)
{
    const char *key = keymap_key(&app->config.keymap, command);
    page_add(&app->view.message, STYLE_PLAIN, "  ");
    page_addf(&app->view.message, STYLE_KEY, "%s%s", key ? "" : ":", key ? key : command);
    page_addf(&app->view.message, STYLE_PLAIN, " %s", what);
}

/* Why the search stopped by itself, and what can be done next. */
static void announce_stop(App *app)
{
    const State *state = app->state;
    Page *message = &app->view.message;
    clear_message(&app->view);
    if (state->stopped == STOP_PAUSED) {
        page_add(message, STYLE_STRONG, state->stop_reason);
        return;
    }
    if (state->stopped == STOP_FAILED) {
        page_addf(message, STYLE_BAD, "%s.", state->stop_reason ? state->stop_reason : "it failed");
        add_key_hint(app, "toggle", "tries again; nothing is lost.");
        return;
    }
    page_addf(message, STYLE_STRONG, "Stopped: %s.",
              state->stop_reason ? state->stop_reason : "paused");
    if (app->view.teaching.open || app->lecture.lesson)
        return;
    if (state->stopped == STOP_BREAK) {
        add_key_hint(app, "toggle", "continues.");
        return;
    }
    if (votes_winner(state) != NODE_NONE)
        add_key_hint(app, "cursor best", "goes to the answer.");
    if (state->stopped != STOP_EXHAUSTED &&
        !(state->stopped == STOP_SETTLED && engine_domain(app->engine)->act))
        add_key_hint(app, "run 20", "searches on.");
    page_end_line(message);
    report_warnings(message, state);
}

static void observe(App *app, const Event *event)
{
    if (event->type == EVENT_STOP && event->reason && !(app->lecture.lesson && app->watching.line))
        announce_stop(app);
}

static void echo(View *view, const char *line)
{
    Text brief = {0};
    words_add_line(&brief, line, ECHO_BYTES);
    page_addf(&view->echo, STYLE_DIM, ":%s  ", text_string(&brief));
    text_free(&brief);
}

static void present(App *app, const Order *order, Result *result, const Error *error)
{
    View *view = &app->view;
    /* A script's error stays in sight, whatever the script does next. */
    bool overshadowed = order->scripted && app->fault;
    if (app->lecture.lesson && order->place && !error && !result->title)
        return;
    if (!error && result->title) {
        view_open_page(view, result->title, &result->page);
    } else if (error || (result->page.glyphs.count && !overshadowed)) {
        clear_message(view);
        if (error)
            page_add(&view->message, STYLE_BAD, error->message);
        else
            page_add_page(&view->message, &result->page);
    } else if (view->message.glyphs.count) {
        return;
    }
    page_clear(&view->echo);
    if (!app->quiet && !order->place)
        echo(view, order->line);
}

static void press(App *app, const Input *input)
{
    if (string_equal(input->name, "C-l")) {
        terminal_measure(&app->view.width, &app->view.height);
    } else if (app->view.draft.title) {
        clear_message(&app->view);
        drafting_press(app, input);
    } else if (prompt_is_open()) {
        prompt_feed(input);
    } else {
        const char *command = keymap_command(&app->config.keymap, input->name, &app->view);
        app->view.offering = false;
        clear_message(&app->view);
        if (command)
            app_type(app, command);
        else if (input->type == INPUT_PASTE)
            page_add(&app->view.message, STYLE_PLAIN,
                     "a paste goes into the prompt; open that first");
    }
}

static bool is_leaving(const App *app)
{
    return app->quitting || app->detour.session;
}

/* Whether the screen can change with no news: a call's seconds, or a bank that others write. */
static bool is_ticking(const App *app)
{
    const Drawer *drawer = &app->view.drawer;
    return app->view.pending.count || (drawer->open && drawer->tray != TRAY_SEARCH);
}

/* A key may open the prompt, which changes what the next one means, so each waits for the last. */
static bool read_keys(App *app)
{
    bool any = false;
    for (Input input; !is_leaving(app) && !app->asked && (input = terminal_read()).type;
         any = true) {
        press(app, &input);
        app_pump(app);
    }
    return any;
}

static void heed_signals(App *app)
{
    Signals signals = signals_take();
    if (signals.only_interrupt && (app->view.draft.title || prompt_is_open() || app->view.running ||
                                   app->view.teaching.playing)) {
        signals_forgive();
        if (app->view.draft.title)
            drafting_close(app);
        else if (prompt_is_open())
            prompt_cancel();
        else
            app_type(app, app->view.teaching.playing ? "play" : "pause");
    } else if (signals.ending) {
        app->quitting = true;
    }
    terminal_heed(signals, &app->view.width, &app->view.height);
}

static void draw(App *app)
{
    View *view = &app->view;
    if (lecture_is_hurrying(app) || (app->engine && !app->state->tree.nodes.count))
        return;
    player_place_cursor(app);
    if (view->follow && !view->teaching.open && !prompt_is_open() && !view->draft.title)
        outline_follow(view, app->state, screen_outline_rows(view));
    if (view->drawer.open)
        browser_fill(app);
    view->now = clock_ms();
    view->typing = prompt_typing();
    hints_gather(&app->config.keymap, view, &view->hints);
    Grid grid = screen_draw(app->state, view);
    terminal_show(&grid);
    grid_free(&grid);
    view->typing = (Typing){0};
}

static bool wait_for_news(App *app, int timeout_ms)
{
    struct pollfd input = {STDIN_FILENO, app->asked ? 0 : POLLIN, 0};
    bool news = app_wait(app, &input, timeout_ms);
    app->quitting |= (input.revents & ~POLLIN) != 0;
    return news;
}

static void lend_terminal(App *app, bool away)
{
    terminal_lend(away);
    if (!away)
        terminal_measure(&app->view.width, &app->view.height);
}

/* Keys that are pressed meanwhile wait their turn. */
static bool show_wait(App *app, const char *what)
{
    View *view = &app->view;
    Signals signals = signals_take();
    if (signals.only_interrupt)
        signals_forgive();
    terminal_heed(signals, &view->width, &view->height);
    clear_message(view);
    page_addf(&view->message, STYLE_ACTIVE, "%s…  ", what);
    page_add(&view->message, STYLE_KEY, "Ctrl-C");
    page_add(&view->message, STYLE_PLAIN, " gives up.");
    draw(app);
    clear_message(view);
    return !signals.ending;
}

static void begin(App *app)
{
    static const Front front = {present, observe, prompt_open, lend_terminal, show_wait};
    app->front = &front;
    app->attended = true;
    prompt_begin(app);
    terminal_measure(&app->view.width, &app->view.height);
    if (app->notice.length)
        page_add(&app->view.message, STYLE_STRONG, app->notice.data);
    else if (app->state->stopped != STOP_PAUSED)
        announce_stop(app);
    text_clear(&app->notice);
    if (!app->engine || app->models.endpoints[ROLE_POLICY] || app->view.speed)
        return;
    app->view.speed = engine_domain(app->engine)->act ? WALKING_SPEED : WATCHING_SPEED;
    app_tell(app, (Command){COMMAND_SPEED, .count = app->view.speed});
}

void explorer_run(App *app)
{
    begin(app);
    int64_t drawn = 0;
    for (bool stale = true, keyed = false; !is_leaving(app); heed_signals(app)) {
        app_pump(app);
        keyed |= read_keys(app);
        int frame_ms = player_tick(app);
        if (!frame_ms) {
            app_pump(app);
            keyed = true;
        }
        int64_t due = keyed ? 0 : drawn + (stale ? FRAME_MS : TICK_MS) - clock_ms();
        if (due <= 0) {
            draw(app);
            drawn = clock_ms();
            due = TICK_MS;
            stale = false;
            keyed = app->asked;
        }
        travel_keep_up(app);
        int sleep_ms = stale || is_ticking(app) ? (int)due : -1;
        if (frame_ms >= 0 && (sleep_ms < 0 || frame_ms < sleep_ms))
            sleep_ms = frame_ms;
        if (!is_leaving(app))
            stale |= wait_for_news(app, sleep_ms);
    }
    drafting_close(app);
    prompt_end();
}
