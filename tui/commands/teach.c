/* The commands of the Teach view, and those that lessons are written in. */
#include "render/teach/teach.h"
#include "render/fields.h"
#include "render/teach/scene.h"
#include "search/base/clock.h"
#include "tui/app.h"
#include "tui/launch.h"
#include "tui/teach/player.h"

#include <math.h>
#include <unistd.h>

enum { GUESS_PAUSE_MS = 3000 };

/* What `try more` and `try less` go through. */
static const double weights[] = {0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.4, 2, 3, 5, 10};

bool teach_print(const App *app, Result *result)
{
    if (app_has_screen(app) || app->asked)
        return true;
    if (app->view.race.problem)
        race_report(&result->page, &app->view.race);
    else
        teach_report(&result->page, app->state, &app->view);
    return true;
}

static bool run_advance(App *app, const Args *args, Result *result, Error *error)
{
    return player_advance(app, error) && teach_print(app, result);
}

static bool run_rewind(App *app, const Args *args, Result *result, Error *error)
{
    return player_rewind(app, error) && teach_print(app, result);
}

static void play(App *app, int direction)
{
    Teaching *teaching = &app->view.teaching;
    teaching->playing = direction;
    teaching->begun = false;
    teaching->due = 0;
}

static bool run_play(App *app, const Args *args, Result *result, Error *error)
{
    View *view = &app->view;
    if (args->word && !string_equal(args->word, "back"))
        return fail(error, "usage: play [back]");
    if (!app_has_screen(app) || app->current.hurried)
        return app->lecture.lesson ||
               fail(error, "play needs the screen; `advance` takes one frame");

    int direction = args->word ? -1 : 1;
    if (view->running)
        return app_ask(app, (Command){.type = COMMAND_PAUSE}, error);
    if (!view->race.problem)
        player_open(app);
    else if (direction > 0 && player_is_at_end(app))
        view->teaching.lap = 0;
    play(app, view->teaching.playing == direction || (view->teaching.playing && !args->word)
                  ? 0
                  : direction);
    return true;
}

/* A letter of the table, a child's id, or `expand`. Returns the parent for the last. */
static bool parse_guess(const App *app, const Scene *scene, const char *word, NodeId *id,
                        Error *error)
{
    Siblings siblings = scene_siblings(scene, scene->parent, SCENE_SIBLINGS);
    *id = scene->parent;
    if (string_equal(word, "e") || string_equal(word, "expand"))
        return true;
    if (is_letter(*word) && !word[1] && (size_t)(*word - 'a') < siblings.count)
        *id = siblings.ids[*word - 'a'];
    else if (is_letter(*word) && siblings.count == 1)
        return fail(error, "choose a or e");
    else if (is_letter(*word))
        return fail(error, "choose a letter from a to %c, or e", (int)('a' + siblings.count - 1));
    else if (!command_parse_node(app, word, id, error))
        return false;
    return scene_node(scene, *id)->parent == scene->parent ||
           fail(error, "#%u is not a step under #%u", *id, scene->parent);
}

static bool run_guess(App *app, const Args *args, Result *result, Error *error)
{
    Teaching *teaching = &app->view.teaching;
    if (!args->word) {
        player_open(app);
        teaching->guessing = !teaching->guessing;
        teaching->rollout = app->state->last_move.rollout;
        teaching->level = teaching->answered = 0;
        page_add(&result->page, STYLE_PLAIN,
                 teaching->guessing ? "each choice now waits for your guess" : "no more guessing");
        return true;
    }

    Scene scene = scene_of(app->state, &app->view);
    bool ok = (scene.asking ||
               fail(error, "no question is open; %s",
                    teaching->guessing ? "s goes on to the next" : "`guess` turns them on")) &&
              parse_guess(app, &scene, args->word, &teaching->guess, error);
    scene_free(&scene);
    if (!ok)
        return false;
    bool right = teaching->guess == (scene.taken == NODE_NONE ? scene.parent : scene.taken);
    teaching->rollout = scene.move.rollout;
    teaching->level = scene.level;
    teaching->answered = true;
    teaching->guesses++;
    teaching->right += right;
    teaching->due = clock_ms() + GUESS_PAUSE_MS;
    if (result->json)
        cJSON_AddBoolToObject(result->json, "right", right);
    return teach_print(app, result);
}

static double neighbouring_weight(double c, double own, bool more)
{
    double next = more ? INFINITY : -INFINITY;
    for (size_t i = 0; i <= COUNT_OF(weights); i++) {
        double each = i < COUNT_OF(weights) ? weights[i] : own;
        if (more ? each > c && each < next : each < c && each > next)
            next = each;
    }
    return isfinite(next) ? next : c;
}

static bool run_try(App *app, const Args *args, Result *result, Error *error)
{
    Teaching *teaching = &app->view.teaching;
    Options trial = app->state->options;
    if (string_equal(args->word, "more") || string_equal(args->word, "less"))
        trial.c = neighbouring_weight(teaching->trying ? teaching->c : trial.c, trial.c,
                                      *args->word == 'm');
    else if (!options_set(&trial, "c", args->word, error))
        return false;
    if (app->state->tree.nodes.count == 1)
        return fail(error, "there is no choice to preview until the tree has some steps");

    player_open(app);
    teaching->playing = 0;
    teaching->c = trial.c;
    teaching->trying = trial.c != app->state->options.c;
    if (teaching->trying && app_has_screen(app))
        page_addf(&result->page, STYLE_DIM, "only a preview; `:set c %g` makes it so", trial.c);
    return teach_print(app, result);
}

