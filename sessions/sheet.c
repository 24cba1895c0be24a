#include "sessions/sheet.h"

#include "search/base/json.h"
#include "search/base/utf8.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

/* How far down a header is looked for. */
enum { MOST_TITLE_LINES = 100 };

#define SPELT_OUT "json:"

typedef struct {
    HeaderTest *is_header;
    const void *context;
    long line, last_header_line;
    char separator;
    Sheet *sheet;
    SheetRow row;
    bool filled;
} Reading;

static void row_free(SheetRow *row)
{
    VEC_EACH(cell, &row->cells)
        free(*cell);
    VEC_FREE(&row->cells);
}

void sheet_free(Sheet *sheet)
{
    VEC_EACH(row, sheet)
        row_free(row);
    VEC_FREE(sheet);
}

static void on_cell(void *bytes, size_t length, void *context)
{
    Reading *reading = context;
    Text cell = {0};
    text_add_bytes(&cell, length ? bytes : "", length);
    if (cell.data[0] != '\'')
        text_trim(&cell);
    reading->filled |= cell.length != 0;
    VEC_PUSH(&reading->row.cells, alloc_string(text_string(&cell)));
    text_free(&cell);
}

static void on_row(int ending, void *context)
{
    Reading *reading = context;
    reading->row.separator = reading->separator;
    if (reading->filled &&
        (reading->sheet->count || reading->is_header(&reading->row, reading->context)))
        VEC_PUSH(reading->sheet, reading->row);
    else
        row_free(&reading->row);
    reading->row = (SheetRow){.number = reading->row.number + 1, .line = reading->line + 1};
    reading->filled = false;
}

/* Left to itself, libcsv would take a separating tab for padding. */
static int is_padding(unsigned char c)
{
    return c == ' ';
}

/* Titles are read leniently. Below the header, a stray quote would swallow the rows after it. */
static bool read_with(const char *text, Reading reading, Error *error)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)reading.separator);
    csv_set_space_func(&parser, is_padding);
    csv_set_blk_size(&parser, 1 << 16);
    bool ok = true;
    reading.row = (SheetRow){.number = 1, .line = reading.line};
    for (; ok && *text && (reading.sheet->count || reading.line <= reading.last_header_line);
         reading.line++) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        ok = csv_parse(&parser, text, length, on_cell, on_row, &reading) == length;
        text += length;
        if (reading.sheet->count)
            csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    }
    if (!ok || csv_fini(&parser, on_cell, on_row, &reading)) {
        ok = fail(error,
                  "column %zu: a quote is out of place or never closed; put the whole cell in "
                  "quotes, and double those inside it",
                  reading.row.cells.count + 1);
        VEC_PUSH(reading.sheet, reading.row);
    }
    csv_free(&parser);
    return ok;
}

/* The line on which the cells pass the limit on values, whichever separator is meant; or 0. */
static long line_past_limit(const char *text)
{
    long line = 1, cells = 0;
    bool quoted = false;
    for (; *(text += strcspn(text, ",;\t\n\"")); line += *text++ == '\n') {
        quoted ^= *text == '"';
        if (!quoted && *text != '"' && ++cells > JSON_MAX_VALUES)
            return line;
    }
    return 0;
}

/* The separator that finds the highest header is the file's: under another, a row of prose may pass
 * for one. */
bool sheet_read(const char *text, HeaderTest *is_header, const void *context, Sheet *sheet,
                Error *error)
{
    long excess = line_past_limit(text);
    if (excess) {
        VEC_PUSH(sheet, (SheetRow){.number = excess, .line = excess});
        return fail(error, "the table passes the limit of %d cells; split it", JSON_MAX_VALUES);
    }
    Reading reading = {is_header, context, .line = 1, .last_header_line = MOST_TITLE_LINES};
    char separators[] = ",;\t";
    if (!strncasecmp(text, "sep=", 4) && text[4] && text[5] == '\n') {
        separators[0] = text[4];
        text += 6;
        reading.line++;
    }
    bool ok = true;
    for (const char *separator = separators; *separator; separator++) {
        Sheet found = {0};
        reading.sheet = &found;
        reading.separator = *separator;
        bool whole = read_with(text, reading, error);
        if (!found.count)
            continue;
        sheet_free(sheet);
        *sheet = found;
        ok = whole;
        reading.last_header_line = found.at->line - 1;
    }
    return ok;
}

/* Whatever could separate cells is quoted, so that a spreadsheet which expects semicolons finds no
 * formula after one. */
void sheet_add_cell(Text *text, const char *cell)
{
    size_t length = strlen(cell);
    if (!strpbrk(cell, ",;\t\n\"") && !string_ends(cell, " ")) {
        text_add(text, cell);
        return;
    }
    size_t room = 2 * length + 2;
    char *quoted = alloc_zeroed(room, 1);
    text_add_bytes(text, quoted, csv_write(quoted, room, cell, length));
    free(quoted);
}

static bool is_word_of_values(const char *word, size_t length)
{
    static const char *const words[] = {
        "e",   "t",    "am",   "pm",     "january",   "february", "march",    "april",
        "may", "june", "july", "august", "september", "october",  "november", "december"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!strncasecmp(words[i], word, length) && (length >= 3 || !words[i][length]))
            return true;
    return false;
}

/* Such as 007, 1/2, 12e34, 50%, 3 Mar and TRUE. */
static bool looks_like_a_value(const char *string)
{
    for (const char *at = string; *at;) {
        size_t length = 0;
        while (is_letter(at[length]))
            length++;
        if (length && !is_word_of_values(at, length))
            return !strcasecmp(string, "true") || !strcasecmp(string, "false");
        at += MAX_OF(length, 1);
    }
    return strpbrk(string, "0123456789") != NULL;
}

/* Its own apostrophes do not count, so 'Tis needs no guard and loses nothing when it is read. */
static bool needs_guard(const char *string)
{
    string += strspn(string, "'");
    return *string && (strchr("=+-@", *string) || is_space(*string) ||
                       is_space(string[strlen(string) - 1]) || looks_like_a_value(string));
}

/* CSV has no way to keep a carriage return, or to hide a control character from a terminal. */
static bool needs_spelling_out(const char *string)
{
    for (const char *at = string; *at;) {
        uint32_t character = utf8_next(&at);
        if (character != '\n' && character != '\t' && utf8_harmless(character) != character)
            return true;
    }
    return string_starts(string, SPELT_OUT "\"");
}

char *sheet_guard(const char *string)
{
    if (!needs_spelling_out(string))
        return string_format("%s%s", needs_guard(string) ? "'" : "", string);
    Text cell = {0};
    cJSON *json = cJSON_CreateString(string);
    text_add(&cell, SPELT_OUT);
    json_print(&cell, json);
    cJSON_Delete(json);
    return text_take(&cell);
}

char *sheet_unguard(const char *cell)
{
    if (!string_starts(cell, SPELT_OUT "\""))
        return alloc_string(cell + (*cell == '\'' && needs_guard(cell)));
    const char *spelt = cell + strlen(SPELT_OUT);
    cJSON *json = json_parse(spelt, strlen(spelt), &(Error){0});
    char *string = alloc_string(json ? json->valuestring : cell);
    cJSON_Delete(json);
    return string;
}
