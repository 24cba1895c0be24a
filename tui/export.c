#include "tui/export.h"

#include "render/dot.h"
#include "render/fields.h"
#include "render/html.h"
#include "render/report.h"
#include "sessions/replay.h"
#include "tui/config.h"
#include "tui/output.h"
#include "tui/subcommands.h"
#include "tui/train/gather.h"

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
    {"json", write_json},        {"text", write_text},
    {"dot", write_dot},          {"html", write_html, .single = true},
    {"sdpo", .form = FORM_SDPO}, {"classes", .form = FORM_CLASSES},
    {"sft", .form = FORM_SFT},   {"contrasts", .form = FORM_CONTRASTS},
};

const Exporter *exporter_find(const char *name, Error *error)
{
    for (size_t i = 0; i < EXPORTER_COUNT; i++)
        if (string_equal(exporter_table[i].name, name))
            return &exporter_table[i];
    fail(error,
         "no format `%s`; there are json, text, dot and html, and for training sdpo, classes, sft "
         "and contrasts",
         name);
    return NULL;
}

static bool write_examples(const Dataset *dataset, Form form, Split split, Text *text, Error *error)
{
    dataset_write(dataset, form, split, text);
    return dataset_count(dataset, form, SPLIT_BOTH) || dataset_explain_lack(dataset, form, error);
}

bool exporter_write(const Exporter *exporter, const Exported *what, Text *text, Error *error)
{
    if (exporter->write) {
        exporter->write(text, what);
        return true;
    }
    Dataset dataset = {form_aim(exporter->form)};
    const Domain *domain = domain_find(what->state->domain, error);
    if (domain)
        dataset_add(&dataset, what->state, domain, what->session);
    bool ok = domain && write_examples(&dataset, exporter->form, SPLIT_BOTH, text, error);
    dataset_free(&dataset);
    return ok;
}

static bool export_examples(const Invocation *invocation, Form form, Error *error)
{
    const char *side = invocation->train.split;
    int split = side ? string_index(split_names, side) : SPLIT_BOTH;
    if (split < 0)
        return fail(error, "--split is train or validation, not `%s`", side);
    Dataset dataset;
    Text text = {0};
    bool ok = gather_examples(invocation, form_aim(form), &dataset, error) &&
              write_examples(&dataset, form, (Split)split, &text, error);
    fputs(text_string(&text), stdout);
    text_free(&text);
    dataset_free(&dataset);
    return ok;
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
    if (exporter && !exporter->write)
        return export_examples(invocation, exporter->form, error) ? EXIT_DONE : EXIT_ON_ERROR;
    const TrainFlags *flags = &invocation->train;
    bool ok = exporter != NULL, ascii = config_wants_ascii(&invocation->preferences);
    if (ok && (flags->exclude || flags->pairing || flags->split || invocation->batch.gold ||
               invocation->fields))
        ok = fail(error, "those flags choose training examples, and %s is the whole search",
                  exporter->name);
    if (ok && exporter->single && invocation->operands.count > 2)
        ok = fail(error, "%s holds one session; export each to a file of its own", exporter->name);
    for (size_t i = 1; ok && i < invocation->operands.count; i++)
        ok = export_file(exporter, invocation->operands.at[i], ascii, error);
    return ok ? EXIT_DONE : EXIT_ON_ERROR;
}
