#include "tui/teach/lecture.h"

#include "render/teach/band.h"
#include "render/teach/scene.h"
#include "tui/app.h"
#include "tui/teach/player.h"

#include <string.h>

static bool is_unattended(const App *app)
{
    return app->current.hurried || !app_has_screen(app);
}

bool lecture_is_hurrying(const App *app)
{
    return app->current.hurried || app->watching.hurried ||
           (app->script.count && app->script.at->hurried);
}

static void set_cue(App *app, char *cue)
{
    free(app->view.band.cue);
    app->view.band.cue = cue;
}

static void release(App *app)
{
    Lecture *lecture = &app->lecture;
    if (lecture->hold == HOLD_GUESS)
        app->view.teaching.guessing = false;
    if (app->view.race.problem)
        app->view.teaching.lap = race_length(&app->view.race);
    free(lecture->awaited);
    lecture->awaited = NULL;
    lecture->hold = HOLD_NONE;
    lecture->spoken = lecture->settling = true;
    app->view.teaching.playing = 0;
    set_cue(app, NULL);
}

/* Words that the band has no room for are shown as a page, which the student closes first. */
static void hold(App *app, Hold how, char *cue)
{
    app->lecture.hold = how;
    app->lecture.since = app->state->last_move;
    app->view.teaching.begun = false;
    set_cue(app, cue);
    if (band_fits(&app->view))
        return;
    Page page = {0};
    page_add_page(&page, &app->view.band.text);
    view_open_page(&app->view, app->view.band.title ? app->view.band.title : "Lesson", &page);
}

void lecture_jump(App *app, size_t chapter)
{
    Lecture *lecture = &app->lecture;
    const Lesson *lesson = lecture->lesson;
    release(app);
    orders_free(&app->script);
    order_free(&app->watching);
    page_clear(&app->view.band.text);
    lecture->chapter = 0;
    lecture->touched = false;
    orders_add(&app->script,
               (Order){alloc_string("puzzle"), .scripted = true, .silent = true, .hurried = true});
    VEC_EACH(line, &lesson->lines) {
        bool hurried = line->chapter < chapter;
        orders_add(&app->script, (Order){alloc_string(line->text),
                                         string_format("%s:%d", lesson->name, line->number),
                                         .scripted = true, .silent = hurried, .hurried = hurried});
    }
}

void lecture_begin_chapter(App *app, const char *title)
{
    Lecture *lecture = &app->lecture;
    const Lesson *lesson = app->current.place ? lecture->lesson : NULL;
    if (lesson && lecture->touched) {
        lecture_jump(app, lecture->chapter + 1);
        return;
    }
    free(app->view.band.title);
    app->view.band.title =
        lesson ? string_format("%zu/%zu %s", ++lecture->chapter, lesson->chapters, title)
               : alloc_string(title);
    lecture->spoken = true;
    if (lesson && !is_unattended(app))
        app_tell(app, (Command){COMMAND_SPEED, .count = app->view.speed});
}

static char *cue_for(const App *app, const char *command)
{
    const char *key = keymap_key_here(&app->config.keymap, command, &app->view);
    return key ? string_format("Press %s", key) : string_format("Type :%s", command);
}

bool lecture_wait(App *app, const char *command, Error *error)
{
    Lecture *lecture = &app->lecture;
    Args args = {0};
    char *copy = string_copy(command);
    const CommandRow *row = command ? command_parse(app, copy, &args, error) : NULL;
    free(copy);
    if (command && !row)
        return false;

    if (is_unattended(app)) {
        release(app);
        if (command)
            app_script_next(app, command);
    } else if (!command) {
        hold(app, HOLD_ENTER, alloc_string("Enter goes on"));
    } else if (string_equal(command, "next") && app->view.teaching.open) {
        hold(app, HOLD_ROLLOUT, alloc_string("Press s or Space"));
    } else {
        const char *dot = args.node != NODE_NONE ? strstr(command, " .") : NULL;
        lecture->awaited =
            dot ? string_format("%.*s %u%s", (int)(dot - command), command, args.node, dot + 2)
                : alloc_string(command);
        hold(app, HOLD_COMMAND, cue_for(app, command));
    }
    return true;
}

