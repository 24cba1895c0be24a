/* Finished solutions: a problem, and one or more lists of steps or texts. */
#include "search/answers/answer.h"
#include "sessions/import/formats.h"

#include <string.h>

static const char *const step_names[] = {"steps", "reasoning_steps", "solution_steps", NULL};
static const char *const response_names[] = {
    "response",       "responses",    "completion", "completions", "generation", "generations",
    "model_response", "model_output", "solutions",  "trace",       NULL,
};
static const char *const reasoning_names[] = {"reasoning", "reasoning_content", "thinking", NULL};

static void set_answer(Graft *last, char *answer)
{
    if (answer) {
        free(last->answer);
        last->answer = answer;
    }
}

/* Begins and ends a solution. Returns NULL on failure. */
static Draft *add_solution(Intake *intake, const char *name, const cJSON *steps, AnswerFinder *find,
                           Error *error)
{
    Draft *draft = intake_begin(intake, name);
    if (!draft_add_steps(draft, steps, error))
        return NULL;
    draft_end(draft, find);
    return draft;
}

static Graft *last_step(Draft *draft)
{
    return &draft->grafts.at[draft->trace.step_count - 1];
}

bool has_step_label(const cJSON *row)
{
    int64_t index;
    return value_integer(value_at(row, "label"), &index);
}

bool read_processbench(Intake *intake, Error *error)
{
    const cJSON *label = intake_field(intake, INTAKE_LABEL, NAMES("label"));
    Draft *draft =
        add_solution(intake, NULL, value_at(intake->row, "steps"), answer_extract, error);
    return draft && (!label || draft_label(draft, label, 0, error));
}

/* Here `answer` is the model's, and a null index says that there is no mistake. */
bool read_bigbench_mistake(Intake *intake, Error *error)
{
    const cJSON *row = intake->row, *label = value_first(row, NAMES("mistake_index"));
    Draft *draft = add_solution(intake, NULL, value_at(row, "steps"), answer_declared, error);
    if (!draft)
        return false;
    draft->item.gold = intake_gold(intake, intake_field(intake, INTAKE_GOLD, NAMES("target")));
    set_answer(last_step(draft), value_text(value_at(row, "answer")));
    if (!label)
        draft_label_clean(draft);
    return !label || draft_label(draft, label, 0, error);
}

/* Some solutions are programs, whose last number is no answer. */
bool read_mr_gsm8k(Intake *intake, Error *error)
{
    const cJSON *row = intake->row;
    const cJSON *label = value_first(row, NAMES("model_output_solution_first_error_step"));
    const cJSON *reason = value_at(row, "model_output_solution_first_error_reason");
    bool program = string_equal(json_string(row, "question_type"), "POT");
    Draft *draft = add_solution(intake, NULL, value_at(row, "model_output_steps"),
                                program ? answer_declared : answer_extract, error);
    if (!draft)
        return false;
    if (string_equal(json_string(row, "model_output_solution_correctness"), "correct"))
        draft_label_clean(draft);
    else if (label && !string_equal(cJSON_GetStringValue(label), "N/A") &&
             !draft_label(draft, label, 1, error))
        return false;
    if (draft->trace.first_error >= 0)
        draft->grafts.at[draft->trace.first_error].reason =
            value_text(cJSON_IsArray(reason) ? value_head(reason) : reason);
    return true;
}

/* The verdict is on the whole chain, so a flawed one does not say which step is wrong. */
bool read_autorace(Intake *intake, Error *error)
{
    const cJSON *row = intake->row, *verdict = value_at(row, "human_label");
    Draft *draft =
        add_solution(intake, NULL, value_at(row, "reasoning_chain"), answer_extract, error);
    if (!draft)
        return false;
    if (draft->item.problem && string_starts(draft->item.problem, "Q:"))
        draft->item.problem = string_skip_space(draft->item.problem + 2);

    int64_t sound = cJSON_IsTrue(verdict);
    if (!cJSON_IsBool(verdict) && !value_integer(verdict, &sound))
        return true;
    Graft *last = last_step(draft);
    last->label = sound ? LABEL_RIGHT : LABEL_WRONG;
    last->reason = alloc_string(sound ? "The whole chain was judged sound."
                                      : "The whole chain was judged flawed; no step was named.");
    if (sound)
        draft->trace.first_error = TRACE_CLEAN;
    return true;
}

/* A solution under each model's name. `is_correct` is a program's verdict, so it is no label. One
 * without its "A: 18" was cut off, and has no answer. */
