/* Other searches' trees, each with the nodes and the figures that its own search gave it. */
#include "search/answers/answer.h"
#include "search/base/hash.h"
#include "sessions/import/formats.h"
#include "sessions/import/linker.h"
#include "sessions/import/steps.h"

#include <string.h>

static char *trimmed_copy(const char *start, size_t length)
{
    Text text = {0};
    text_add_bytes(&text, start, length);
    text_trim(&text);
    if (!text.length)
        text_add(&text, EMPTY_STEP);
    return text_take(&text);
}

/* "Answer: (10 - 4) * 4 = 24" gives the expression, which is what a puzzle asks for. */
static char *thought_answer(const char *text)
{
    const char *answer = string_starts(text, "Answer:") ? text + strlen("Answer:") : NULL;
    return answer ? trimmed_copy(answer, strcspn(answer, "=")) : NULL;
}

/* A candidate is its whole path, so its parent is the longest of its prefixes that is known. One
 * that is proposed twice keeps its first value: the search gives repeats 0. */
static void add_thought(Draft *draft, Map *known, const char *path, const cJSON *value)
{
    uint64_t key = 0, parent = GRAFT_ROOT;
    const char *own = path;
    for (const char *at = path; *at; at++) {
        key = hash_mix(key, (unsigned char)*at);
        if (map_get(known, key) && (*at == '\n' || !at[1] || at[1] == '\n')) {
            parent = map_get(known, key);
            own = at + 1;
        }
    }
    if (!*string_skip_space(own))
        return;
    Graft *node = draft_add_node(draft, parent, trimmed_copy(own, strlen(own)));
    node->answer = thought_answer(node->text);
    node->has_value = value_number(value, &node->value);
    map_put(known, key, (uint32_t)node->id);
}

bool read_tree_of_thoughts(Reader *reader, Error *error)
{
    const cJSON *levels = value_at(reader->row, "steps"), *level, *candidate;
    Draft *draft = reader_begin_tree(reader);
    Map known = {0};
    bool ok = true;
    cJSON_ArrayForEach(level, levels) {
        const cJSON *candidates = value_at(level, "new_ys"), *values = value_at(level, "values");
        const cJSON *value = values ? values->child : NULL;
        if (!draft->item.problem)
            draft->item.problem = reader_keep(reader, value_text(value_at(level, "x")));
        ok &= cJSON_IsArray(candidates);
        cJSON_ArrayForEach(candidate, candidates) {
            ok &= cJSON_IsString(candidate);
            if (ok)
                add_thought(draft, &known, candidate->valuestring, value);
            value = value ? value->next : NULL;
        }
    }
    map_free(&known);
    return ok || fail(error, "expected each of `steps` to have `new_ys`, a list of texts");
}

bool read_openr(Reader *reader, Error *error)
{
    const cJSON *root = value_at(reader->row, "reasoning_steps");
    Draft *draft = reader_begin_tree(reader);
    draft->item.gold = reader_gold(reader, reader_field(reader, FIELD_GOLD, NAMES("final_answer")));

    VEC(const cJSON *) nodes = {0}; /* by graft id */
    VEC_PUSH(&nodes, root);
    bool ok = true;
    for (size_t parent = 0; ok && parent < nodes.count; parent++) {
        const cJSON *children = value_at(nodes.at[parent], "children"), *child;
        cJSON_ArrayForEach(child, children) {
            ok &= cJSON_IsString(value_at(child, "text"));
            Graft *node = draft_add_node(draft, parent, value_text(value_at(child, "text")));
            node->answer = answer_in(node->text, answer_declared);
            node->has_value = value_number(value_at(child, "mc_value"), &node->value);
            VEC_PUSH(&nodes, child);
        }
    }
    VEC_FREE(&nodes);

    Graft figures = {.id = GRAFT_ROOT};
    figures.has_value = value_number(value_at(root, "mc_value"), &figures.value);
    if (figures.has_value)
        VEC_PUSH(&draft->grafts, figures);
    return ok || fail(error, "expected each node of `reasoning_steps` to have `text`");
}

