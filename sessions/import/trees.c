/* Trees whose shape shows who is whose parent: by the start of a text, or by nesting. */
#include "search/answers/answer.h"
#include "search/base/hash.h"
#include "sessions/import/formats.h"
#include "sessions/import/steps.h"

#include <string.h>

/* "Answer: (10 - 4) * 4 = 24" gives the expression, which is what a puzzle asks for. */
static char *thought_answer(const char *text)
{
    const char *answer = string_starts(text, "Answer:") ? text + strlen("Answer:") : NULL;
    return answer ? steps_text((Slice){answer, strchrnul(answer, '=')}) : NULL;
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
    Graft *node = draft_add_node(draft, parent, steps_text((Slice){own, own + strlen(own)}));
    node->answer = thought_answer(node->text);
    node->has_value = value_number(value, &node->value);
    map_put(known, key, (uint32_t)node->id);
}

bool read_tree_of_thoughts(Intake *intake, Error *error)
{
    const cJSON *levels = value_at(intake->row, "steps"), *level, *candidate;
    Draft *draft = intake_begin_tree(intake);
    Map known = {0};
    bool ok = true;
    cJSON_ArrayForEach(level, levels) {
        const cJSON *candidates = value_at(level, "new_ys"), *values = value_at(level, "values");
        const cJSON *value = values ? values->child : NULL;
        if (!draft->item.problem)
            draft->item.problem = intake_keep(intake, value_text(value_at(level, "x")));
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

bool read_openr(Intake *intake, Error *error)
{
    const cJSON *root = value_at(intake->row, "reasoning_steps");
    Draft *draft = intake_begin_tree(intake);
    draft->item.gold =
        intake_gold(intake, intake_field(intake, INTAKE_GOLD, NAMES("final_answer")));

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