bool lecture_ask(App *app, bool now, Error *error)
{
    Teaching *teaching = &app->view.teaching;
    bool selecting = app->state->last_move.type == EVENT_SELECT;
    player_open(app);
    if (!now) {
        teaching->guessing = !is_unattended(app);
        app_script_next(app, "ask now");
        app_script_next(app, "advance");
        if (app->state->open.count)
            app_script_next(app, "next");
        return true;
    }

    teaching->guessing = selecting && !is_unattended(app);
    if (!selecting)
        return fail(error, "no selection is left to ask about");
    if (teaching->guessing) {
        hold(app, HOLD_GUESS, alloc_string("Guess a letter"));
    } else {
        teaching->rollout = app->state->last_move.rollout;
        teaching->level = TREE_MAX_DEPTH;
        release(app);
    }
    return true;
}

bool lecture_go_on(App *app, Error *error)
{
    Lecture *lecture = &app->lecture;
    Scene scene = scene_glance(app->state, &app->view);
    bool guessed = !scene.asking && scene.level + 1 >= scene.levels;
    if (!lecture->hold)
        return lecture->lesson || fail(error, "no script is waiting");

    if (lecture->hold == HOLD_END)
        app->quitting = lecture->finished = true;
    else if (lecture->hold == HOLD_COMMAND)
        app_type(app, lecture->awaited);
    else if (lecture->hold == HOLD_GUESS ? !guessed
                                         : lecture->hold == HOLD_ROLLOUT && !player_is_at_end(app))
        return player_advance(app, error);
    else
        release(app);
    return true;
}

static bool is_awaited(App *app, const CommandRow *row, const Args *args)
{
    Args wanted;
    Error unfit;
    char *copy = alloc_string(app->lecture.awaited);
    const CommandRow *wanted_row = command_parse(app, copy, &wanted, &unfit);
    bool same = wanted_row == row && args->node == wanted.node && args->number == wanted.number &&
                string_equal(args->word, wanted.word) && string_equal(args->rest, wanted.rest);
    free(copy);
    return same;
}

void lecture_hear(App *app, const CommandRow *row, const Args *args)
{
    app->lecture.touched |= !string_equal(row->name, "continue");
    if (app->lecture.hold == HOLD_COMMAND && is_awaited(app, row, args))
        release(app);
}

/* Whether the script does more than talk before it next waits, so that the student would miss the
 * frame that is shown. */
static bool would_move_on(const OrderList *script)
{
    VEC_EACH(order, script)
        if (!string_starts(order->line, "say") && !string_starts(order->line, "cursor"))
            return !string_starts(order->line, "wait");
    return false;
}

bool lecture_allows(App *app)
{
    Lecture *lecture = &app->lecture;
    const Event *move = &app->state->last_move;
    bool moved = move->rollout != lecture->since.rollout || move->type != lecture->since.type;
    bool ended = move->type == EVENT_BACKUP || move->type == EVENT_ABANDON;
    if (moved && ended && lecture->hold == HOLD_ROLLOUT && would_move_on(&app->script)) {
        app->view.teaching.playing = 0;
        hold(app, HOLD_ENTER, alloc_string("Enter goes on"));
    } else if (moved && (lecture->hold == HOLD_GUESS || (lecture->hold == HOLD_ROLLOUT && ended))) {
        release(app);
    }
    if (lecture->hold == HOLD_GUESS)
        set_cue(app,
                alloc_string(app->view.teaching.answered ? "Enter goes on" : "Guess a letter"));
    lecture->settling &= app->view.running && !lecture_is_hurrying(app);

    bool over = lecture->lesson && !app->script.count && !app->watching.line && !lecture->settling;
    if (over && !lecture->hold && app_has_screen(app))
        hold(app, HOLD_END, alloc_string("The end. Enter goes on; q quits"));
    return !lecture->hold && !lecture->settling;
}
