#include "sessions/import/intake.h"

#include "search/answers/answer.h"
#include "search/base/hash.h"
#include "search/core/tree.h"
#include "sessions/problem.h"

#include <string.h>

const cJSON *intake_field(const Intake *intake, IntakeField field, const char *const *usual)
{
    return value_first(intake->row, intake->names[field] ? NAMES(intake->names[field]) : usual);
}

const char *intake_keep(Intake *intake, char *string)
{
    const char *kept = arena_string(&intake->strings, string);
    free(string);
    return kept;
}

const char *intake_gold(Intake *intake, const cJSON *value)
{
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) == 1)
        value = value->child;
    int64_t choice;
    const cJSON *choices = value_first(intake->row, NAMES("choices", "options"));
    if (cJSON_IsNumber(value) && value_integer(value, &choice) && choice >= 0 &&
        choice < MIN_OF(cJSON_GetArraySize(choices), 26))
        return intake_keep(intake, string_format("%c", (char)('A' + choice)));

    const char *gold = intake_keep(intake, value_text(value));
    bool lines = gold && strchr(gold, '\n');
    char *bare = gold ? answer_in(gold, lines ? answer_marked : answer_declared) : NULL;
    return bare ? intake_keep(intake, bare) : gold;
}

static char *find_problem(const Intake *intake)
{
    if (intake->names[INTAKE_PROBLEM])
        return value_text(value_at(intake->row, intake->names[INTAKE_PROBLEM]));
    Problem problem = {0};
    problem_from_row(intake->row, &problem);
    text_trim(&problem.text);
    char *text = problem.text.length ? text_take(&problem.text) : NULL;
    problem_free(&problem);
    return text;
}

static void read_heading(Intake *intake, Draft *draft)
{
    const char *const *golds = NAMES("gold", "gold_answer", "target", "ground_truth_answer",
                                     "expected_answer", "ground_truth", "answer", "gt");
    const char *id_name = intake->names[INTAKE_ID];
    char *id = id_name ? value_text(value_at(intake->row, id_name)) : value_id(intake->row);
    draft->row_id = intake_keep(intake, id ? id : string_format("%zu", intake->position));
    draft->item.problem = intake_keep(intake, find_problem(intake));
    draft->item.gold = intake_gold(intake, intake_field(intake, INTAKE_GOLD, golds));
}

Draft *intake_begin(Intake *intake, const char *name)
{
    Draft *draft = NEW(Draft);
    if (intake->drafts.count > intake->completed) {
        const Draft *sibling = intake->drafts.at[intake->completed];
        *draft = (Draft){.item = sibling->item, .row_id = sibling->row_id};
    } else {
        read_heading(intake, draft);
    }
    draft->item.id =
        name ? intake_keep(intake, string_format("%s/%s", draft->row_id, name)) : draft->row_id;
    draft->item.row = intake->row;
    draft->position = intake->position;
    draft->trace.first_error = TRACE_UNLABELLED;
    VEC_PUSH(&intake->drafts, draft);
    return draft;
}

Draft *intake_begin_tree(Intake *intake)
{
    Draft *draft = intake_begin(intake, NULL);
    draft->tree = true;
    return draft;
}

static bool check_length(const char *what, const char *text, Error *error)
{
    return !text || strlen(text) <= TEXT_LIMIT ||
           fail(error, "%s is longer than the limit of %d MiB", what, TEXT_LIMIT >> 20);
}

static bool check_grafts(const GraftList *grafts, Error *error)
{
    uint32_t *depths = alloc_zeroed(grafts->count + 1, sizeof *depths);
    bool ok = true;
    VEC_EACH(graft, grafts) {
        if (!ok || graft->id == GRAFT_ROOT)
            continue;
        depths[graft->id] = depths[graft->parent] + 1;
        ok = check_length("a step", graft->text, error) &&
             check_length("an answer", graft->answer, error) &&
             check_length("a label's reason", graft->reason, error) &&
             (depths[graft->id] <= TREE_MAX_DEPTH ||
              fail(error, "the steps go deeper than the limit of %d", TREE_MAX_DEPTH));
    }
    free(depths);
    return ok;
}

