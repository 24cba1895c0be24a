/* --file and --item. Only the chosen row of a set is posed, so a bad one elsewhere does no harm. */
#include "sessions/problem.h"

#include "sessions/item.h"
#include "sessions/sets/inside.h"
#include "sessions/textfile.h"

#include <string.h>
#include <strings.h>

static bool choose_row(const SetReader *reader, const Rows *rows, const char *item,
                       size_t *position, Error *error)
{
    if (!item)
        return rows->count == 1 ||
               fail(error, "%s holds %zu problems; choose one with --item, by id or from 0 to %zu",
                    reader->path, rows->count, rows->count - 1);
    ItemSearch search = {item};
    for (size_t i = 0; i < rows->count; i++) {
        char *id = set_own_id(reader, rows->at[i].json);
        item_consider(&search, id, i);
        free(id);
    }
    return item_conclude(&search, reader->path, rows->count, position, error);
}

static bool read_item(const char *text, const char *path, const char *item, const char *fields,
                      Problem *problem, Error *error)
{
    SetReader reader = {path, .seed = USUAL_SEED};
    Rows rows = {0};
    Posed posed = {0};
    size_t position = 0;
    bool ok = set_take_fields(&reader, fields, error) &&
              set_rows_parse(&reader, text, &rows, error) &&
              set_check_names(&reader, &rows, error) &&
              choose_row(&reader, &rows, item, &position, error) &&
              (set_pose(&reader, &rows, position, problem, &posed, error) ||
               fail(error, "%s:%ld: %s", path, rows.at[position].line, error->message));
    choices_free(&posed.choices);
    rows_free(&rows);
    arena_free(&reader.arena);
    return ok;
}

static bool is_named_as_table(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && (!strcasecmp(extension, ".csv") || !strcasecmp(extension, ".tsv"));
}

bool problem_read(const char *path, const char *item, const char *fields, Problem *problem,
                  Error *error)
{
    Text file = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &file, error);
    if (ok && (item || fields || is_named_as_table(path) ||
               rows_look_like_json(path, text_string(&file))))
        ok = read_item(text_string(&file), path, item, fields, problem, error);
    else if (ok) /* of a text past the limit, only enough to be refused for it */
        text_add_bytes(&problem->text, text_string(&file), MIN_OF(file.length, TEXT_LIMIT + 1));
    text_free(&file);
    return ok;
}
