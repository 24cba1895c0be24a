#include "tui/travel.h"

enum { MOST_FRAMES = 30 };

/* What `speed slower` and `speed faster` go through. Past the last comes flat out. */
static const int64_t speeds[] = {1, 2, 4, 8, 15, 30, 60, 120, 500};

static bool run_run(App *app, const Args *args, Result *result, Error *error)
{
    travel_to(app, app->history.events.count);
    return app_ask(app, (Command){COMMAND_RUN, .count = args->number}, error);
}

static bool run_start(App *app, const Args *args, Result *result, Error *error)
{
    bool ok = run_run(app, args, result, error);
    app->watches = false;
    return ok;
}

static bool run_pause(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){.type = COMMAND_PAUSE}, error);
}

static bool run_toggle(App *app, const Args *args, Result *result, Error *error)
{
    return (app->view.running ? run_pause : run_start)(app, args, result, error);
}

static bool run_step(App *app, const Args *args, Result *result, Error *error)
{
    if (app->view.past)
        return time_forward(app, args, result, error);
    return app_ask(app, (Command){COMMAND_STEP, .count = MAX_OF(args->number, 1)}, error);
}

static bool run_next(App *app, const Args *args, Result *result, Error *error)
{
    if (app->view.past)
        return time_next(app, args, result, error);
    return app_ask(app, (Command){COMMAND_NEXT, .count = MAX_OF(args->number, 1)}, error);
}

static int64_t neighbouring_speed(int64_t speed, bool faster)
{
    int64_t slower = speeds[0];
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        if (faster && speed && speeds[i] > speed)
            return speeds[i];
        if (!speed || speeds[i] < speed)
            slower = speeds[i];
    }
    return faster ? 0 : slower;
}

static bool run_speed(App *app, const Args *args, Result *result, Error *error)
{
    View *view = &app->view;
    bool frames = view->teaching.open || view->race.problem;
    int64_t speed = 0;
    if (string_equal(args->word, "slower") || string_equal(args->word, "faster"))
        speed = neighbouring_speed(frames ? view->teaching.tempo : view->speed, *args->word == 'f');
    else if (!string_equal(args->word, "max") &&
             (!string_to_integer(args->word, &speed) || speed < 1))
        return fail(error, "speed takes phases a second, max, slower or faster, not `%s`",
                    args->word);
    if (frames) {
        view->teaching.tempo = speed && speed < MOST_FRAMES ? speed : MOST_FRAMES;
        int tempo = (int)view->teaching.tempo;
        if (view->race.problem)
            page_addf(&result->page, STYLE_PLAIN, "speed ×%d", tempo);
        else
            page_addf(&result->page, STYLE_PLAIN, "%d frame%s a second", tempo,
                      plural((uint64_t)tempo));
        return true;
    }
    view->speed = speed;
    if (app->lecture.lesson && (app->current.hurried || !app_has_screen(app)))
        return true;
    return app_ask(app, (Command){COMMAND_SPEED, .count = speed}, error);
}

const CommandRow run_commands[] = {
    {"run", "[N]", "run N more rollouts, or to the budget", run_run},
    {"start", "[N]", "the same, but a script goes on without waiting", run_start},
    {"pause", "", "start nothing new; replies already asked for are kept", run_pause},
    {"toggle", "", "start if paused, and pause if running", run_toggle},
    {"step", "[N]", "take N phases of one rollout at a time", run_step},
    {"next", "[N]", "finish N rollouts, one at a time", run_next},
    {"speed", "N|max|slower|faster",
     "set the phases a second of a run; in the Teach view, the frames", run_speed},
    {NULL},
};
