#include "tui/teach/lesson.h"

#include "search/base/embed.h"
#include "search/base/guess.h"
#include "search/base/path.h"
#include "sessions/replay.h"
#include "sessions/textfile.h"
#include "tui/command.h"
#include "tui/output.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

EMBED(lesson_phases, "examples/lessons/phases.txt");
EMBED(lesson_explore, "examples/lessons/explore.txt");
EMBED(lesson_scores, "examples/lessons/scores.txt");
EMBED(lesson_memory, "examples/lessons/memory.txt");
EMBED(lesson_mistakes, "examples/lessons/mistakes.txt");
EMBED(lesson_model, "examples/lessons/model.txt");
EMBED(lesson_rstar, "examples/lessons/rstar.txt");
EMBED(lesson_reflective, "examples/lessons/reflective.txt");
EMBED(recording_pencils, "examples/pencils.jsonl");
EMBED(recording_hens, "examples/hens.jsonl");
EMBED(recording_shirts, "examples/shirts.jsonl");

typedef struct {
    const char *name, *text;
} Embedded;

static const Embedded course[] = {
    {"phases", lesson_phases}, {"explore", lesson_explore},       {"scores", lesson_scores},
    {"memory", lesson_memory}, {"mistakes", lesson_mistakes},     {"model", lesson_model},
    {"rstar", lesson_rstar},   {"reflective", lesson_reflective},
};

static const Embedded recordings[] = {
    {"pencils", recording_pencils}, {"hens", recording_hens}, {"shirts", recording_shirts}};

/* A new command is barred from lessons until it is added here. */
/* clang-format off */
static const char *const allowed[] = {
    "run", "pause", "step", "next", "speed", "prune", "restore", "only", "visit", "expand", "add",
    "edit", "score", "set", "undo", "redo", "inject", "fallacy", "forbid", "preview", "confirm",
    "mute", "forget", "flip", "merge", "memory", "entries", "entry", "status", "tree", "show",
    "why", "prompt", "answers", "debate", "prior", "diff", "find", "suspect", "filter", "break",
    "breaks", "unbreak", "back", "forward", "goto", "live", "cursor", "view", "follow", "pane",
    "raw", "close", "help", "say", "wait", "ask", "chapter", "race", "advance", "rewind", "play",
    "guess", "try", "puzzle", "replay", NULL,
};
/* clang-format on */

const char *lesson_built_in(size_t index)
{
    return index < COUNT_OF(course) ? course[index].name : NULL;
}

static const CommandRow *take_command(char **line, Error *error)
{
    *line += strspn(*line, ": \t");
    return command_find(line_take_word(line), error);
}

/* What a lesson waits for may be done in the student's stead, so the same rules hold for that. */
static bool check_words(char *line, Error *error)
{
    static const char *const holding[] = {"wait", "ask", "chapter", NULL};
    const CommandRow *row = take_command(&line, error);
    if (row && string_equal(row->name, "wait") && *string_skip_space(line) &&
        (row = take_command(&line, error)) && string_index(holding, row->name) >= 0)
        return fail(error, "a lesson cannot wait for `%s`", row->name);
    if (!row)
        return false;
    if (string_index(allowed, row->name) < 0)
        return fail(error, "a lesson may not use `%s`", row->name);

    const char *first = line_take_name(&line);
    if (string_index((const char *[]){"add", "edit", NULL}, row->name) >= 0 &&
        !*line_take_rest(&line))
        return fail(error, "in a lesson, `%s` needs its text", row->name);
    if (!string_equal(row->name, "set") || !*first)
        return true;
    if (string_equal(first, "parallel") || string_equal(first, "max-seconds"))
        return fail(error, "a lesson may not set %s, as it must play the same every time", first);
    return option_find(first, error) != NULL ||
           fail(error, "a lesson may set only a search's options, and `%s` is none", first);
}

static bool check_line(const char *line, Error *error)
{
    char *copy = alloc_string(line);
    bool ok = check_words(copy, error);
    free(copy);
    return ok;
}

static bool take_line(Lesson *lesson, char *line, int number, Error *error)
{
    line = line_take_rest(&line);
    char **heading = !lesson->title ? &lesson->title : !lesson->summary ? &lesson->summary : NULL;
    if (*line == '#' && heading && !lesson->lines.count)
        *heading = alloc_string(string_skip_space(line + 1));
    if (line_is_blank(line))
        return true;
    line += strspn(line, ": \t");
    lesson->chapters += string_starts(line, "chapter") && !is_letter(line[strlen("chapter")]);
    VEC_PUSH(&lesson->lines, (Line){alloc_string(line), number, lesson->chapters});
    return check_line(line, error) ||
           fail(error, "%s:%d: %s", lesson->name, number, error->message);
}

static bool find_text(Lesson *lesson, const char *name, Text *text, Error *error)
{
    Guess guess = {.typed = name};
    int64_t number = 0;
    string_to_integer(name, &number);
    for (size_t i = 0; i < COUNT_OF(course); i++) {
        guess_consider(&guess, course[i].name);
        if (string_equal(course[i].name, name) || number == (int64_t)i + 1) {
            lesson->name = alloc_string(course[i].name);
            text_add(text, course[i].text);
            return true;
        }
    }
    lesson->name = alloc_string(name);
    if (!strpbrk(name, "./") && access(name, F_OK) != 0)
        return guess.best ? fail(error, "no lesson `%s`; did you mean `%s`?", name, guess.best)
                          : fail(error, "no lesson `%s`; `prism teach --plain` lists them", name);
    return textfile_read(name, TEXT_LIMIT, text, error);
}

bool lesson_read(Lesson *lesson, const char *name, Error *error)
{
    Text text = {0};
    *lesson = (Lesson){0};
    bool ok = find_text(lesson, name, &text, error);
    char *cursor = ok ? text.data : NULL, *line;
    for (int number = 1; (line = textfile_next_line(&cursor)); number++) {
        Error mistake;
        if (take_line(lesson, line, number, &mistake))
            continue;
        if (!ok)
            output_notice("%s", error->message);
        *error = mistake;
        ok = false;
    }
    text_free(&text);
    return ok && (lesson->lines.count || fail(error, "%s holds no command", name));
}

void lesson_free(Lesson *lesson)
{
    VEC_EACH(line, &lesson->lines)
        free(line->text);
    VEC_FREE(&lesson->lines);
    free(lesson->name);
    free(lesson->title);
    free(lesson->summary);
}

int lesson_open_recording(const Lesson *lesson, const char *name, Error *error)
{
    for (const Embedded *each = recordings; each < recordings + COUNT_OF(recordings); each++) {
        if (!string_equal(each->name, name))
            continue;
        int fd = memfd_create(name, MFD_CLOEXEC);
        if (fd >= 0 && write_all(fd, each->text, strlen(each->text)))
            return fd;
        fail_system(error, "cannot make a temporary file: %s", strerror(errno));
        if (fd >= 0)
            close(fd);
        return -1;
    }

    const char *slash = *name == '/' ? NULL : strrchr(lesson->name, '/');
    char *path =
        string_format("%.*s%s", slash ? (int)(slash - lesson->name + 1) : 0, lesson->name, name);
    int fd = replay_open(path, error);
    free(path);
    return fd;
}
