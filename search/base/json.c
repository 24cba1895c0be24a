#include "search/base/json.h"

#include "search/base/path.h"
#include "search/base/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The code unit of a \uXXXX escape at `at`, or -1. */
static long escape_at(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Steps over the escape at `at`, mending it if cJSON would mishandle it. */
static char *mend_escape(char *at, const char *end)
{
    if (end - at < 6 || at[1] != 'u')
        return at + MIN_OF(2, end - at);
    long unit = escape_at(at, end), next = escape_at(at + 6, end);
    if (unit >= 0xD800 && unit < 0xDC00 && next >= 0xDC00 && next < 0xE000)
        return at + 12;
    if (unit < 0 && memchr(at + 2, '"', 4))
        return at + 2;
    if (unit <= 0 || (unit >= 0xD800 && unit < 0xE000))
        for (int i = 0; i < 4; i++)
            at[2 + i] = "fffd"[i];
    /* What stood for digits may have ended in the start of a character. */
    for (char *rest = at + 6; unit < 0 && rest < end && utf8_is_continuation((unsigned char)*rest);
         rest++)
        *rest = '?';
    return at + 6;
}

/* Checks the limits before cJSON spends memory, and mends escapes in place. */
static bool prepare(char *at, const char *end, Error *error)
{
    long depth = 0, values = 1;
    bool quoted = false;
    while (at < end) {
        if (quoted && *at == '\\') {
            at = mend_escape(at, end);
            continue;
        }
        char c = *at++;
        if (!c)
            return fail(error, "not JSON: it holds a NUL byte");
        quoted ^= c == '"';
        if (quoted)
            continue;
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        values += c == ',' || c == '[' || c == '{';
        if (depth > JSON_MAX_DEPTH)
            return fail(error, "JSON nested more than %d deep", JSON_MAX_DEPTH);
        if (values > JSON_MAX_VALUES)
            return fail(error, "more than %d values in one JSON document", JSON_MAX_VALUES);
    }
    return true;
}

/* So short a document is within the limits, and with no escape it has nothing to mend. */
static bool is_harmless(const Text *document)
{
    return document->length <= JSON_MAX_DEPTH && strcspn(document->data, "\\") == document->length;
}

cJSON *json_parse(const char *bytes, size_t length, Error *error)
{
    Text copy = {0};
    text_add_bytes(&copy, bytes, length);
    cJSON *json = NULL;
    if (is_harmless(&copy) || prepare(copy.data, copy.data + length, error)) {
        const char *stop = copy.data;
        json = cJSON_ParseWithLengthOpts(copy.data, length + 1, &stop, true);
        if (!json)
            fail(error, "not valid JSON at byte %td", stop - copy.data + 1);
    }
    text_free(&copy);
    return json;
}

const cJSON *json_member(const cJSON *object, const char *name)
{
    /* Opening a session is mostly look-ups, and the first letter settles nearly all. */
    const cJSON *member = name && cJSON_IsObject(object) ? object->child : NULL;
    while (member && !(member->string && *member->string == *name && !strcmp(member->string, name)))
        member = member->next;
    return member;
}

const char *json_string(const cJSON *object, const char *name)
{
    return cJSON_GetStringValue(json_member(object, name));
}

int64_t json_integer(const cJSON *object, const char *name, int64_t fallback)
{
    double value = cJSON_GetNumberValue(json_member(object, name));
    bool exact = value >= -0x1p53 && value <= 0x1p53 && value == (double)(int64_t)value;
    return exact ? (int64_t)value : fallback;
}

static void attach(cJSON *parent, const char *name, cJSON *value)
{
    if (name)
        cJSON_AddItemToObject(parent, name, value);
    else
        cJSON_AddItemToArray(parent, value);
}

void json_add_string(cJSON *parent, const char *name, const char *string)
{
    attach(parent, name, string ? cJSON_CreateString(string) : cJSON_CreateNull());
}

void json_add_integer(cJSON *parent, const char *name, int64_t value)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    attach(parent, name, cJSON_CreateRaw(digits));
}

/* Adds the character at `*cursor`, which is not printable ASCII, and moves past it. */
static void print_unusual(Text *text, const char **cursor)
{
    uint32_t character = utf8_next(cursor);
    if (character && utf8_harmless(character) != character)
        text_addf(text, "\\u%04" PRIx32, character);
    else if (character)
        utf8_add(text, character);
}

void json_print(Text *text, const cJSON *json)
{
    char *printed = cJSON_PrintUnformatted(json);
    if (!printed)
        abort();
    for (const char *at = printed; *at;) {
        const char *plain = at;
        while (*at >= ' ' && *at < 0x7F)
            at++;
        text_add_bytes(text, plain, (size_t)(at - plain));
        print_unusual(text, &at);
    }
    cJSON_free(printed);
}

void json_print_string(Text *text, const char *string)
{
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    text_add_char(text, '"');
    for (const char *at = string; *at;) {
        const char *plain = at;
        while (*at >= ' ' && *at < 0x7F && *at != '"' && *at != '\\')
            at++;
        text_add_bytes(text, plain, (size_t)(at - plain));
        const char *escape = *at ? strchr(escaped, *at) : NULL;
        if (escape)
            text_add(text, (char[]){'\\', letters[escape - escaped], '\0'});
        else
            print_unusual(text, &at);
        at += escape != NULL;
    }
    text_add_char(text, '"');
}

bool json_write_line(int fd, const cJSON *json)
{
    Text line = {0};
    json_print(&line, json);
    text_add_char(&line, '\n');
    bool ok = write_all(fd, line.data, line.length);
    text_free(&line);
    return ok;
}
