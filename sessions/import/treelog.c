/* llm-reasoners' TreeLog: a snapshot of the whole tree for each iteration, of which the last is
 * read. What a node's `data` holds is up to whoever wrote the search. */
#include "search/answers/answer.h"
#include "sessions/import/formats.h"
#include "sessions/import/steps.h"

static void add_value(Text *text, const cJSON *value)
{
    if (cJSON_IsString(value))
        text_add(text, value->valuestring);
    else
        json_print(text, value);
}

/* A state that is a list, which is written with "0", "1"... for names, is the steps so far. */
static const cJSON *latest_step(const cJSON *state)
{
    bool listed = cJSON_IsArray(state) || json_member(state, "0");
    return listed && state->child ? state->child->prev : state;
}

static void describe(Text *text, const cJSON *state)
{
    if (cJSON_IsString(state) || cJSON_IsNumber(state))
        add_value(text, state);
    for (const cJSON *part = state ? state->child : NULL; part; part = part->next) {
        if (part->string && state->child->next)
            text_addf(text, "%s: ", part->string);
        add_value(text, part);
        text_add_char(text, '\n');
    }
}

/* A node that the search proposed but never entered has no state, and at most an action. */
static Graft read_node(const cJSON *data, const cJSON *edge_data)
{
    const char *const *names = NAMES("text", "step", "action", "thought");
    const cJSON *named = value_first(data, names);
    if (!cJSON_IsString(named))
        named = value_first(edge_data, names);
    Text text = {0};
    describe(&text, cJSON_IsString(named) ? named : latest_step(data));
    text_trim(&text);
    if (!text.length)
        text_add(&text, edge_data ? "(The log has no text for this step.)" : EMPTY_STEP);

    Graft node = {.text = text_take(&text)};
    const cJSON *visits = value_first(data, NAMES("visits", "# visited"));
    node.answer = answer_in(node.text, answer_declared);
    node.has_visits = value_count(visits, &node.visits);
    node.has_value = value_number(value_at(edge_data, "Q"), &node.value);
    node.has_score = value_number(value_at(edge_data, "reward"), &node.score);
    return node;
}

typedef struct {
    VEC(const cJSON *) list;
    Map by_target; /* places in the list, from 1 */
} Edges;

static bool index_edges(const cJSON *snapshot, Edges *edges, Error *error)
{
    const cJSON *all = value_at(snapshot, "edges"), *edge;
    cJSON_ArrayForEach(edge, all) {
        int64_t source, target;
        if (!value_integer(value_at(edge, "source"), &source) ||
            !value_integer(value_at(edge, "target"), &target))
            return fail(error, "expected each of `edges` to have a `source` and a `target`");
        if (map_get(&edges->by_target, (uint64_t)target))
            return fail(error, "expected a tree, but two edges lead to node %lld",
                        (long long)target);
        VEC_PUSH(&edges->list, edge);
        map_put(&edges->by_target, (uint64_t)target, (uint32_t)edges->list.count);
    }
    return true;
}

static bool add_node(Intake *intake, Linker *linker, const cJSON *node, const Edges *edges,
                     Error *error)
{
    int64_t id;
    if (!value_integer(value_at(node, "id"), &id))
        return fail(error, "expected each of `nodes` to have an `id`");
    uint32_t place = map_get(&edges->by_target, (uint64_t)id);
    const cJSON *edge = place && edges->list.at ? edges->list.at[place - 1] : NULL;
    const cJSON *data = value_at(node, "data");
    const cJSON *problem = edge ? NULL : value_first(data, NAMES("problem", "question"));

    char *name = value_text(value_at(node, "id")), *parent = value_text(value_at(edge, "source"));
    bool ok = linker_add(linker, name, parent,
                         read_node(problem ? problem : data, value_at(edge, "data")), intake->line,
                         error);
    free(name);
    free(parent);
    return ok;
}

bool read_treelog(Intake *intake, Error *error)
{
    const cJSON *logs = value_at(intake->row, "logs");
    const cJSON *snapshot = logs->child ? logs->child->prev : NULL;
    const cJSON *nodes = value_at(snapshot, "nodes");
    if (!nodes)
        return fail(error, "expected `logs` to be a list of snapshots with `nodes` and `edges`");
    Draft *draft = intake_begin_tree(intake);
    Linker linker = {0};
    Edges edges = {0};
    bool ok = index_edges(snapshot, &edges, error);
    for (const cJSON *node = nodes->child; ok && node; node = node->next)
        ok = add_node(intake, &linker, node, &edges, error);
    VEC_FREE(&edges.list);
    map_free(&edges.by_target);
    return finish_linked(intake, draft, &linker, ok, error);
}
