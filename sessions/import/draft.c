#include "sessions/import/draft.h"

#include "search/answers/answer.h"
#include "sessions/import/steps.h"
#include "sessions/import/value.h"

#include <string.h>

bool answer_marked(const char *text, Text *answer)
{
    const char *newline = strrchr(text, '\n'), *line = newline ? newline + 1 : text;
    if (!string_starts(line, "A: "))
        return answer_declared(text, answer);
    text_add(answer, string_skip_space(line + 2));
    return true;
}

/* The last value of a reply that was cut off while thinking is no answer. */
AnswerFinder *answer_finder_for(const char *reply)
{
    bool cut_off = strstr(reply, "<think") && !strstr(reply, "</think");
    return cut_off || !*string_skip_space(reply) ? answer_declared : answer_extract;
}

char *answer_in(const char *text, AnswerFinder *find)
{
    Text answer = {0};
    if (find(text, &answer) && answer.length)
        return text_take(&answer);
    text_free(&answer);
    return NULL;
}

Graft *draft_add_node(Draft *draft, uint64_t parent, char *text)
{
    GraftList *grafts = &draft->grafts;
    Graft node = {.id = grafts->count + 1, .parent = parent};
    node.text = text ? text : alloc_string(EMPTY_STEP);
    VEC_PUSH(grafts, node);
    return &grafts->at[grafts->count - 1];
}

Graft *draft_add_step(Draft *draft, char *text)
{
    return draft_add_node(draft, draft->trace.step_count++, text);
}

void draft_add_text(Draft *draft, const char *text)
{
    Slices steps = {0};
    steps_split(text, &steps);
    VEC_EACH(step, &steps)
        draft_add_step(draft, steps_text(*step));
    VEC_FREE(&steps);
}

bool draft_add_steps(Draft *draft, const cJSON *steps, Error *error)
{
    if (!steps || cJSON_IsNull(steps))
        return true;
    if (cJSON_IsString(steps)) {
        draft_add_text(draft, steps->valuestring);
        return true;
    }
    if (!cJSON_IsArray(steps))
        return fail(error, "expected a solution to be a text or a list of steps");
    for (const cJSON *step = steps->child; step; step = step->next) {
        const cJSON *text = value_first(step, NAMES("text", "content", "step"));
        if (!cJSON_IsString(text ? text : step))
            return fail(error, "expected step %zu to be a text", draft->trace.step_count + 1);
        Graft *graft = draft_add_step(draft, value_text(text ? text : step));
        graft->has_score = value_number(value_at(step, "score"), &graft->score);
    }
    return true;
}

Graft *draft_end(Draft *draft, AnswerFinder *find)
{
    if (!draft->trace.step_count)
        draft_add_step(draft, NULL);
    Text whole = {0};
    for (size_t i = 0; i < draft->trace.step_count; i++)
        text_addf(&whole, "%s%s", i ? "\n" : "", draft->grafts.at[i].text);
    Graft *last = &draft->grafts.at[draft->trace.step_count - 1];
    last->answer = answer_in(text_string(&whole), find);
    last->samples = 1;
    text_free(&whole);
    return last;
}

void draft_label_clean(Draft *draft)
{
    draft->trace.first_error = TRACE_CLEAN;
    VEC_EACH(step, &draft->grafts)
        step->label = LABEL_RIGHT;
}

bool draft_label(Draft *draft, const cJSON *first_error, int base, Error *error)
{
    int64_t index, count = (int64_t)draft->trace.step_count;
    if (!value_integer(first_error, &index) || index < base - 1 || index >= base + count)
        return fail(error, "expected `%s` to be the first wrong step, from %d to %d",
                    first_error->string, base, (int)count + base - 1);
    index -= base;
    if (index < 0) {
        draft_label_clean(draft);
        return true;
    }
    draft->trace.first_error = (int)index;
    for (int64_t i = 0; i <= index; i++)
        draft->grafts.at[i].label = i < index ? LABEL_RIGHT : LABEL_WRONG;
    return true;
}
