/* Session files that are damaged: each is refused, or can be shown and continued. */
#include "tests/unit/unit.h"

#include "render/fields.h"
#include "render/report.h"
#include "render/screen.h"
#include "search/base/random.h"
#include "sessions/textfile.h"
#include "tests/unit/driver.h"
#include "tests/unit/mock_server.h"
#include "tests/unit/sample.h"

#include <poll.h>

#define HEADER "{\"format\":\"prism-session\",\"version\":1}\n"
#define START "{\"event\":\"start\",\"domain\":\"countdown\",\"problem\":\"1 2 = 3\"}\n"

static bool replay_text(const char *text, Replay *replay, Error *error)
{
    char *folder = scratch_folder_new(), *path = sample_file(folder, "s", text, strlen(text));
    bool ok = replay_file(path, replay, error);
    free(path);
    scratch_folder_free(folder);
    return ok;
}

TEST(a_bad_file_is_refused_with_its_place)
{
    static const struct {
        const char *file, *complaint;
    } cases[] = {
        {"", "empty"},
        {"{\"question\":\"?\"}\n", "not a session"},
        {"{\"format\":\"prism-session\",\"version\":99}\n", "version 99"},
        {HEADER, "no search"},
        {HEADER START START, ":3:"},
        {HEADER START "\n{\"event\"\n" START, ":4:"},
        {HEADER START "{\"event\":\"sel", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        State state = state_new();
        Arena arena = {0};
        Error error;
        Replay replay = {&state, &arena};
        assert_int_equal(replay_text(cases[i].file, &replay, &error), !cases[i].complaint);
        if (cases[i].complaint)
            assert_contains(error.message, cases[i].complaint);
        else
            assert_true(replay.torn && replay.length == sizeof(HEADER START) - 1);
        state_free(&state);
        arena_free(&arena);
    }
}

static char *record(void)
{
    static const Command commands[] = {
        {COMMAND_RUN, .count = 4},          {COMMAND_PRUNE, .node = 1},
        {COMMAND_INJECT, .text = "make 6"}, {COMMAND_FALLACY, .node = 2},
        {COMMAND_RUN, .count = 4},          {COMMAND_UNDO},
        {COMMAND_STEP, .count = 3},
    };
    Driver *driver = driver_begin("4 9 10 13 = 24", (Setting[]){{"parallel", "2"}, {NULL, NULL}});
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        driver_do(driver, commands[i]);
    Text lines = {0};
    driver_write_events(driver, &lines);
    driver_end(driver);
    return text_take(&lines);
}

static void add_mutant(Text *file, const char *line, Random *random)
{
    static const char *const swaps[][2] = {
        {"\"end\":\"dead\"", "\"end\":\"answer\",\"answer\":\"7\""},
        {"\"key\":", "\"end\":\"answer\",\"answer\":\"7\",\"key\":"},
        {"\"key\":", "\"end\":\"dead\",\"key\":"},
        {"\"evaluate\"", "\"descend\""},
        {"\"descend\"", "\"expand\",\"complete\":true"},
        {"\"backup\"", "\"reward\""},
        {"\"score\",", "\"error\",\"source\":\"s\",\"reason\":\"\\u001b[2J\","},
        {"\"scorer\"}", "\"twin\"}"},
        {"\"pattern\"", "\"likeness\""},
        {"\"effect\":\"bias\"", "\"effect\":\"prune\""},
        {"(left: ", "(left: 0 9223372036854775807 "},
        {"left", "gone"},
    };
    const char *const *swap = swaps[random_below(random, COUNT_OF(swaps))];
    const char *found = strstr(line, swap[0]);
    if (found) {
        text_addf(file, "%.*s%s%s\n", (int)(found - line), line, swap[1], found + strlen(swap[0]));
        return;
    }
    uint32_t copies = random_below(random, 3);
    for (uint32_t copy = 0; copy < copies; copy++) {
        for (const char *at = line; *at; at++) {
            bool changes = copies == 1 && is_digit(*at) && !random_below(random, 3);
            text_add_char(file, (char)(changes ? '0' + (int)random_below(random, 10) : *at));
        }
        text_add_char(file, '\n');
    }
}

static char *mutate(const char *original, Random *random)
{
    Text file = {0};
    text_add(&file, HEADER);
    char *copy = alloc_string(original), *cursor = copy;
    for (const char *line; (line = textfile_next_line(&cursor));) {
        if (random_below(random, 25))
            text_addf(&file, "%s\n", line);
        else
            add_mutant(&file, line, random);
    }
    free(copy);
    return text_take(&file);
}

static void show(const State *state, View *view)
{
    Page page = {0};
    Text text = {0};
    cJSON *json = cJSON_CreateObject();
    for (NodeId id = 0; id < state->tree.nodes.count; id++) {
        report_node(&page, state, id, false, FULL);
        report_why(&page, state, id, FULL, 0);
        fields_why(json, state, id);
    }
    report_memory(&page, state);
    report_answers(&page, state, FULL);
    report_status(&page, state, false, NULL);
    report_solution(&page, state);
    report_tree(&text, state, NULL, false);
    fields_tree(json, state);
    view->cursor = (NodeId)state->tree.nodes.count - 1;
    Grid grid = screen_draw(state, view);
    grid_free(&grid);
    cJSON_Delete(json);
    text_free(&text);
    page_free(&page);
}

static bool stops(Engine *engine)
{
    bool stopped = false;
    while (!stopped && poll(&(struct pollfd){engine_fd(engine), POLLIN}, 1, 20000) == 1) {
        size_t count;
        Message *messages = engine_receive(engine, &count);
        for (size_t i = 0; i < count; i++) {
            stopped |= messages[i].type == MESSAGE_EVENT && messages[i].event.type == EVENT_STOP;
            free(messages[i].text);
        }
        free(messages);
    }
    return stopped;
}

static bool continues(State *state, Arena *arena)
{
    Error error;
    Engine *engine = engine_resume(&(EngineSetup){.arena = arena}, state, &error);
    if (!engine)
        return true;
    engine_send(engine, &(Command){COMMAND_UNDO});
    engine_send(engine, &(Command){COMMAND_RUN, .count = 60});
    bool stopped = stops(engine);
    engine_free(engine);
    return stopped;
}

/* A refused file leaves the state of its good lines, which is what a copy cut there would give. */
TEST(whatever_replays_can_be_shown_and_continued)
{
    char *original = record();
    for (uint64_t seed = 0; seed < 150; seed++) {
        char *file = mutate(original, &(Random){.seed = seed});
        State state = state_new();
        Arena arena = {0};
        History history = {0};
        View view = {.width = 120, .height = 34, .history = &history, .live = &state};
        Error error;
        if (!replay_text(file, &(Replay){&state, &arena, &history}, &error))
            assert_int_equal(error.kind, ERROR_INPUT);
        if (state.tree.nodes.count) {
            show(&state, &view);
            if (!continues(&state, &arena))
                fail_msg("mutant %d hangs", (int)seed);
        }
        view_free(&view);
        history_free(&history);
        state_free(&state);
        arena_free(&arena);
        free(file);
    }
    free(original);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_file_is_refused_with_its_place),
        cmocka_unit_test(whatever_replays_can_be_shown_and_continued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
