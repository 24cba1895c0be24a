/* Trees that are lists of nodes, each of which names its parent. */
#include "search/answers/answer.h"
#include "sessions/import/formats.h"
#include "sessions/import/steps.h"

#include <string.h>

bool finish_linked(Intake *intake, Draft *draft, Linker *linker, bool ok, Error *error)
{
    ok = ok && linker_check(linker, &intake->line, error) &&
         (linker->rooted || fail(error, "expected a root: a node with no parent"));
    linker_take(linker, &draft->grafts);
    if (!draft->item.problem)
        draft->item.problem = string_equal(linker->problem, EMPTY_STEP)
                                  ? NO_PROBLEM
                                  : arena_string(&intake->strings, linker->problem);
    linker_free(linker);
    return ok;
}

static char *text_or_empty(const cJSON *value)
{
    char *text = value_text(value);
    return text ? text : alloc_string(EMPTY_STEP);
}

/* rStar-Math puts its reasons for giving up where an answer would be, and -100 for no value. */
static Graft rstar_math_node(const cJSON *json)
{
    Graft node = {.text = text_or_empty(value_at(json, "text"))};
    const char *answer = json_string(json, "final_answer");
    if (!answer || !(string_starts(answer, "Fail to ") || string_starts(answer, "Too many ") ||
                     string_starts(answer, "No valid ")))
        node.answer = value_text(value_at(json, "final_answer"));
    node.has_visits = value_count(value_at(json, "visit_count"), &node.visits);
    node.has_value =
        value_number(value_at(json, "q_value"), &node.value) && (node.visits || !node.has_visits);
    node.has_score = value_number(value_at(json, "value"), &node.score) && node.score != -100;
    return node;
}

/* A node's key is its path, as in "0.2.1". Members with other keys are not nodes. */
bool read_rstar_math(Intake *intake, Error *error)
{
    const cJSON *nodes = value_at(intake->row, "rstar");
    if (!cJSON_IsObject(nodes))
        return fail(error, "expected `rstar` to be an object of nodes");
    Draft *draft = intake_begin_tree(intake);
    Linker linker = {0};
    bool ok = true;
    for (const cJSON *node = nodes->child; ok && node; node = node->next) {
        if (!is_digit(*node->string))
            continue;
        const char *dot = strrchr(node->string, '.');
        char *parent = dot ? alloc_substring(node->string, (size_t)(dot - node->string)) : NULL;
        ok = linker_add(&linker, node->string, parent, rstar_math_node(node), intake->line, error);
        free(parent);
    }
    return finish_linked(intake, draft, &linker, ok, error);
}

/* Python's repr() of a string is the string in quotes. This takes `text`. */
static char *unquote(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || !strchr("'\"", *text) || text[length - 1] != *text)
        return text;
    Text plain = {0};
    for (const char *at = text + 1; at < text + length - 1; at++) {
        bool escaped = *at == '\\' && strchr("\\'\"nt", at[1]);
        at += escaped;
        text_add_char(&plain, (char)(escaped && *at == 'n'   ? '\n'
                                     : escaped && *at == 't' ? '\t'
                                                             : *at));
    }
    free(text);
    text = steps_text((Slice){text_string(&plain), text_string(&plain) + plain.length});
    text_free(&plain);
    return text;
}

/* A state is written as JSON if it is a record, and otherwise by repr(). */
static char *state_text(const cJSON *state)
{
    char *text = text_or_empty(state);
    Error ignored;
    cJSON *record = *text == '{' ? json_parse(text, strlen(text), &ignored) : NULL;
    char *part = value_text(value_first(record, NAMES("text", "step", "thought", "response")));
    cJSON_Delete(record);
    if (!part)
        return unquote(text);
    free(text);
    return part;
}

/* The root has no state, and a score of -1. */
static Graft treequest_node(const cJSON *json, bool root)
{
    Graft node = {.text = state_text(root ? NULL : value_at(json, "state_repr"))};
    const cJSON *metrics = value_at(json, "algo_metrics");
    node.answer = answer_in(node.text, answer_declared);
    node.has_score = !root && value_number(value_at(json, "score"), &node.score);
    node.has_value = value_number(value_at(metrics, "mean.display_value"), &node.value);
    node.has_visits = value_count(value_at(metrics, "visits.display_value"), &node.visits);
    return node;
}

bool read_treequest(Intake *intake, Error *error)
{
    const cJSON *nodes = value_at(intake->row, "nodes");
    Draft *draft = intake_begin_tree(intake);
    Linker linker = {0};
    bool ok = true;
    for (const cJSON *json = nodes->child; ok && json; json = json->next) {
        char *name = value_text(value_at(json, "id"));
        char *parent = value_text(value_at(json, "parent_id"));
        ok = name ? linker_add(&linker, name, parent, treequest_node(json, !parent), intake->line,
                               error)
                  : fail(error, "expected each of `nodes` to have an `id`");
        free(name);
        free(parent);
    }
    return finish_linked(intake, draft, &linker, ok, error);
}

/* Beside the nodes, `answer` is the search's own. */
bool read_node_list(Intake *intake, Error *error)
{
    const cJSON *nodes = value_at(intake->row, "nodes");
    Draft *draft = intake_begin_tree(intake);
    draft->item.gold = intake_gold(intake, intake_field(intake, INTAKE_GOLD, NAMES("gold")));
    Linker linker = {0};
    bool ok = true;
    for (const cJSON *node = nodes->child; ok && node; node = node->next)
        ok = linker_add_row(&linker, node, intake->line, error);
    return finish_linked(intake, draft, &linker, ok, error);
}

/* The root may leave out its parent, but rows that all do are only a list of texts. */
static bool has_parents(const Rows *rows)
{
    VEC_EACH(row, rows)
        if (value_at(row->json, "parent") || value_at(row->json, "parent_id"))
            return true;
    return false;
}

bool read_node_rows(Intake *intake, Error *error)
{
    if (!has_parents(&intake->rows))
        return fail(error,
                    "expected {\"id\", \"parent\", \"text\"} or {\"problem\", \"response\"}");
    Draft *draft = intake_begin_tree(intake);
    draft->item.id = draft->row_id = "0";
    draft->item.gold = intake_gold(intake, intake_field(intake, INTAKE_GOLD, NAMES("gold")));
    Linker linker = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < intake->rows.count; i++) {
        intake->line = intake->rows.at[i].line;
        ok = linker_add_row(&linker, intake->rows.at[i].json, intake->line, error);
    }
    return finish_linked(intake, draft, &linker, ok, error);
}
