#include "tui/golds.h"

#include "search/answers/answer.h"
#include "search/base/map.h"
#include "search/base/words.h"
#include "sessions/import/rows.h"
#include "sessions/import/value.h"
#include "sessions/problem.h"
#include "sessions/textfile.h"

struct Golds {
    VEC(char *) answers;
    Map places; /* from a problem's key to its answer's place, from 1 */
};

/* A worked solution stands for the answer that it ends with. */
static char *gold_of(const cJSON *row)
{
    char *given = value_text(value_first(row, NAMES("gold", "gt", "ground_truth", "expected_answer",
                                                    "target", "answer", "solution")));
    Text declared = {0};
    if (given && answer_declared(given, &declared)) {
        free(given);
        given = text_take(&declared);
    }
    text_free(&declared);
    return given;
}

static void add_row(Golds *golds, const cJSON *row)
{
    Problem problem = {0};
    char *gold = problem_from_row(row, &problem) ? gold_of(row) : NULL;
    if (gold) {
        VEC_PUSH(&golds->answers, gold);
        map_put(&golds->places, words_key(text_string(&problem.text)),
                (uint32_t)golds->answers.count);
    }
    problem_free(&problem);
}

Golds *golds_read(const char *path, Error *error)
{
    Golds *golds = NEW(Golds);
    Text file = {0};
    Rows rows = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &file, error) &&
              rows_parse(text_string(&file), path, 1, &rows, error);
    VEC_EACH(row, &rows)
        add_row(golds, row->json);
    if (ok && !golds->answers.count)
        ok = fail(error, "%s has no row with both a `problem` and an `answer`", path);
    rows_free(&rows);
    text_free(&file);
    if (ok)
        return golds;
    golds_free(golds);
    return NULL;
}

const char *golds_find(const Golds *golds, const char *problem)
{
    uint32_t place = map_get(&golds->places, words_key(problem));
    return place ? golds->answers.at[place - 1] : NULL;
}

void golds_free(Golds *golds)
{
    if (!golds)
        return;
    VEC_EACH(answer, &golds->answers)
        free(*answer);
    VEC_FREE(&golds->answers);
    map_free(&golds->places);
    free(golds);
}
