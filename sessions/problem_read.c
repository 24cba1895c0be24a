/* --file and --item. Only the chosen row of a set is posed, so a bad one elsewhere does no harm. */
#include "sessions/problem.h"

#include "sessions/import/value.h"
#include "sessions/set_inside.h"
#include "sessions/textfile.h"

#include <string.h>
#include <strings.h>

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
    if (!item && count > 1)
        fail(error, "%s holds %zu problems; choose one with --item, by id or from 0 to %zu", path,
             count, count - 1);
    else if (item && (!string_to_integer(item, &position) || (uint64_t)position >= count))
        fail(error, "%s has no item `%s`; give an id, or a position from 0 to %zu", path, item,
             count - 1);
    else
        return &rows->at[position];
    return NULL;
}

static bool read_item(const char *text, const char *path, const char *item, Problem *problem,
                      Error *error)
{
    SetReader reader = {path, .seed = USUAL_SEED};
    Rows rows = {0};
    Posed posed = {0};
    const Row *row =
        set_rows_parse(&reader, text, &rows, error) ? choose_row(&rows, path, item, error) : NULL;
    bool ok = row && (set_pose(&reader, &rows, (size_t)(row - rows.at), problem, &posed, error) ||
                      fail(error, "%s:%ld: %s", path, row->line, error->message));
    choices_free(&posed.choices);
    rows_free(&rows);
    return ok;
}

static bool is_named_as_table(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && (!strcasecmp(extension, ".csv") || !strcasecmp(extension, ".tsv"));
}

bool problem_read(const char *path, const char *item, Problem *problem, Error *error)
{
    Text file = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &file, error);
    if (ok && (item || is_named_as_table(path) || rows_look_like_json(path, text_string(&file))))
        ok = read_item(text_string(&file), path, item, problem, error);
    else if (ok)
        text_add(&problem->text, text_string(&file));
    text_free(&file);
    return ok;
}
