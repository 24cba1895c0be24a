#include "tui/eval/exam.h"

#include "search/base/hash.h"
#include "search/base/words.h"
#include "search/domains/reasoning/reasoning.h"
#include "tui/output.h"
#include "tui/posing.h"

#include <inttypes.h>
#include <string.h>

enum { LISTED_BYTES = 100, LISTED_GOLD_BYTES = 12 };

/* Puts an exercise's place before the message in `error`, and returns false. */
static bool blame(const Exam *exam, const Exercise *exercise, Error *error)
{
    if (exercise->item)
        return fail(error, "%s:%ld: %s", exam->path, exercise->item->line, error->message);
    return fail(error, "%s: trace %s: %s", exam->path, exercise->id, error->message);
}

static bool add(Exam *exam, Exercise exercise, const char *problem, Error *error)
{
    Text posed = {0};
    bool ok = exam->domain->pose(problem, &posed, error) || blame(exam, &exercise, error);
    exercise.problem = text_take(&posed);
    VEC_PUSH(&exam->exercises, exercise);
    return ok;
}

static bool read_set(Exam *exam, const Invocation *invocation, uint64_t seed, Error *error)
{
    if (!set_read(exam->path, invocation->fields, seed, &exam->set, error))
        return false;
    const SetItem *first = exam->set.items.at;
    if (!(exam->domain = posing_domain(invocation, &first->problem, error)))
        return false;
    VEC_EACH(item, &exam->set.items) {
        Exercise exercise = {(size_t)(item - first), item->id, item->gold, NULL, item->row, item};
        if (item->problem.puzzle != first->problem.puzzle) {
            fail(error, "puzzles and problems in words cannot share a set; split the file");
            return blame(exam, &exercise, error);
        }
        if (!add(exam, exercise, text_string(&item->problem.text), error))
            return false;
    }
    return true;
}

static bool read_traces(Exam *exam, const Invocation *invocation, Error *error)
{
    exam->domain = &reasoning_domain;
    if (!(exam->traces = import_read(exam->path, invocation->fields, error)))
        return false;
    for (size_t i = 0; i < import_count(exam->traces); i++) {
        const Item *item = import_item(exam->traces, i);
        const Trace *trace = item->trace;
        if (!trace)
            return fail(error, "%s holds %s, and --from takes traces", exam->path,
                        import_format(exam->traces));
        Exercise exercise = {i,         item->id, trace->gold, NULL,
                             item->row, NULL,     trace,       trace->first_error};
        if (!add(exam, exercise, trace->problem, error))
            return false;
    }
    return true;
}

static uint64_t mix_in(uint64_t hash, const char *text)
{
    return hash_mix(hash, text ? hash_bytes(text, strlen(text)) : 0);
}

static char *fingerprint(const Exam *exam)
{
    uint64_t hash = 0;
    VEC_EACH(exercise, &exam->exercises) {
        hash = mix_in(mix_in(hash, exercise->problem), exercise->gold);
        for (size_t i = 0; exercise->trace && i < exercise->trace->step_count; i++)
            hash = mix_in(hash, exercise->trace->steps[i]);
        for (size_t i = 0; exercise->item && i < exercise->item->problem.evidence.count; i++)
            hash = mix_in(hash, exercise->item->problem.evidence.at[i].text);
        hash = hash_mix(hash, (uint64_t)exercise->bad_step);
    }
    size_t count = exam->exercises.count;
    return string_format("%zu %s%s (%016" PRIx64 ")", count, exam->traces ? "trace" : "problem",
                         plural(count), hash);
}

bool exam_read(Exam *exam, const Invocation *invocation, uint64_t seed, Error *error)
{
    const BatchFlags *batch = &invocation->batch;
    exam->path = invocation->operands.at[0];
    if (batch->from && !string_equal(batch->from, "first-error"))
        return fail(error, "--from takes first-error, not `%s`", batch->from);
    if (!(batch->from ? read_traces(exam, invocation, error)
                      : read_set(exam, invocation, seed, error)) ||
        (batch->gold && !(exam->golds = golds_read(batch->gold, error))))
        return false;
    VEC_EACH(exercise, &exam->exercises) {
        const char *gold = exam->golds ? golds_find(exam->golds, exercise->problem) : NULL;
        exercise->gold = gold ? gold : exercise->gold;
    }
    exam->fingerprint = fingerprint(exam);
    return true;
}

bool exam_check(const Exam *exam, bool needs_evidence, Error *error)
{
    VEC_EACH(exercise, &exam->exercises) {
        if (!exercise->gold && exam->domain->sort == IN_WORDS)
            fail(error,
                 "there is no right answer to grade by; add an `answer`, name its column "
                 "with --fields gold=NAME, or take it from --gold SET%s",
                 exam->traces ? "" : "; a file of traces needs --from first-error");
        else if (needs_evidence && !(exercise->item && exercise->item->problem.evidence.count))
            fail(error, "retrieval needs passages, and this has no evidence; give --corpus PATH");
        else
            continue;
        return blame(exam, exercise, error);
    }
    return true;
}

static void list_as_json(const Exercise *exercise)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "id", exercise->id);
    json_add_string(json, "problem", exercise->problem);
    json_add_string(json, "gold", exercise->gold);
    json_add_integer(json, "position", (int64_t)exercise->position);
    output_json(json);
    cJSON_Delete(json);
}

static void list_as_text(const Exercise *exercise)
{
    Text gold = {0}, problem = {0};
    words_add_line(&gold, exercise->gold ? exercise->gold : "-", LISTED_GOLD_BYTES);
    words_add_line(&problem, exercise->problem, LISTED_BYTES);
    output_line("%-12s %-*s %s", exercise->id, LISTED_GOLD_BYTES, text_string(&gold),
                text_string(&problem));
    text_free(&gold);
    text_free(&problem);
}

void exam_list(const Exam *exam, bool json)
{
    VEC_EACH(exercise, &exam->exercises)
        (json ? list_as_json : list_as_text)(exercise);
}

void exam_free(Exam *exam)
{
    VEC_EACH(exercise, &exam->exercises)
        free(exercise->problem);
    for (Omission why = 0; why < OMIT_COUNT; why++)
        VEC_FREE(&exam->omitted[why]);
    VEC_FREE(&exam->exercises);
    set_free(&exam->set);
    if (exam->traces)
        import_free(exam->traces);
    golds_free(exam->golds);
    free(exam->fingerprint);
    free(exam->divided);
}
