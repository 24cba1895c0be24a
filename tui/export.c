#include "tui/export.h"

#include "render/dot.h"
#include "render/fields.h"
#include "render/html.h"
#include "render/report.h"
#include "tui/launch.h"
#include "tui/output.h"
#include "tui/subcommands.h"

static void write_json(Text *text, const Exported *what)
{
    const State *state = what->state;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "problem", state_problem(state));
    json_add_string(json, "session", what->session);
    json_add_string(json, "gold", state->gold);
    fields_tree(json, state);
    fields_answers(json, state);
    json_print(text, json);
    text_add_char(text, '\n');
    cJSON_Delete(json);
}

static void write_text(Text *text, const Exported *what)
{
    const State *state = what->state;
    Page page = {0};
    report_solution(&page, state);
    page_end_line(&page);
    page_write(&page, what->ascii, text);
    report_tree(text, state, NULL, what->ascii);

    page_clear(&page);
    page_add(&page, STYLE_TITLE, "\nAnswers\n");
    report_answers(&page, state, FULL);
    page_end_line(&page);
    if (state->annex.round) {
        report_debates(&page, state, FULL);
        page_end_line(&page);
    }
    report_memory(&page, state);
    page_write(&page, what->ascii, text);
    page_free(&page);
}

static void write_dot(Text *text, const Exported *what)
{
    dot_write(text, what->state);
}

static void write_html(Text *text, const Exported *what)
{
    html_write(text, what->state, what->history);
}

const Exporter exporter_table[] = {
    {"json", write_json},
    {"text", write_text},
    {"dot", write_dot},
    {"html", write_html, .single = true},
};

const Exporter *exporter_find(const char *name, Error *error)
{
    for (size_t i = 0; i < EXPORTER_COUNT; i++)
        if (string_equal(exporter_table[i].name, name))
            return &exporter_table[i];
    fail(error, "no format `%s`; there are json, text, dot and html", name);
    return NULL;
}

static bool export_file(const Exporter *exporter, const char *path, bool ascii, Error *error)
{
    State state = state_new();
    History history = {0};
    Arena arena = {0};
    Replay replay = {.state = &state, .arena = &arena, .history = &history};
    bool ok = replay_file(path, &replay, error);
    if (ok) {
        Text text = {0};
        if (replay.torn)
            output_notice("%s ended in the middle of a line, which was dropped", path);
        exporter->write(&text, &(Exported){&state, &history, path, ascii});
        fputs(text_string(&text), stdout);
        text_free(&text);
    }
    history_free(&history);
    state_free(&state);
    arena_free(&arena);
    return ok;
}

int export_run(Invocation *invocation, Error *error)
{
    const Exporter *exporter = exporter_find(invocation->operands.at[0], error);
    bool ok = exporter != NULL, ascii = launch_wants_ascii(&invocation->preferences);
    if (ok && exporter->single && invocation->operands.count > 2)
        ok = fail(error, "%s holds one session; export each to a file of its own", exporter->name);
    for (size_t i = 1; ok && i < invocation->operands.count; i++)
        ok = export_file(exporter, invocation->operands.at[i], ascii, error);
    return ok ? EXIT_DONE : EXIT_ON_ERROR;
}
