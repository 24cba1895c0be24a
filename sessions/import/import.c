#include "sessions/import/import.h"

#include "search/base/words.h"
#include "sessions/import/formats.h"
#include "sessions/import/renames.h"
#include "sessions/problem.h"
#include "sessions/replay.h"
#include "sessions/textfile.h"

#include <string.h>

typedef struct {
    const char *name;
    ReadRow *read;
    const char *marks[4];           /* members that each of its rows has */
    bool (*fits)(const cJSON *row); /* what else must hold, or NULL */
    bool spread;                    /* whether all the rows together are one tree */
} Format;

static bool has_thoughts(const cJSON *row)
{
    return value_at(value_at(row, "steps")->child, "new_ys");
}

static bool has_states(const cJSON *row)
{
    return value_at(value_at(row, "nodes")->child, "state_repr");
}

static bool has_node_list(const cJSON *row)
{
    return value_at(value_at(row, "nodes")->child, "text");
}

/* The first that fits reads the row, so the loosest come last. */
static const Format formats[] = {
    {"PRM800K ratings", read_prm800k, {"question.problem", "label.steps"}},
    {"MR-GSM8K traces", read_mr_gsm8k, {"model_output_steps"}},
    {"BIG-Bench Mistake traces", read_bigbench_mistake, {"steps", "mistake_index"}},
    {"ProcessBench traces", read_processbench, {"problem", "steps", "label"}, has_step_label},
    {"AutoRace chains", read_autorace, {"reasoning_chain"}},
    {"GSM8K model solutions", read_gsm8k_models, {"175b_finetuning.solution"}},
    {"Qwen samples", read_qwen_samples, {"code", "pred"}},
    {"Tree of Thoughts searches", read_tree_of_thoughts, {"steps"}, has_thoughts},
    {"OpenR trees", read_openr, {"reasoning_steps.children"}},
    {"rStar-Math trees", read_rstar_math, {"rstar"}},
    {"an rStar run", read_rstar_paths, {"trace.0"}, .spread = true},
    {"an llm-reasoners TreeLog", read_treelog, {"logs"}},
    {"a TreeQuest tree", read_treequest, {"nodes"}, has_states},
    {"a prism tree", read_node_list, {"nodes"}, has_node_list},
    {"chat logs", read_chat, {0}, has_messages},
    {"traces", read_plain_trace, {0}, has_response},
    {"worked solutions", read_worked_solution, {"solution"}, has_worked_solution},
    {"worked solutions", read_worked_solution, {"reference_solution"}, has_worked_solution},
    {"worked solutions", read_worked_solution, {"answer"}, has_worked_solution},
    {"a search log", read_node_rows, {"id", "text"}, .spread = true},
};

static const Format named_format = {"traces", read_plain_trace};

static const char *const field_names[INTAKE_FIELDS + 1] = {
    "id", "problem", "steps", "response", "gold", "answer", "label",
};

static bool has_marks(const Format *format, const cJSON *row)
{
    for (const char *const *mark = format->marks; *mark; mark++)
        if (!value_at(row, *mark))
            return false;
    return cJSON_IsObject(row);
}

static const Format *detect(const Intake *intake)
{
    if (intake->names[INTAKE_STEPS] || intake->names[INTAKE_RESPONSE])
        return &named_format;
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (has_marks(format, intake->row) && (!format->fits || format->fits(intake->row)))
            return format;
    return NULL;
}

static void add_member_names(Text *text, const cJSON *row)
{
    int shown = 0;
    for (const cJSON *member = row->child; member && shown < 8; member = member->next) {
        text_add(text, shown++ ? ", `" : "`");
        words_add_line(text, member->string, 30);
        text_add_char(text, '`');
    }
    if (!shown)
        text_add(text, "no fields");
}

static bool explain_unknown(const Intake *intake, const Format *first, Error *error)
{
    const char *path = intake->path;
    if (string_equal(json_string(intake->row, "format"), SESSION_FORMAT))
        return fail(error, "this is a saved session; expected another tool's traces or trees");
    Problem problem = {0};
    Text found = {0};
    add_member_names(&found, intake->row);
    if (first)
        fail(error, "expected %s, as in the first row, but this row has %s", first->name,
             found.data);
    else if (problem_from_row(intake->row, &problem))
        fail(error,
             "expected `response` or `steps`, but this is a problem with no solution; search "
             "for one with `prism --file %s --item N`, or name the field with --fields "
             "response=NAME",
             path);
    else
        fail(error,
             "expected {\"problem\", \"response\" or \"steps\"} or another format that prism "
             "reads, but this row has %s; --fields problem=NAME,response=NAME names your own",
             found.data);
    problem_free(&problem);
    text_free(&found);
    return false;
}

