/* A set's file as rows of JSON, whether it is JSON or a table. */
#include "sessions/sets/inside.h"

#include "sessions/import/value.h"
#include "sessions/replay.h"
#include "sessions/sheet.h"

/* How much a row looks like a header. A title, such as "Puzzles", can look like one too. */
typedef enum { NO_HEADER, NAMES_PROBLEM, NAMES_MORE, NAMES_ID_OR_GOLD } HeaderRank;

typedef struct {
    const SetReader *reader;
    HeaderRank least;
} HeaderSearch;

static bool states_problem(const SetReader *reader, const cJSON *row)
{
    Problem problem = {0};
    bool states =
        problem_state(row, reader->names[SET_PROBLEM], reader->names[SET_PUZZLE], &problem);
    problem_free(&problem);
    return states;
}

static bool has_id_or_gold(const SetReader *reader, const cJSON *row)
{
    char *id = value_id(row);
    bool has = id || set_gold_field(reader, row, &(Posed){0});
    free(id);
    return has;
}

/* A header is a row whose cells, as the names of fields, would state a problem. */
static HeaderRank rank_of(const SetReader *reader, const SheetRow *row)
{
    cJSON *probe = cJSON_CreateObject();
    VEC_EACH(cell, &row->cells)
        if (**cell)
            json_add_string(probe, *cell, "1");
    HeaderRank found = !states_problem(reader, probe)  ? NO_HEADER
                       : has_id_or_gold(reader, probe) ? NAMES_ID_OR_GOLD
                       : cJSON_GetArraySize(probe) > 1 ? NAMES_MORE
                                                       : NAMES_PROBLEM;
    cJSON_Delete(probe);
    return found;
}

static bool is_header(const SheetRow *row, const void *context)
{
    const HeaderSearch *search = context;
    return rank_of(search->reader, row) >= search->least;
}

static bool find_table(const SetReader *reader, const char *text, Sheet *sheet, Error *error)
{
    for (HeaderSearch search = {reader, NAMES_ID_OR_GOLD}; search.least; search.least--) {
        if (!sheet_read(text, is_header, &search, sheet, error))
            return fail(error, "%s:%ld: %s", reader->path, sheet->at[sheet->count - 1].line,
                        error->message);
        if (sheet->count)
            return true;
    }
    const char *named = reader->names[reader->names[SET_PUZZLE] ? SET_PUZZLE : SET_PROBLEM];
    if (named)
        return fail(error, "%s has no column `%s`, which --fields names", reader->path, named);
    return fail(error,
                "%s is not a set: it is not JSON, and no header names a column `problem`, "
                "`question`, `claim` or `puzzle`; add one, or name yours with --fields "
                "problem=NAME",
                reader->path);
}

static const char *cell_at(const SheetRow *row, size_t column)
{
    return column < row->cells.count ? row->cells.at[column] : "";
}

/* Where tables have been joined end to end. */
static bool repeats(const SheetRow *header, const SheetRow *row)
{
    for (size_t i = 0; i < MAX_OF(header->cells.count, row->cells.count); i++)
        if (!string_equal(cell_at(header, i), cell_at(row, i)))
            return false;
    return true;
}

static bool add_row(const SheetRow *header, const SheetRow *row, Rows *rows, Error *error)
{
    size_t width = header->cells.count;
    while (!*cell_at(header, width - 1))
        width--;
    for (size_t i = width; i < row->cells.count; i++)
        if (*row->cells.at[i])
            return fail(error,
                        "too many cells: column %zu has no heading; put quotes round a cell that "
                        "holds the separator",
                        i + 1);
    cJSON *json = cJSON_CreateObject();
    VEC_PUSH(rows, (Row){json, row->line});
    for (size_t i = 0; i < width; i++)
        if (*cell_at(header, i))
            json_add_string(json, cell_at(header, i), *cell_at(row, i) ? cell_at(row, i) : NULL);
    return true;
}

static bool is_read(const SetReader *reader, const cJSON *probe)
{
    return states_problem(reader, probe) || has_id_or_gold(reader, probe);
}

/* Two columns of notes may share a name, but not two of problems or golds. */
static bool check_header(const SetReader *reader, const SheetRow *header, Error *error)
{
    for (size_t i = 0; i < header->cells.count; i++) {
        cJSON *probe = cJSON_CreateObject();
        json_add_string(probe, header->cells.at[i], "1");
        size_t other = is_read(reader, probe) ? 0 : i;
        while (other < i && !value_at(probe, header->cells.at[other]))
            other++;
        cJSON_Delete(probe);
        if (other < i)
            return fail(error, "%s:%ld: columns %zu and %zu are both `%s`; rename one",
                        reader->path, header->line, other + 1, i + 1, header->cells.at[i]);
    }
    return true;
}

static bool read_table(SetReader *reader, const char *text, Rows *rows, Error *error)
{
    Sheet sheet = {0};
    bool ok = find_table(reader, text, &sheet, error) && check_header(reader, sheet.at, error);
    /* A short row is filled up to the width of the header. */
    if (ok && sheet.count * sheet.at->cells.count > JSON_MAX_VALUES)
        ok = fail(error, "%s: the table passes the limit of %d cells; split it", reader->path,
                  JSON_MAX_VALUES);
    reader->semicolons = ok && sheet.at->separator == ';';
    for (size_t i = 1; ok && i < sheet.count; i++)
        ok = repeats(sheet.at, &sheet.at[i]) || add_row(sheet.at, &sheet.at[i], rows, error) ||
             fail(error, "%s:%ld: %s", reader->path, sheet.at[i].line, error->message);
    sheet_free(&sheet);
    return ok;
}

bool set_rows_parse(SetReader *reader, const char *text, Rows *rows, Error *error)
{
    const char *path = reader->path;
    bool is_table = *string_skip_space(text) && !rows_look_like_json(path, text);
    if (!(is_table ? read_table(reader, text, rows, error)
                   : rows_parse(text, path, 1, rows, error)))
        return false;
    if (!rows->count)
        return fail(error, "%s holds no problems", path);
    return !string_equal(json_string(rows->at->json, "format"), SESSION_FORMAT) ||
           fail(error, "%s:%ld: this is a session, not a set of problems; `prism open %s` opens it",
                path, rows->at->line, path);
}
