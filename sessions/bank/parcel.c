#include "sessions/bank/parcel.h"

#include "sessions/sheet.h"
#include "sessions/textfile.h"

#include <string.h>
#include <strings.h>

enum { MOST_IGNORED = 8 };

const ParcelColumn parcel_columns[] = {
    {"kind"},
    {"text"},
    {"status"},
    {"scope"},
    {"matcher"},
    {"match"},
    {"effect"},
    {"cue"},
    {"problem"},
    {"author"},
    {"origin"},
    {"seen", CELL_COUNT},
    {"hits", CELL_COUNT},
    {"wrong", CELL_COUNT},
    {"right", CELL_COUNT},
    {"prompts", CELL_COUNT},
    {"uid"},
    {"key"},
    {"evidence", CELL_LIST},
    {"history", CELL_LIST},
};

bool parcel_format(const char *path, const char *name, ParcelFormat *format, Error *error)
{
    static const char *const names[] = {"jsonl", "csv", "tsv", "json", "ndjson"};
    const char *dot = strrchr(path, '.'), *wanted = name ? name : dot ? dot + 1 : "";
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        *format = i <= PARCEL_TSV ? i : PARCEL_JSONL;
        if (!strcasecmp(wanted, names[i]))
            return true;
    }
    *format = PARCEL_EITHER;
    if (name)
        return fail(error, "--format must be jsonl, csv or tsv, not `%s`", name);
    return string_equal(path, "-") ||
           fail(error,
                "cannot tell the format of %s; end its name in .jsonl or .csv, or give "
                "--format",
                path);
}

bool parcel_blame(const Parcel *parcel, long number, Error *error)
{
    if (error->kind == ERROR_INPUT)
        fail(error, "%s, %s %ld: %s", parcel->name, parcel->unit, number, error->message);
    return false;
}

/* Letter case, spacing and punctuation do not matter. */
static const ParcelColumn *column_find(const char *heading)
{
    Text name = {0};
    for (; *heading; heading++)
        if (is_letter(*heading) || is_digit(*heading))
            text_add_char(&name, to_lower(*heading));
    const char *wanted = string_equal(name.data, "lesson") ? "text" : name.data;
    const ParcelColumn *found = NULL;
    for (size_t i = 0; i < PARCEL_COLUMNS; i++)
        if (string_equal(wanted, parcel_columns[i].name))
            found = &parcel_columns[i];
    text_free(&name);
    return found;
}

static void ignore_column(Parcel *parcel, const char *heading)
{
    VEC_EACH(known, &parcel->ignored)
        if (string_equal(*known, heading))
            return;
    if (*heading && parcel->ignored.count < MOST_IGNORED)
        VEC_PUSH(&parcel->ignored, alloc_string(heading));
}

/* A count, perhaps as a spreadsheet dresses it: 1,234 or 1234.00 or 1.234E+03. Else, text. */
static cJSON *count_from(const char *cell)
{
    char *end;
    double count = strtod(cell, &end);
    if (!*end && strpbrk(cell, "eE"))
        return cJSON_CreateNumber(count);
    count = 0;
    for (const char *at = cell; *at;) {
        size_t gap = strspn(at, ".,' \xC2\xA0\xE2\x80\xAF"),
               digits = strspn(at + gap, "0123456789");
        if (gap == 1 && digits && digits < 3 && strspn(at + 1, "0") == strlen(at + 1))
            break;
        if (!digits || (gap && (digits != 3 || at == cell)))
            return cJSON_CreateString(cell);
        for (at += gap; digits; digits--)
            count = 10 * count + (*at++ - '0');
    }
    return cJSON_CreateNumber(count);
}

static bool add_cell(cJSON *json, const ParcelColumn *column, const char *cell, Error *error)
{
    if (json_member(json, column->name))
        return fail(error, "two columns give `%s`; remove one", column->name);
    cJSON *value = !*cell                       ? cJSON_CreateNull()
                   : column->type == CELL_COUNT ? count_from(cell)
                   : column->type == CELL_LIST  ? json_parse(cell, strlen(cell), error)
                                                : cJSON_CreateString(cell);
    cJSON_AddItemToObject(json, column->name, value);
    return value || fail(error, "column `%s`: %s; put it back as it was exported, or empty it",
                         column->name, error->message);
}

static cJSON *add_row(Parcel *parcel, long number)
{
    VEC_PUSH(&parcel->rows, (ParcelRow){cJSON_CreateObject(), number});
    return parcel->rows.at[parcel->rows.count - 1].json;
}

static bool take_object(Parcel *parcel, const cJSON *object, long number, Error *error)
{
    if (!cJSON_IsObject(object))
        return fail(error, "expected an object such as {\"kind\": \"fallacy\", \"text\": \"...\"}");
    cJSON *json = add_row(parcel, number);
    for (const cJSON *member = object->child; member; member = member->next) {
        const ParcelColumn *column = column_find(member->string);
        if (!column)
            ignore_column(parcel, member->string);
        else if (!cJSON_IsString(member) && !json_member(json, column->name))
            cJSON_AddItemToObject(json, column->name, cJSON_Duplicate(member, true));
        else if (!add_cell(json, column, member->valuestring, error))
            return false;
    }
    parcel->exported |= json_string(json, "uid") && json_member(json, "history");
    return true;
}