static void add_runners(cJSON *json, const Race *race)
{
    cJSON *sides = cJSON_AddArrayToObject(json, "sides");
    for (const Runner *runner = race->runners; runner < race->runners + 2; runner++) {
        cJSON *side = fields_new_item(sides);
        json_add_string(side, "settings", runner->settings);
        json_add_integer(side, "rollouts", (int64_t)runner->laps.count);
        cJSON_AddNumberToObject(side, "solved", runner->solved ? (double)runner->solved : NAN);
        cJSON *laps = cJSON_AddArrayToObject(side, "laps");
        VEC_EACH(lap, &runner->laps) {
            cJSON *item = fields_new_item(laps);
            cJSON_AddNumberToObject(item, "value", lap->value);
            cJSON_AddNumberToObject(item, "best", lap->best);
            json_add_string(item, "first", runner->openings.at[lap->opening]);
        }
    }
}

static bool run_race(App *app, const Args *args, Result *result, Error *error)
{
    Race race;
    if (!race_run(&race, app->state, args->rest, error))
        return false;
    bool teaching = app->view.teaching.open, watched = app_has_screen(app) && !app->current.hurried;
    view_show_tree(&app->view);
    app->view.teaching.open = teaching;
    app->view.race = race;
    app->view.teaching.lap = watched ? 0 : race_length(&race);
    play(app, watched);
    if (result->json)
        add_runners(result->json, &race);
    return teach_print(app, result);
}

static bool run_say(App *app, const Args *args, Result *result, Error *error)
{
    bool ok = lecture_say(app, args->rest ? args->rest : "", &result->page, error);
    if (app_has_screen(app))
        page_clear(&result->page);
    return ok;
}

static bool run_wait(App *app, const Args *args, Result *result, Error *error)
{
    return (app->current.scripted ||
            fail(error, "wait holds up a script, and is of no use outside one")) &&
           lecture_wait(app, args->rest, error);
}

static bool run_ask(App *app, const Args *args, Result *result, Error *error)
{
    if (args->word && !string_equal(args->word, "now"))
        return fail(error, "usage: ask [now]");
    if (app->lecture.hold)
        return fail(error, "a script is waiting; `guess` turns questions on");
    return lecture_ask(app, args->word != NULL, error);
}

static bool run_chapter(App *app, const Args *args, Result *result, Error *error)
{
    lecture_begin_chapter(app, args->rest);
    if (!app_has_screen(app))
        page_addf(&result->page, STYLE_TITLE, "\n== %s ==", args->rest);
    return true;
}

static bool run_continue(App *app, const Args *args, Result *result, Error *error)
{
    return lecture_go_on(app, error);
}

static bool check_lesson(const App *app, Error *error)
{
    return app->lecture.lesson || fail(error, "that is for lessons, under `prism teach`");
}

static bool run_jump(App *app, const Args *args, Result *result, Error *error)
{
    Lecture *lecture = &app->lecture;
    int64_t chapter = (int64_t)lecture->chapter;
    if (!check_lesson(app, error))
        return false;
    int64_t last = (int64_t)lecture->lesson->chapters;
    if (string_equal(args->word, "next") && chapter == last)
        app->quitting = lecture->finished = true;
    else if (string_equal(args->word, "next") || string_equal(args->word, "previous"))
        lecture_jump(
            app, (size_t)(*args->word == 'n' ? chapter + 1 : MAX_OF(chapter - 1, MIN_OF(last, 1))));
    else if (string_to_integer(args->word, &chapter) && chapter >= 1 && chapter <= last)
        lecture_jump(app, (size_t)chapter);
    else
        return fail(error, "jump takes next, previous, or a chapter from 1 to %d", (int)last);
    return true;
}

static bool run_puzzle(App *app, const Args *args, Result *result, Error *error)
{
    return check_lesson(app, error) && launch_afresh(app, args->rest, error);
}

static bool run_replay(App *app, const Args *args, Result *result, Error *error)
{
    int fd = check_lesson(app, error)
                 ? lesson_open_recording(app->lecture.lesson, args->rest, error)
                 : -1;
    bool ok = fd >= 0 && launch_recording(app, fd, args->rest, error);
    if (fd >= 0)
        close(fd);
    return ok;
}

const CommandRow teach_commands[] = {
    {"advance", "", "the Teach view's next frame: one choice, or one phase", run_advance,
     .quiet = true},
    {"rewind", "", "the frame before", run_rewind, .quiet = true},
    {"play", "[back]", "play the frames forwards or backwards, at `speed`; or stop", run_play,
     .quiet = true},
    {"guess", "[WHICH]", "guess a letter, a node or expand; alone, turn guessing first on or off",
     run_guess, .quiet = true},
    {"try", "C|more|less", "preview the choice that another c would make", run_try, .quiet = true},
    {"race", "TEXT",
     "two settings on this puzzle and seed, as in: c=0.1 vs c=3; memory=on vs memory=off", run_race,
     .quiet = true},
    {"say", "[TEXT]", "show words under the view; {rollouts}, {answer} and the like are filled in",
     run_say, .quiet = true},
    {"wait", "[COMMAND]", "hold a script until Enter, or until the student gives that command",
     run_wait, .quiet = true},
    {"ask", "[now]", "hold it while the student guesses the next selection, or this one", run_ask,
     .quiet = true},
    {"chapter", "TITLE", "begin a chapter", run_chapter, .quiet = true},
    {"continue", "", "do what the script waits for", run_continue, .quiet = true},
    {"jump", "WHERE", "in a lesson, go to the next or previous chapter, or one by number", run_jump,
     .quiet = true},
    {"puzzle", "[TEXT]", "in a lesson, start afresh on a puzzle", run_puzzle, .quiet = true},
    {"replay", "FILE", "in a lesson, go to the start of a recorded session", run_replay,
     .quiet = true},
    {NULL},
};