/* A name that the first row lacks was mistyped. Later rows may do without all but the solution. */
static bool check_named_fields(const Intake *intake, Error *error)
{
    for (IntakeField field = 0; field < INTAKE_FIELDS; field++) {
        const char *name = intake->names[field];
        bool needed = !intake->position || field == INTAKE_STEPS || field == INTAKE_RESPONSE;
        if (name && needed && !value_at(intake->row, name))
            return fail(error, "expected the field `%s` that --fields names", name);
    }
    return true;
}

/* Returns the row's format, or NULL on failure. A row that has the marks of the file's format is
 * read as that, so that a damaged one is not passed off as something looser. */
static const Format *read_row(Intake *intake, const Format *first, Error *error)
{
    if (!cJSON_IsObject(intake->row)) {
        fail(error, "expected an object such as {\"problem\", \"response\"}");
        return NULL;
    }
    if (!check_named_fields(intake, error))
        return NULL;
    bool same = first && first->marks[0] && has_marks(first, intake->row);
    const Format *format = same ? first : detect(intake);
    if (!format || (first && format->spread)) {
        explain_unknown(intake, first, error);
        return NULL;
    }
    return format->read(intake, error) && intake_complete(intake, error) ? format : NULL;
}

static bool read_rows(Import *import, Error *error)
{
    Intake *intake = &import->intake;
    const Format *first = NULL;
    for (; intake->position < intake->rows.count && !(first && first->spread); intake->position++) {
        intake->row = intake->rows.at[intake->position].json;
        intake->line = intake->rows.at[intake->position].line;
        const Format *format = read_row(intake, first, error);
        if (!format)
            return false;
        first = first ? first : format;
        import->format = first->name;
    }
    return intake->drafts.count || fail(error, "expected a solution or a tree, but there is none");
}

/* Whether a text that is not JSON was meant to be: it opens with a brace, a list of lists or
 * strings, or a fence for JSON, or it has an object on each line but the first. */
static bool is_damaged_json(const char *path, const char *text)
{
    text = string_skip_space(text);
    const char *second = string_skip_space(strchrnul(text, '\n'));
    const char *third = string_skip_space(strchrnul(second, '\n'));
    bool list = *text == '[' && strchr("[{\"", *string_skip_space(text + 1));
    bool lines = string_starts(second, "{\"") && (!*third || string_starts(third, "{\""));
    return rows_look_like_json(path, text) || *text == '{' || list || lines ||
           string_starts(text, "```json");
}

static bool read_file(Import *import, const char *text, Error *error)
{
    Intake *intake = &import->intake;
    const char *place = string_equal(intake->path, "-") ? "standard input" : intake->path;
    if (!*string_skip_space(text))
        return fail(error, "%s is empty; expected traces, a tree or a solution in words", place);
    bool json = rows_parse(text, place, 1, &intake->rows, error);
    if (!json && is_damaged_json(intake->path, text))
        return false;
    import->format = "plain text";
    intake->line = 1;
    bool ok = json ? read_rows(import, error)
                   : read_prose(intake, text, error) && intake_complete(intake, error);
    return ok || fail(error, "%s:%ld: %s", place, intake->line, error->message);
}

Import *import_read(const char *path, const char *fields, Error *error)
{
    Import *import = NEW(Import);
    Intake *intake = &import->intake;
    intake->path = arena_string(&intake->strings, path);
    bool ok = renames_read(fields, field_names, intake->names, &intake->strings, error);
    if (ok && is_rstar_run(path)) {
        import->format = "an rStar run";
        ok = read_rstar_run(intake, error);
    } else if (ok) {
        Text text = {0};
        ok = textfile_read(path, DOCUMENT_LIMIT, &text, error) &&
             read_file(import, text_string(&text), error);
        text_free(&text);
    }
    if (ok)
        return import;
    import_free(import);
    return NULL;
}

void import_free(Import *import)
{
    if (import)
        intake_free(&import->intake);
    free(import);
}