/* A step that the other search went on from did not end a solution, whatever it says. */
static char *complete_tree(Draft *draft)
{
    bool *continued = alloc_zeroed(draft->grafts.count + 1, sizeof *continued);
    size_t nodes = 1;
    VEC_EACH(graft, &draft->grafts) {
        continued[graft->parent] = true;
        nodes += graft->id != GRAFT_ROOT;
    }
    VEC_EACH(graft, &draft->grafts)
        if (continued[graft->id]) {
            free(graft->answer);
            graft->answer = NULL;
        }
    free(continued);
    return string_format("%zu node%s", nodes, plural(nodes));
}

static bool is_passed(const Graft *step)
{
    return step->label == LABEL_RIGHT || step->label == LABEL_NEUTRAL;
}

static char *complete_trace(Draft *draft)
{
    Trace *trace = &draft->trace;
    const char **steps = alloc_zeroed(trace->step_count, sizeof *steps);
    for (size_t i = 0; i < trace->step_count; i++)
        steps[i] = draft->grafts.at[i].text;
    const Graft *last = &draft->grafts.at[trace->step_count - 1];
    trace->id = draft->item.id;
    trace->problem = draft->item.problem;
    trace->steps = steps;
    trace->answer = last->answer;
    trace->gold = draft->item.gold;
    trace->reason = trace->first_error >= 0 ? draft->grafts.at[trace->first_error].reason : NULL;
    while (trace->passed < trace->step_count && is_passed(&draft->grafts.at[trace->passed]))
        trace->passed++;
    draft->item.trace = trace;

    Text summary = {0};
    text_addf(&summary, "%zu step%s", trace->step_count, plural(trace->step_count));
    if (trace->first_error >= 0)
        text_addf(&summary, ", step %d wrong", trace->first_error + 1);
    else if (trace->first_error == TRACE_CLEAN)
        text_add(&summary, ", none wrong");
    else if (last->label == LABEL_WRONG)
        text_add(&summary, ", flawed");
    return text_take(&summary);
}

/* Only solutions merge, and only if it is known what they solve. */
static void join_tree(Intake *intake, Draft *draft)
{
    const char *problem = draft->item.problem;
    draft->first = draft;
    if (draft->tree || string_equal(problem, NO_PROBLEM))
        return;
    uint64_t key = hash_string(problem);
    uint32_t place = map_get(&intake->latest, key);
    map_put(&intake->latest, key, (uint32_t)intake->completed + 1);
    if (!place)
        return;
    Draft *previous = intake->drafts.at[place - 1];
    previous->next = draft;
    draft->first = previous->first;
    draft->item.sequel = true;
}

bool intake_complete(Intake *intake, Error *error)
{
    for (; intake->completed < intake->drafts.count; intake->completed++) {
        Draft *draft = intake->drafts.at[intake->completed];
        if (!draft->item.problem)
            return fail(error, "expected the problem's text, as `problem` or `question`; "
                               "--fields problem=NAME names another field");
        if (!check_length("the problem", draft->item.problem, error) ||
            !check_length("the gold answer", draft->item.gold, error) ||
            !check_grafts(&draft->grafts, error))
            return false;
        draft->item.summary =
            intake_keep(intake, draft->tree ? complete_tree(draft) : complete_trace(draft));
        join_tree(intake, draft);
    }
    return true;
}

void intake_free(Intake *intake)
{
    VEC_EACH(draft, &intake->drafts) {
        free((void *)(*draft)->trace.steps);
        grafts_free(&(*draft)->grafts);
        free(*draft);
    }
    VEC_FREE(&intake->drafts);
    map_free(&intake->latest);
    rows_free(&intake->rows);
    arena_free(&intake->strings);
}