bool finish_linked(Reader *reader, Draft *draft, Linker *linker, bool ok, Error *error)
{
    ok = ok && linker_check(linker, &reader->line, error) &&
         (linker->rooted || fail(error, "expected a root: a node with no parent"));
    linker_take(linker, &draft->grafts);
    if (!draft->item.problem)
        draft->item.problem = string_equal(linker->problem, EMPTY_STEP)
                                  ? NO_PROBLEM
                                  : arena_string(&reader->strings, linker->problem);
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
    node.has_visits =
        value_integer(value_at(json, "visit_count"), &node.visits) && node.visits >= 0;
    node.has_value =
        value_number(value_at(json, "q_value"), &node.value) && (node.visits || !node.has_visits);
    node.has_score = value_number(value_at(json, "value"), &node.score) && node.score != -100;
    return node;
}

/* A node's key is its path, as in "0.2.1". Members with other keys are not nodes. */
bool read_rstar_math(Reader *reader, Error *error)
{
    const cJSON *nodes = value_at(reader->row, "rstar");
    if (!cJSON_IsObject(nodes))
        return fail(error, "expected `rstar` to be an object of nodes");
    Draft *draft = reader_begin_tree(reader);
    Linker linker = {0};
    bool ok = true;
    for (const cJSON *node = nodes->child; ok && node; node = node->next) {
        if (!is_digit(*node->string))
            continue;
        const char *dot = strrchr(node->string, '.');
        char *parent = dot ? alloc_substring(node->string, (size_t)(dot - node->string)) : NULL;
        ok = linker_add(&linker, node->string, parent, rstar_math_node(node), reader->line, error);
        free(parent);
    }
    return finish_linked(reader, draft, &linker, ok, error);
}

/* A state is shown by Python's repr(), which for a string is the string in quotes. */
static char *state_text(const cJSON *state)
{
    char *text = text_or_empty(state);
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
    text = trimmed_copy(text_string(&plain), plain.length);
    text_free(&plain);
    return text;
}

bool read_treequest(Reader *reader, Error *error)
{
    const cJSON *nodes = value_at(reader->row, "nodes");
    Draft *draft = reader_begin_tree(reader);
    Linker linker = {0};
    bool ok = true;
    for (const cJSON *json = nodes->child; ok && json; json = json->next) {
        char *name = value_text(value_at(json, "id"));
        char *parent = value_text(value_at(json, "parent_id"));
        if (name) {
            Graft node = {.text = state_text(parent ? value_at(json, "state_repr") : NULL)};
            node.answer = answer_in(node.text, answer_declared);
            node.has_score = parent && value_number(value_at(json, "score"), &node.score);
            ok = linker_add(&linker, name, parent, node, reader->line, error);
        } else {
            ok = fail(error, "expected each of `nodes` to have an `id`");
        }
        free(name);
        free(parent);
    }
    return finish_linked(reader, draft, &linker, ok, error);
}

/* Beside the nodes, `answer` is the search's own. */
bool read_node_list(Reader *reader, Error *error)
{
    const cJSON *nodes = value_at(reader->row, "nodes");
    Draft *draft = reader_begin_tree(reader);
    draft->item.gold = reader_gold(reader, reader_field(reader, FIELD_GOLD, NAMES("gold")));
    Linker linker = {0};
    bool ok = true;
    for (const cJSON *node = nodes->child; ok && node; node = node->next)
        ok = linker_add_row(&linker, node, reader->line, error);
    return finish_linked(reader, draft, &linker, ok, error);
}

bool read_node_rows(Reader *reader, Error *error)
{
    Draft *draft = reader_begin_tree(reader);
    draft->item.id = draft->row_id = "0";
    draft->item.gold = reader_gold(reader, reader_field(reader, FIELD_GOLD, NAMES("gold")));
    Linker linker = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->rows.count; i++) {
        reader->line = reader->rows.at[i].line;
        ok = linker_add_row(&linker, reader->rows.at[i].json, reader->line, error);
    }
    return finish_linked(reader, draft, &linker, ok, error);
}
