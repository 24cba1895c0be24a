#include "sessions/import/rows.h"

#include "search/base/utf8.h"

#include <string.h>

enum { EXACT_DIGITS = 15, QUOTED_BYTES = 16 };

/* cJSON says neither where a value ends nor what was wrong with it, so a scanner goes first. It
 * checks the grammar of one row and copies it, in strict JSON, to `row`. */
typedef struct {
    const char *at;
    long line, last_line; /* of `at`, and of the last token that was taken */
    long values;
    bool counting; /* it only checks, and copies nothing */
    Text row;
    Text closers;         /* of the brackets that are open, innermost last */
    const char *expected; /* after a failure */
} Scanner;

static bool expect(Scanner *scanner, const char *what)
{
    scanner->expected = what;
    return false;
}

static char peek(Scanner *scanner)
{
    for (; is_space(*scanner->at); scanner->at++)
        scanner->line += *scanner->at == '\n';
    return *scanner->at;
}

/* Moves past a token, copying it or what stands for it. */
static bool take(Scanner *scanner, size_t length, const char *instead)
{
    if (!scanner->counting)
        text_add_bytes(&scanner->row, instead ? instead : scanner->at,
                       instead ? strlen(instead) : length);
    scanner->at += length;
    scanner->last_line = scanner->line;
    return true;
}

static bool take_if(Scanner *scanner, char mark)
{
    return peek(scanner) == mark && take(scanner, 1, NULL);
}

static bool scan_string(Scanner *scanner)
{
    take(scanner, 1, NULL);
    for (;;) {
        take(scanner, strcspn(scanner->at, "\"\\\n"), NULL);
        const char *at = scanner->at;
        if (*at == '"')
            return take(scanner, 1, NULL);
        if (*at != '\\' || !at[1])
            return expect(scanner, "a closing quote");
        if (!strchr("\"\\/bfnrtu", at[1]))
            return expect(scanner, "a JSON escape (a backslash is written `\\\\`)");
        take(scanner, 2, NULL);
    }
}

static bool scan_number(Scanner *scanner)
{
    const char *digits = scanner->at + (*scanner->at == '-');
    size_t whole = strspn(digits, "0123456789");
    if (!whole)
        return expect(scanner, "a value");
    size_t rest = strspn(digits + whole, "0123456789+-.eE");
    const char *quote = whole > EXACT_DIGITS && !rest ? "\"" : "";
    take(scanner, 0, quote);
    take(scanner, (size_t)(digits - scanner->at) + whole + rest, NULL);
    return take(scanner, 0, quote);
}

static bool scan_scalar(Scanner *scanner)
{
    static const struct {
        const char *word, *instead;
    } words[] = {
        {"true"}, {"false"}, {"null"}, {"NaN", "null"}, {"Infinity", "null"}, {"-Infinity", "null"},
    };
    if (*scanner->at == '"')
        return scan_string(scanner);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (string_starts(scanner->at, words[i].word))
            return take(scanner, strlen(words[i].word), words[i].instead);
    return scan_number(scanner);
}

static char closer(const Scanner *scanner)
{
    const Text *closers = &scanner->closers;
    return (char)(closers->length ? closers->data[closers->length - 1] : '\0');
}

static bool scan_name(Scanner *scanner)
{
    if (peek(scanner) != '"')
        return expect(scanner, "a name in double quotes");
    return scan_string(scanner) && (take_if(scanner, ':') || expect(scanner, "`:`"));
}

static bool scan_row(Scanner *scanner)
{
    text_clear(&scanner->row);
    for (;;) {
        if (++scanner->values > JSON_MAX_VALUES)
            return expect(scanner, "at most 5,000,000 values in one file");
        if (closer(scanner) == '}' && !scan_name(scanner))
            return false;
        char first = peek(scanner);
        if (first == '{' || first == '[') {
            if (scanner->closers.length == JSON_MAX_DEPTH)
                return expect(scanner, "JSON nested at most 1,000 deep");
            take(scanner, 1, NULL);
            text_add_char(&scanner->closers, first == '{' ? '}' : ']');
            if (peek(scanner) != closer(scanner))
                continue;
        } else if (!scan_scalar(scanner)) {
            return false;
        }
        while (closer(scanner) && take_if(scanner, closer(scanner)))
            text_truncate(&scanner->closers, scanner->closers.length - 1);
        if (!closer(scanner))
            return true;
        if (!take_if(scanner, ','))
            return expect(scanner, closer(scanner) == '}' ? "`,` or `}`" : "`,` or `]`");
    }
}

/* A row that was cut short is noticed only at the next row, or at the end of the file. The fault is
 * then on the line before. */
static bool complain(const Scanner *scanner, const char *path, Error *error)
{
    const char *at = scanner->at;
    bool next_row = *at == '{' && scanner->line > scanner->last_line && at[-1] == '\n';
    if (!*at || *at == '\n' || next_row)
        return fail(error, "%s:%ld: not valid JSON: expected %s before the end of the line", path,
                    scanner->last_line, scanner->expected);
    size_t shown = MIN_OF(utf8_prefix(at, QUOTED_BYTES), strcspn(at, "\n"));
    return fail(error, "%s:%ld: not valid JSON: expected %s, but found `%.*s`", path, scanner->line,
                scanner->expected, (int)shown, at);
}

static bool add_row(Scanner *scanner, const char *path, Rows *rows, Error *error)
{
    peek(scanner);
    Row row = {.line = scanner->line};
    if (!scan_row(scanner))
        return complain(scanner, path, error);
    if (scanner->counting)
        return true;
    row.json = json_parse(scanner->row.data, scanner->row.length, error);
    if (!row.json)
        return fail(error, "%s:%ld: not valid JSON: expected well-formed numbers in this row", path,
                    row.line);
    VEC_PUSH(rows, row);
    return true;
}

static bool add_array(Scanner *scanner, const char *path, Rows *rows, Error *error)
{
    while (!take_if(scanner, ']')) {
        if (!add_row(scanner, path, rows, error))
            return false;
        if (peek(scanner) != ']' && !take_if(scanner, ',')) {
            expect(scanner, "`,` or `]`");
            return complain(scanner, path, error);
        }
    }
    return true;
}

static bool scan_file(Scanner scanner, const char *path, Rows *rows, Error *error)
{
    bool ok = true;
    while (ok && peek(&scanner))
        ok = take_if(&scanner, '[') ? add_array(&scanner, path, rows, error)
                                    : add_row(&scanner, path, rows, error);
    text_free(&scanner.row);
    text_free(&scanner.closers);
    return ok;
}

/* A text that is long enough to hold too many values has them counted before any takes memory. */
bool rows_parse(const char *text, const char *path, long line, Rows *rows, Error *error)
{
    Scanner scanner = {.at = text, .line = line, .last_line = line}, counter = scanner;
    counter.counting = true;
    return (strlen(text) <= 2 * (size_t)JSON_MAX_VALUES || scan_file(counter, path, rows, error)) &&
           scan_file(scanner, path, rows, error);
}

/* Words may well open with a bracket, but not with a bracket and a quoted name. */
bool rows_look_like_json(const char *path, const char *text)
{
    text = string_skip_space(text);
    bool named = string_ends(path, ".json") || string_ends(path, ".jsonl");
    const char *object = *text == '[' ? string_skip_space(text + 1) : text;
    return *text && (named || (*object == '{' && *string_skip_space(object + 1) == '"'));
}

void rows_free(Rows *rows)
{
    VEC_EACH(row, rows)
        cJSON_Delete(row->json);
    VEC_FREE(rows);
}