/* One array of rows, or one row over several lines. */
static bool take_document(Parcel *parcel, const cJSON *document, Error *error)
{
    bool many = cJSON_IsArray(document);
    long number = 0;
    parcel->unit = "item";
    for (const cJSON *item = many ? document->child : document; item; item = item->next)
        if (!take_object(parcel, item, ++number, error))
            return parcel_blame(parcel, number, error);
    return true;
}

static bool read_json(Parcel *parcel, char *text, Error *error)
{
    const char *start = string_skip_space(text);
    if (*start == '[' || string_starts(start, "{\n")) {
        cJSON *document = json_parse(text, strlen(text), error);
        bool ok = document ? take_document(parcel, document, error)
                           : fail(error, "%s: %s; write one object a line, or one array of them",
                                  parcel->name, error->message);
        cJSON_Delete(document);
        return ok;
    }
    long number = 1;
    parcel->unit = "line";
    for (char *line; (line = textfile_next_line(&text)); number++) {
        if (!*string_skip_space(line))
            continue;
        cJSON *object = json_parse(line, strlen(line), error);
        bool ok = object ? take_object(parcel, object, number, error)
                         : fail(error, "%s; each line must be one whole object", error->message);
        cJSON_Delete(object);
        if (!ok)
            return parcel_blame(parcel, number, error);
    }
    return true;
}

static bool is_header(const SheetRow *row, const void *context)
{
    size_t known = 0;
    bool names_a_card = false;
    VEC_EACH(cell, &row->cells) {
        const ParcelColumn *column = column_find(*cell);
        known += column != NULL;
        names_a_card |=
            column && (string_equal(column->name, "text") || string_equal(column->name, "uid"));
    }
    return known >= 2 && names_a_card;
}

typedef VEC(const ParcelColumn *) Header;

/* A row with nothing in the columns that matter is somebody's note, and is passed over. */
static bool take_cells(Parcel *parcel, const Header *header, const SheetRow *row, Error *error)
{
    bool filled = false, ok = true;
    for (size_t i = 0; i < row->cells.count; i++) {
        if (i >= header->count && *row->cells.at[i])
            return fail(error,
                        "column %zu has no heading; put quotes round a cell that holds the "
                        "separator",
                        i + 1);
        filled |= *row->cells.at[i] && header->at[i];
    }
    cJSON *json = filled ? add_row(parcel, row->number) : NULL;
    for (size_t i = 0; json && ok && i < MIN_OF(header->count, row->cells.count); i++) {
        char *cell = sheet_unguard(row->cells.at[i]);
        ok = !header->at[i] || add_cell(json, header->at[i], cell, error);
        free(cell);
    }
    return ok;
}

static bool read_sheet(Parcel *parcel, const char *text, Error *error)
{
    Sheet sheet = {0};
    Header header = {0};
    parcel->unit = "row";
    bool ok = sheet_read(text, is_header, NULL, &sheet, error) ||
              fail(error, "%s, row %ld, %s", parcel->name, sheet.at[sheet.count - 1].number,
                   error->message);
    if (ok && !sheet.count)
        ok = fail(error,
                  "%s has no header; put a row that names the columns `kind` and `text` "
                  "above the entries",
                  parcel->name);
    for (size_t i = 0; ok && i < sheet.at[0].cells.count; i++) {
        const ParcelColumn *column = column_find(sheet.at[0].cells.at[i]);
        VEC_PUSH(&header, column);
        parcel->exported |= column && string_equal(column->name, "history");
        if (!column)
            ignore_column(parcel, sheet.at[0].cells.at[i]);
    }
    for (size_t i = 1; ok && i < sheet.count; i++)
        ok = (column_find(sheet.at[i].cells.at[0]) && is_header(&sheet.at[i], NULL)) ||
             take_cells(parcel, &header, &sheet.at[i], error) ||
             parcel_blame(parcel, sheet.at[i].number, error);
    VEC_FREE(&header);
    sheet_free(&sheet);
    return ok;
}

bool parcel_read(const char *path, ParcelFormat format, Parcel *parcel, Error *error)
{
    *parcel = (Parcel){.name = string_equal(path, "-") ? "standard input" : path};
    Text bytes = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &bytes, error);
    char *text = text_take(&bytes), first = *string_skip_space(text);
    bool json = format == PARCEL_JSONL || (format == PARCEL_EITHER && strchr("{[", first));
    ok = ok && (json ? read_json(parcel, text, error) : read_sheet(parcel, text, error));
    free(text);
    return ok;
}

void parcel_free(Parcel *parcel)
{
    VEC_EACH(row, &parcel->rows)
        cJSON_Delete(row->json);
    VEC_FREE(&parcel->rows);
    VEC_EACH(name, &parcel->ignored)
        free(*name);
    VEC_FREE(&parcel->ignored);
}
