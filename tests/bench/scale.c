/* What a large search costs within the process: `scale PUZZLE NODES FILE`. It records the search in
 * FILE, and prints its figures as JSON, for scale.py. Times are of this thread's processor. */
#include "render/screen.h"
#include "sessions/lines.h"
#include "tests/bench/sprint.h"

#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 160, HEIGHT = 48, FRAMES = 101, SMALL_TREE = 1000 };

static Error error;

/* The main thread's side of a search, which draws a frame each time that the tree reaches `due`. */
typedef struct {
    State state;
    History history;
    size_t due;
    double frames[FRAMES];
    size_t drawn;
} Onlooker;

static double now(void)
{
    return seconds_by(CLOCK_THREAD_CPUTIME_ID);
}

static double time_frame(const Onlooker *onlooker)
{
    View view = {WIDTH,
                 HEIGHT,
                 .running = true,
                 .history = &onlooker->history,
                 .live = &onlooker->state,
                 .shown = &onlooker->state};
    double began = now();
    Grid grid = screen_draw(&onlooker->state, &view);
    grid_free(&grid);
    return now() - began;
}

static void look_on(void *context, const Event *event)
{
    Onlooker *onlooker = context;
    history_record(&onlooker->history, &onlooker->state, event);
    if (onlooker->state.tree.nodes.count == onlooker->due && onlooker->drawn < FRAMES) {
        onlooker->frames[onlooker->drawn++] = time_frame(onlooker);
        onlooker->due += SMALL_TREE;
    }
}

static void watch(Onlooker *onlooker, Course course, size_t first_frame)
{
    Sprint sprint;
    onlooker->state = state_new();
    onlooker->history = (History){0};
    onlooker->due = first_frame;
    sprint_begin(&sprint, course);
    while (!sprint.stopped)
        sprint_receive(&sprint, look_on, onlooker);
    sprint_end(&sprint);
    state_free(&onlooker->state);
    history_free(&onlooker->history);
}

static int compare_times(const void *left, const void *right)
{
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static double median_frame(Onlooker *onlooker)
{
    qsort(onlooker->frames, onlooker->drawn, sizeof *onlooker->frames, compare_times);
    return onlooker->frames[onlooker->drawn / 2];
}

/* One frame from each of many searches, as it passes 1,000 nodes. */
static double time_small_frames(const char *puzzle)
{
    Onlooker onlooker = {0};
    for (int i = 1; i <= FRAMES; i++) {
        char *seed = string_format("%d", i);
        watch(&onlooker, (Course){puzzle, "prism", "1900", seed}, SMALL_TREE);
        free(seed);
    }
    return median_frame(&onlooker);
}

/* Many from one search, as it passes `nodes` and goes on. */
static double time_large_frames(const char *puzzle, size_t nodes)
{
    Onlooker onlooker = {0};
    char *limit = string_format("%zu", nodes + (size_t)FRAMES * SMALL_TREE);
    watch(&onlooker, (Course){puzzle, "prism", limit, "1"}, nodes);
    free(limit);
    return median_frame(&onlooker);
}

static void record(Course course)
{
    Sprint sprint;
    sprint_begin(&sprint, course);
    while (!sprint.stopped)
        sprint_receive(&sprint, NULL, NULL);
    sprint_end(&sprint);
}

static double time_parsing(const char *path)
{
    Lines lines = {.fd = replay_open(path, &error)};
    require(lines.fd >= 0, &error);
    Text all = {0};
    while (lines_next(&lines, &error) == LINE_READ)
        text_add_bytes(&all, text_string(&lines.line), lines.line.length + 1);
    close(lines.fd);
    lines_free(&lines);

    double began = now();
    for (const char *line = all.data; line < all.data + all.length; line += strlen(line) + 1)
        cJSON_Delete(cJSON_Parse(line));
    double seconds = now() - began;
    text_free(&all);
    return seconds;
}

/* Of the process, in bytes, less what has been freed. */
static double resident(void)
{
    char chunk[256] = {0};
    malloc_trim(0);
    FILE *file = fopen("/proc/self/statm", "r");
    require((file && fread(chunk, 1, sizeof chunk - 1, file)) ||
                fail_system(&error, "cannot read /proc/self/statm"),
            &error);
    fclose(file);
    return strtod(chunk + strcspn(chunk, " "), NULL) * (double)sysconf(_SC_PAGESIZE);
}

/* How much the process grows for another state, and then for a history. They share their text. */
static void weigh(const char *path, cJSON *figures)
{
    State first = state_new(), second = state_new(), third = state_new();
    Arena arena = {0};
    History history = {0}, copy = {0};
    require(replay_file(path, &(Replay){&first, &arena, &history}, &error), &error);
    double nodes = (double)first.tree.nodes.count;

    double before = resident();
    history_seek(&history, &second, 0, history.events.count);
    double state = resident() - before;
    for (size_t at = 0; at < history.events.count; at++) {
        Event event = tape_at(&history.events, at);
        history_record(&copy, &third, &event);
    }
    cJSON_AddNumberToObject(figures, "history_bytes", (resident() - before - 2 * state) / nodes);
    cJSON_AddNumberToObject(figures, "state_bytes", state / nodes);
    cJSON_AddNumberToObject(figures, "events", (double)history.events.count);
    cJSON_AddNumberToObject(figures, "rollouts", first.rollouts);
    cJSON_AddNumberToObject(figures, "answers", (double)first.tree.answers.count);

    state_free(&first);
    state_free(&second);
    state_free(&third);
    history_free(&history);
    history_free(&copy);
    arena_free(&arena);
}

int main(int count, char **words)
{
    int64_t nodes = 0;
    require((count == 4 && string_to_integer(words[2], &nodes) && nodes >= SMALL_TREE) ||
                fail(&error, "usage: scale PUZZLE NODES FILE"),
            &error);
    setlocale(LC_CTYPE, "C.UTF-8");
    cJSON *figures = cJSON_CreateObject();
    record((Course){words[1], "prism", words[2], "1", words[3]});
    weigh(words[3], figures);
    cJSON_AddNumberToObject(figures, "small_frame", time_small_frames(words[1]));
    cJSON_AddNumberToObject(figures, "large_frame", time_large_frames(words[1], (size_t)nodes));
    cJSON_AddNumberToObject(figures, "parsing", time_parsing(words[3]));
    bool written = json_write_line(STDOUT_FILENO, figures);
    cJSON_Delete(figures);
    return written ? 0 : ERROR_SYSTEM;
}
