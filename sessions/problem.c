#include "sessions/problem.h"

#include "search/base/json.h"
#include "sessions/replay.h"
#include "sessions/textfile.h"

#include <inttypes.h>
#include <string.h>

static const char *const id_fields[] = {"id", "unique_id", "qid", "uuid", "idx", NULL};
static const char *const problem_fields[] = {"problem", "question", "prompt", "input", NULL};

/* Field names are matched in any letter case, as cJSON does by default. */
static const cJSON *first_field(const cJSON *row, const char *const *names)
{
    for (; cJSON_IsObject(row) && *names; names++)
        if (cJSON_GetObjectItem(row, *names))
            return cJSON_GetObjectItem(row, *names);
    return NULL;
}

static const char *string_field(const cJSON *row, const char *name)
{
    return cJSON_GetStringValue(first_field(row, (const char *[]){name, NULL}));
}

static void add_choices(const cJSON *row, Text *text)
{
    const cJSON *choices = first_field(row, (const char *[]){"choices", "options", NULL}), *choice;
    char letter = 'A';
    cJSON_ArrayForEach(choice, choices)
        if (cJSON_IsString(choice) && letter <= 'Z')
            text_addf(text, "\n(%c) %s", letter++, choice->valuestring);
}

static bool read_row(const cJSON *row, Problem *problem)
{
    const char *puzzle = string_field(row, "puzzle"), *body = string_field(row, "body");
    const char *text = cJSON_GetStringValue(first_field(row, problem_fields));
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
    const cJSON *id = first_field(row, id_fields);
    int64_t number;
    if (cJSON_IsNumber(id))
        return string_to_integer(item, &number) && id->valuedouble == (double)number;
    return string_equal(cJSON_GetStringValue(id), item);
}

static const cJSON *choose_row(const cJSON *rows, const char *path, const char *item, Error *error)
{
    int count = cJSON_GetArraySize(rows);
    const cJSON *row;
    int64_t position = 0;
    cJSON_ArrayForEach(row, rows)
        if (item && has_id(row, item))
            return row;
    if (!count)
        fail(error, "%s holds no problems", path);
    else if (!item && count > 1)
        fail(error, "%s holds %d problems; choose one with --item, by id or from 0 to %d", path,
             count, count - 1);
    else if (item && (!string_to_integer(item, &position) || position < 0 || position >= count))
        fail(error, "%s has no item `%s`; give an id, or a position from 0 to %d", path, item,
             count - 1);
    else
        return cJSON_GetArrayItem(rows, (int)position);
    return NULL;
}

/* One JSON document, or failing that one on each line. */
static cJSON *parse_rows(Text *file, const char *path, Error *error)
{
    cJSON *whole = json_parse(file->data, file->length, error);
    if (cJSON_IsArray(whole))
        return whole;
    if (!whole && *string_skip_space(file->data) == '[') {
        fail(error, "%s: %s", path, error->message);
        return NULL;
    }
    cJSON *rows = cJSON_CreateArray();
    if (whole) {
        cJSON_AddItemToArray(rows, whole);
        return rows;
    }
    char *cursor = file->data, *line;
    for (long number = 1; (line = textfile_next_line(&cursor)); number++) {
        if (!*string_skip_space(line))
            continue;
        if (!cJSON_AddItemToArray(rows, json_parse(line, strlen(line), error))) {
            fail(error, "%s:%ld: %s; expected an object on each line", path, number,
                 error->message);
            cJSON_Delete(rows);
            return NULL;
        }
    }
    return rows;
}

static bool read_set(Text *file, const char *path, const char *item, Problem *problem, Error *error)
{
    cJSON *rows = parse_rows(file, path, error);
    const cJSON *row = NULL;
    if (rows && string_equal(json_string(rows->child, "format"), SESSION_FORMAT))
        fail(error, "%s is a session; `prism open %s` opens it", path, path);
    else if (rows)
        row = choose_row(rows, path, item, error);
    bool ok = row && (read_row(row, problem) ||
                      fail(error, "%s: item %s has no `problem`, `question` or `puzzle` text", path,
                           item ? item : "0"));
    cJSON_Delete(rows);
    return ok;
}

/* A problem in words may well open with a bracket, but not with a bracket and a quoted name. */
static bool looks_like_json(const char *path, const char *text)
{
    text = string_skip_space(text);
    bool named = string_ends(path, ".json") || string_ends(path, ".jsonl");
    const char *object = *text == '[' ? string_skip_space(text + 1) : text;
    return *text && (named || (*object == '{' && *string_skip_space(object + 1) == '"'));
}

bool problem_read(const char *path, const char *item, Problem *problem, Error *error)
{
    Text file = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &file, error);
    if (ok && looks_like_json(path, text_string(&file)))
        ok = read_set(&file, path, item, problem, error);
    else if (ok && (item || string_ends(path, ".csv")))
        ok = fail(error, "%s is not a set that prism reads; use JSON Lines or a JSON array", path);
    else if (ok)
        text_add(&problem->text, text_string(&file));
    text_free(&file);
    return ok;
}
