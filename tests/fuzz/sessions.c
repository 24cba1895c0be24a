/* What prism itself wrote, and a stranger may have changed: sessions, and evaluations' folders. */
#include "tests/fuzz/fuzz.h"

#include "render/dot.h"
#include "render/eval/eval.h"
#include "render/fields.h"
#include "render/html.h"
#include "render/report.h"
#include "render/screen.h"
#include "search/engine/catalog.h"
#include "search/engine/engine.h"
#include "search/train/dataset.h"
#include "sessions/codec.h"
#include "sessions/replay.h"
#include "sessions/run_folder.h"

#include <poll.h>
#include <string.h>

enum { SHOWN_NODES = 4, PATIENCE_MS = 60000 };

static void check_page(Page *page)
{
    Text text = {0};
    page_write(page, false, &text);
    HOLDS(is_harmless(text_string(&text)));
    text_free(&text);
    page_free(page);
}

static void report(const State *state, Random *random)
{
    Page page = {0};
    cJSON *json = cJSON_CreateObject();
    for (int i = 0; i < SHOWN_NODES; i++) {
        NodeId id = random_below(random, (uint32_t)state->tree.nodes.count);
        report_node(&page, state, id, false, FULL);
        report_trajectory(&page, state, id, false, false);
        report_why(&page, state, id, FULL, 0);
        fields_why(json, state, id);
        fields_notes(json, state, id);
    }
    report_memory(&page, state);
    report_answers(&page, state, FULL);
    report_debates(&page, state, FULL);
    report_status(&page, state, false, NULL);
    report_solution(&page, state);
    fields_status(json, state, false, NULL);
    fields_tree(json, state);
    fields_answers(json, state);
    check_page(&page);
    HOLDS(prints_as_json(json));
}

static void draw(const State *state, const History *history, Random *random)
{
    View view = {.history = history, .live = state, .shown = state};
    Text text = {0};
    for (int mode = 0; mode < 3; mode++) {
        view.width = 1 + (int)random_below(random, 160);
        view.height = 1 + (int)random_below(random, 50);
        view.cursor = random_below(random, (uint32_t)state->tree.nodes.count);
        view.tab = random_below(random, TAB_COUNT);
        view.list_events = mode == 1;
        view.teaching.open = mode == 2;
        Grid grid = screen_draw(state, &view);
        grid_write(&grid, &text);
        grid_free(&grid);
    }
    HOLDS(is_harmless(text_string(&text)));
    text_free(&text);
    view_free(&view);
}

static size_t count_script_ends(const Text *html)
{
    size_t count = 0;
    for (const char *at = html->data; (at = strstr(at, "</")); at++)
        count += !strncasecmp(at, "</script", strlen("</script"));
    return count;
}

static void export(const State *state, const History *history)
{
    static size_t usual_ends; /* in the page of the first seed */
    Text text = {0};
    html_write(&text, state, history);
    usual_ends = usual_ends ? usual_ends : count_script_ends(&text);
    HOLDS(count_script_ends(&text) == usual_ends);
    text_clear(&text);
    report_tree(&text, state, NULL, false);
    dot_write(&text, state);
    const Domain *domain = domain_find(state->domain, &(Error){0});
    for (Form form = 0; domain && form < FORM_COUNT; form += 2) {
        Dataset dataset = {form_aim(form)};
        dataset_add(&dataset, state, domain, "session");
        dataset_write(&dataset, form, SPLIT_BOTH, &text);
        dataset_free(&dataset);
    }
    HOLDS(is_harmless(text.data));
    text_free(&text);
}

static void await_acks(Engine *engine, int acks)
{
    for (bool running = false; acks || running;) {
        HOLDS(poll(&(struct pollfd){engine_fd(engine), POLLIN}, 1, PATIENCE_MS) != 0);
        size_t count;
        Message *messages = engine_receive(engine, &count);
        for (Message *message = messages; count--; message++) {
            acks -= message->type == MESSAGE_ACK;
            running |= message->type == MESSAGE_STATUS;
            running &= message->type != MESSAGE_EVENT || message->event.type != EVENT_STOP;
            free(message->text);
        }
        free(messages);
    }
}

/* With no model, so only a built-in domain gets far. */
static void search_on(State *state, Arena *arena)
{
    static const Command commands[] = {{COMMAND_UNDO}, {COMMAND_REDO}, {COMMAND_STEP, .count = 8}};
    Error error = {0};
    Engine *engine = engine_resume(&(EngineSetup){.arena = arena}, state, &error);
    if (!accepted(engine, &error))
        return;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        engine_send(engine, &commands[i]);
    await_acks(engine, COUNT_OF(commands));
    engine_free(engine);
}

/* A refused file leaves the state of its good lines, which is what a copy cut there would give. */
void fuzz_session(const Text *input)
{
    Random random = random_for(input);
    State state = state_new();
    Arena arena = {0};
    History history = {0};
    Error error = {0};
    Replay replay = {.state = &state, .arena = &arena, .history = &history};
    accepted(replay_file(scratch_file("session.jsonl", input), &replay, &error), &error);
    if (state.tree.nodes.count) {
        report(&state, &random);
        draw(&state, &history, &random);
        export(&state, &history);
        search_on(&state, &arena);
    }
    history_free(&history);
    state_free(&state);
    arena_free(&arena);
}

static bool rewrite(const char *line, Text *written)
{
    Error error = {0};
    Event event;
    cJSON *json = json_parse(line, strlen(line), &error);
    bool ok = accepted(json && codec_read(json, &event, &error), &error);
    if (ok)
        codec_write(written, &event);
    cJSON_Delete(json);
    return ok;
}

/* Whatever is read as an event is written as a line that reads as the same. */
void fuzz_event(const Text *input)
{
    char *copy = alloc_string(input->data), *rest = copy;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        Text once = {0}, twice = {0};
        if (rewrite(line, &once))
            HOLDS(rewrite(once.data, &twice) && texts_equal(&once, &twice) && is_utf8(once.data));
        text_free(&once);
        text_free(&twice);
    }
    free(copy);
}

static void report_evaluation(const Plan *plan, const Outcomes *outcomes)
{
    Scoreboard board = scoreboard_make(plan, outcomes);
    Page page = {0};
    Text html = {0};
    eval_page(&page, &board);
    check_page(&page);
    eval_html(&html, &board);
    HOLDS(!count_script_ends(&html) && prints_as_json(eval_summary_json(&board)));
    text_free(&html);
    scoreboard_free(&board);
}

/* The plan on one line, and then the results. */
void fuzz_evaluation(const Text *input)
{
    char *results, *line = first_line(input, &results);
    scratch_file("run/run.json", &(Text){line, strlen(line)});
    scratch_file("run/results.jsonl", &(Text){results, strlen(results)});
    Plan plan = {0}, again = {0};
    Outcomes outcomes = {0};
    Error error = {0};
    if (accepted(run_folder_read(scratch_path("run"), &plan, &outcomes, &error), &error)) {
        report_evaluation(&plan, &outcomes);
        Text stored = {0};
        cJSON *json = plan_to_json(&plan);
        json_print(&stored, json);
        cJSON_Delete(json);
        json = json_parse(stored.data, stored.length, &error);
        HOLDS(plan_from_json(&again, json, &error) && plan_absorb(&plan, &again, &error));
        cJSON_Delete(json);
        text_free(&stored);
    }
    outcomes_free(&outcomes);
    plan_free(&again);
    plan_free(&plan);
    free(line);
}
