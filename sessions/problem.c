#include "sessions/problem.h"

#include "sessions/import/rows.h"
#include "sessions/import/value.h"
#include "sessions/replay.h"
#include "sessions/textfile.h"

#include <string.h>

static const char *string_field(const cJSON *row, const char *name)
{
    return cJSON_GetStringValue(value_at(row, name));
}

static void add_choices(const cJSON *row, Text *text)
{
    const cJSON *choices = value_first(row, NAMES("choices", "options")), *choice;
    char letter = 'A';
    cJSON_ArrayForEach(choice, choices)
        if (cJSON_IsString(choice) && letter <= 'Z')
            text_addf(text, "\n(%c) %s", letter++, choice->valuestring);
}

bool problem_from_row(const cJSON *row, Problem *problem)
{
    const char *puzzle = string_field(row, "puzzle"), *body = string_field(row, "body");
    const char *text = cJSON_GetStringValue(
        value_first(row, NAMES("problem", "question", "prompt", "input", "query")));
    const char *target = string_field(row, "output");
    if (puzzle) {
        text_add(&problem->text, puzzle);
        problem->puzzle = true;
    } else if (text && target && !text[strspn(text, "0123456789, ")]) {
        text_addf(&problem->text, "%s = %s", text, target);
        problem->puzzle = true;
    } else if (text) {
        if (body && *body)
            text_addf(&problem->text, "%s%s ", body,
                      strchr(".!?,", body[strlen(body) - 1]) ? "" : ".");
        text_add(&problem->text, text);
        add_choices(row, &problem->text);
    }
    return puzzle || text;
}

static bool has_id(const cJSON *row, const char *item)
{
    char *id = value_id(row);
    bool same = string_equal(id, item);
    free(id);
    return same;
}

static const Row *choose_row(const Rows *rows, const char *path, const char *item, Error *error)
{
    size_t count = rows->count;
    int64_t position = 0;
    VEC_EACH(row, rows)
        if (item && has_id(row->json, item))
            return row;
    if (!count)
        fail(error, "%s holds no problems", path);
    else if (!item && count > 1)
        fail(error, "%s holds %zu problems; choose one with --item, by id or from 0 to %zu", path,
             count, count - 1);
    else if (item && (!string_to_integer(item, &position) || (uint64_t)position >= count))
        fail(error, "%s has no item `%s`; give an id, or a position from 0 to %zu", path, item,
             count - 1);
    else
        return &rows->at[position];
    return NULL;
}

static bool read_set(const char *text, const char *path, const char *item, Problem *problem,
                     Error *error)
{
    Rows rows = {0};
    bool ok = rows_parse(text, path, 1, &rows, error);
    if (ok && rows.count && string_equal(json_string(rows.at->json, "format"), SESSION_FORMAT))
        ok = fail(error, "%s is a session; `prism open %s` opens it", path, path);
    const Row *row = ok ? choose_row(&rows, path, item, error) : NULL;
    ok = row && (problem_from_row(row->json, problem) ||
                 fail(error, "%s:%ld: item %s has no `problem`, `question` or `puzzle` text", path,
                      row->line, item ? item : "0"));
    rows_free(&rows);
    return ok;
}

bool problem_read(const char *path, const char *item, Problem *problem, Error *error)
{
    Text file = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &file, error);
    if (ok && rows_look_like_json(path, text_string(&file)))
        ok = read_set(text_string(&file), path, item, problem, error);
    else if (ok && (item || string_ends(path, ".csv")))
        ok = fail(error, "%s is not a set that prism reads; use JSON Lines or a JSON array", path);
    else if (ok)
        text_add(&problem->text, text_string(&file));
    text_free(&file);
    return ok;
}