bool read_gsm8k_models(Intake *intake, Error *error)
{
    for (const cJSON *model = intake->row->child; model; model = model->next) {
        const cJSON *solution = value_at(model, "solution");
        if (solution && !add_solution(intake, model->string, solution, answer_marked, error))
            return false;
    }
    return true;
}

/* Adds each of a list of solutions, with the score that stands at the same place in `scores`. */
static bool add_samples(Intake *intake, const cJSON *samples, const cJSON *scores, Error *error)
{
    if (!value_head(samples))
        return add_solution(intake, NULL, samples, answer_extract, error);
    const cJSON *score = value_head(scores);
    size_t number = 0;
    for (const cJSON *sample = value_head(samples); sample; sample = sample->next) {
        const cJSON *inner = value_first(sample, NAMES("steps", "response", "text", "content"));
        char *name = number || sample->next ? string_format("%zu", number++) : NULL;
        Draft *draft = add_solution(intake, name, inner ? inner : sample, answer_extract, error);
        free(name);
        if (!draft)
            return false;
        if (score) {
            Graft *last = last_step(draft);
            last->has_score = value_number(score->child ? score->child : score, &last->score);
            score = score->next;
        }
    }
    return true;
}

/* `score` holds a program's verdicts, so it is no label; `pred_score` is a reward model's. */
bool read_qwen_samples(Intake *intake, Error *error)
{
    return add_samples(intake, value_at(intake->row, "code"), value_at(intake->row, "pred_score"),
                       error);
}

/* Whether a value is more than a bare answer, under a name that may hold either. */
static bool is_worked(const cJSON *value)
{
    if (cJSON_IsArray(value))
        value = value_head(value);
    size_t words = 0;
    const char *text = cJSON_GetStringValue(value);
    if (text && strstr(text, "\\boxed"))
        return true;
    for (; text && *text && words < 4; text++)
        words += !is_space(*text) && (!text[1] || is_space(text[1]));
    return words == 4;
}

static bool has_any(const cJSON *row, const char *const *names)
{
    while (*names && !value_at(row, *names))
        names++;
    return *names;
}

bool has_response(const cJSON *row)
{
    return has_any(row, step_names) || has_any(row, response_names) ||
           has_any(row, reasoning_names) || is_worked(value_at(row, "output"));
}

bool read_plain_trace(Intake *intake, Error *error)
{
    const cJSON *steps = intake_field(intake, INTAKE_STEPS, step_names);
    const cJSON *response = intake_field(intake, INTAKE_RESPONSE, response_names);
    const cJSON *reasoning = value_first(intake->row, reasoning_names);
    if (intake->names[INTAKE_RESPONSE] && !intake->names[INTAKE_STEPS])
        steps = NULL;
    else if (!response && !intake->names[INTAKE_STEPS] &&
             is_worked(value_at(intake->row, "output")))
        response = value_at(intake->row, "output");
    if (cJSON_IsArray(value_head(steps)))
        return add_samples(intake, steps, NULL, error);
    if (!steps && cJSON_IsArray(response))
        return add_samples(intake, response, NULL, error);

    Draft *draft = intake_begin(intake, NULL);
    if (!draft_add_steps(draft, steps ? steps : reasoning, error) ||
        !draft_add_steps(draft, steps ? NULL : response, error))
        return false;
    const cJSON *answer = intake_field(intake, INTAKE_ANSWER, NAMES("model_answer", "prediction"));
    const cJSON *label = intake_field(intake, INTAKE_LABEL, NAMES("first_error"));
    set_answer(draft_end(draft, answer_extract), value_text(answer));
    return !label || draft_label(draft, label, 0, error);
}

/* GSM8K keeps the worked solution in `answer`, where other sets keep only the gold. */
static const cJSON *worked_solution(const cJSON *row)
{
    const cJSON *solution = value_first(row, NAMES("solution", "reference_solution"));
    const cJSON *answer = value_at(row, "answer");
    if (is_worked(solution))
        return solution;
    return cJSON_IsString(answer) && strstr(answer->valuestring, "\n####") ? answer : NULL;
}

bool has_worked_solution(const cJSON *row)
{
    return worked_solution(row) || (value_at(row, "solution") && value_at(row, "gold"));
}

/* Once the first row has shown the solutions to be worked, a later one may be short. */
bool read_worked_solution(Intake *intake, Error *error)
{
    const cJSON *solution = worked_solution(intake->row);
    if (!solution)
        solution = value_first(intake->row, NAMES("solution", "reference_solution"));
    if (!solution)
        return fail(error, "expected a worked solution, as in the first row");
    return add_solution(intake, NULL, solution, answer_extract, error);
}
