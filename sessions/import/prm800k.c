/* PRM800K: at each step a person rated one or more completions, and chose one, wrote a better one,
 * or stopped. The solution is the line that was followed, and the rest branch off it. */
#include "sessions/import/formats.h"

#include <string.h>

static Label rating_label(const cJSON *completion)
{
    int64_t rating;
    if (!value_integer(value_at(completion, "rating"), &rating))
        return LABEL_NONE;
    return rating > 0 ? LABEL_RIGHT : rating < 0 ? LABEL_WRONG : LABEL_NEUTRAL;
}

/* Where the labeller stopped, nothing was chosen, and the line is the one that the model wrote. */
static const cJSON *followed(const cJSON *step, const cJSON *generated)
{
    const cJSON *completions = value_at(step, "completions");
    const cJSON *written = value_first(step, NAMES("human_completion"));
    int64_t chosen;
    if (value_integer(value_at(step, "chosen_completion"), &chosen))
        return cJSON_GetArrayItem(completions, (int)MIN_OF(MAX_OF(chosen, -1), INT32_MAX));
    if (written)
        return written;
    for (const cJSON *other = value_head(completions); other; other = other->next)
        if (string_equal(json_string(other, "text"), cJSON_GetStringValue(generated)))
            return other;
    return value_head(completions);
}

static void end_if_answered(Graft *step)
{
    const char *heading = strstr(step->text, "# Answer\n");
    const char *answer = heading ? string_skip_space(heading + strlen("# Answer")) : "";
    if (*answer) {
        step->answer = alloc_string(answer);
        step->samples = 1;
    }
}

static char *completion_text(const cJSON *completion)
{
    return value_text(cJSON_IsObject(completion) ? value_at(completion, "text") : completion);
}

static void add_line(Draft *draft, const cJSON *step, const cJSON *generated)
{
    for (const cJSON *completion; (completion = followed(step, generated)); step = step->next) {
        Graft *graft = draft_add_step(draft, completion_text(completion));
        graft->label = rating_label(completion);
        if (completion == value_at(step, "human_completion")) {
            graft->label = LABEL_RIGHT;
            graft->reason = alloc_string("The labeller wrote this step.");
        }
        if (graft->label == LABEL_WRONG && draft->trace.first_error < 0)
            draft->trace.first_error = (int)draft->trace.step_count - 1;
        bool on_course =
            string_equal(json_string(completion, "text"), cJSON_GetStringValue(generated));
        generated = generated && on_course ? generated->next : NULL;
    }
    for (; generated; generated = generated->next)
        draft_add_step(draft, value_text(generated));
    if (!draft->trace.step_count)
        draft_add_step(draft, NULL);
    end_if_answered(&draft->grafts.at[draft->trace.step_count - 1]);
}

static void add_alternatives(Draft *draft, const cJSON *step)
{
    for (size_t i = 0; step && i < draft->trace.step_count; i++, step = step->next) {
        const cJSON *other = value_head(value_at(step, "completions"));
        for (; other; other = other->next) {
            char *text = completion_text(other);
            if (!text || string_equal(text, draft->grafts.at[i].text)) {
                free(text);
                continue;
            }
            Graft *graft = draft_add_node(draft, i, text);
            graft->label = rating_label(other);
            end_if_answered(graft);
        }
    }
}

bool read_prm800k(Intake *intake, Error *error)
{
    const cJSON *question = value_at(intake->row, "question");
    const cJSON *label = value_at(intake->row, "label"), *steps = value_at(label, "steps");
    if (!cJSON_IsArray(steps))
        return fail(error, "expected `label.steps` to be a list");
    Draft *draft = intake_begin(intake, NULL);
    draft->item.problem = intake_keep(intake, value_text(value_at(question, "problem")));
    draft->item.gold = intake_gold(intake, value_at(question, "ground_truth_answer"));
    if (string_equal(json_string(label, "finish_reason"), "solution"))
        draft->trace.first_error = TRACE_CLEAN;
    add_line(draft, steps->child, value_head(value_at(question, "pre_generated_steps")));
    add_alternatives(draft, steps->child);
    return true;
}
