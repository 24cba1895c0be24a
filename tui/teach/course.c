/* `prism teach`: the list of lessons, one lesson and those after it, or a check of one. */
#include "tui/app.h"
#include "tui/explorer.h"
#include "tui/launch.h"
#include "tui/line_mode.h"
#include "tui/output.h"
#include "tui/picker.h"
#include "tui/subcommands.h"
#include "tui/terminal.h"

typedef VEC(Lesson) Course;

/* Sets `*finished` if the student went past its end. */
static int give(const Invocation *invocation, const Lesson *lesson, bool *finished, Error *error)
{
    App app;
    if (!launch_lesson(&app, invocation, lesson, error)) {
        app_close(&app);
        return EXIT_ON_ERROR;
    }
    app.lecture.checking = invocation->check;
    lecture_jump(&app, invocation->check ? SIZE_MAX : 0);
    if (!invocation->check && launch_wants_screen(invocation) && terminal_open(&app.preferences)) {
        explorer_run(&app);
        terminal_close();
        app.fault = ERROR_NONE; /* the student may have made a command fail, and has seen it */
    } else {
        line_mode_run(&app);
    }
    *finished = app.lecture.finished;
    return app_close(&app);
}

static void describe(const Invocation *invocation, const Lesson *lesson, const char *lead)
{
    if (invocation->json) {
        cJSON *json = cJSON_CreateObject();
        json_add_string(json, "lesson", lesson->name);
        json_add_string(json, "title", lesson->title);
        json_add_integer(json, "chapters", (int64_t)lesson->chapters);
        output_json(json);
        cJSON_Delete(json);
        return;
    }
    output_line("%s%-10s %s (%zu chapter%s)", lead, lesson->name,
                lesson->title ? lesson->title : "", lesson->chapters, plural(lesson->chapters));
}

/* A lesson that is finished leads to the next. */
static int give_from(const Invocation *invocation, const Course *course, size_t *index,
                     Error *error)
{
    for (bool finished = true;; ++*index) {
        int status = give(invocation, &course->at[*index], &finished, error);
        if (status == EXIT_DONE && invocation->check)
            describe(invocation, &course->at[*index], "ok  ");
        if (status != EXIT_DONE || !finished || *index + 1 == course->count)
            return status;
    }
}

static int choose(const Invocation *invocation, const Course *course, Error *error)
{
    Menu menu = {.title = "Lessons on Monte Carlo tree search. They need no model."};
    Config config;
    int status = config_load(&config, error) ? EXIT_DONE : EXIT_ON_ERROR;
    Preferences preferences = preferences_merge(invocation->preferences, &config.preferences);
    size_t index = 0;
    VEC_EACH(lesson, course)
        VEC_PUSH(&menu.choices, (Choice){lesson->name, lesson->title, lesson->summary});
    menu_narrow(&menu);
    if (status == EXIT_DONE && picker_choose(&menu, &preferences, &index))
        status = give_from(invocation, course, &index, error);
    menu_free(&menu);
    config_free(&config);
    return status;
}

static int run_course(const Invocation *invocation, const Course *course, Error *error)
{
    int status = EXIT_DONE;
    if (!invocation->check && launch_wants_screen(invocation))
        return choose(invocation, course, error);
    for (size_t i = 0; status == EXIT_DONE && i < course->count; i++) {
        if (invocation->check)
            status = give_from(invocation, course, &i, error);
        else
            describe(invocation, &course->at[i], "");
    }
    return status;
}

int teach_run(Invocation *invocation, Error *error)
{
    Course course = {0};
    bool named = invocation->operands.count > 0, ok = true, following = !named;
    if (named) {
        VEC_PUSH(&course, (Lesson){0});
        ok = lesson_read(course.at, invocation->operands.at[0], error);
    }
    for (size_t i = 0; ok && lesson_built_in(i); i++) {
        if (following) {
            VEC_PUSH(&course, (Lesson){0});
            ok = lesson_read(&course.at[course.count - 1], lesson_built_in(i), error);
        }
        following |= named && string_equal(course.at->name, lesson_built_in(i));
    }

    int status = !ok     ? EXIT_ON_ERROR
                 : named ? give_from(invocation, &course, &(size_t){0}, error)
                         : run_course(invocation, &course, error);
    VEC_EACH(lesson, &course)
        lesson_free(lesson);
    VEC_FREE(&course);
    return status;
}
