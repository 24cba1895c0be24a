#include "sessions/import/value.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static char folded(char c)
{
    return c == ' ' ? '_' : to_lower(c);
}

static bool is_named(const char *key, const char *name, size_t length)
{
    key = string_skip_space(key);
    for (size_t i = 0; i < length; i++)
        if (folded(key[i]) != folded(name[i]))
            return false;
    return !*string_skip_space(key + length);
}

static const cJSON *member(const cJSON *object, const char *name, size_t length)
{
    const cJSON *found = NULL;
    for (const cJSON *at = cJSON_IsObject(object) ? object->child : NULL; at; at = at->next)
        if (is_named(at->string, name, length))
            if (!found || !strncmp(at->string, name, length))
                found = at;
    return found;
}

const cJSON *value_at(const cJSON *row, const char *name)
{
    for (;;) {
        const cJSON *found = member(row, name, strlen(name));
        const char *dot = strchr(name, '.');
        if (found || !dot)
            return found;
        row = member(row, name, (size_t)(dot - name));
        name = dot + 1;
    }
}

const cJSON *value_first(const cJSON *row, const char *const *names)
{
    for (; *names; names++) {
        const cJSON *value = value_at(row, *names);
        if (value && !cJSON_IsNull(value))
            return value;
    }
    return NULL;
}

const cJSON *value_head(const cJSON *list)
{
    return list && cJSON_IsArray(list) ? list->child : NULL;
}

char *value_text(const cJSON *value)
{
    Text text = {0};
    if (cJSON_IsString(value))
        text_add(&text, value->valuestring);
    else if (cJSON_IsNumber(value) && isfinite(value->valuedouble))
        text_addf(&text, "%.15g", value->valuedouble);
    else if (cJSON_IsBool(value))
        text_add(&text, cJSON_IsTrue(value) ? "yes" : "no");
    text_trim(&text);
    if (text.length)
        return text_take(&text);
    text_free(&text);
    return NULL;
}

/* NaN if it is not one. */
static double number_in(const char *string)
{
    cJSON *json = strlen(string) < 64 && !strpbrk(string, "[{")
                      ? cJSON_ParseWithOpts(string, NULL, true)
                      : NULL;
    double number = cJSON_GetNumberValue(json);
    cJSON_Delete(json);
    return number;
}

bool value_number(const cJSON *value, double *number)
{
    double read =
        cJSON_IsString(value) ? number_in(value->valuestring) : cJSON_GetNumberValue(value);
    if (!isfinite(read))
        return false;
    *number = read;
    return true;
}

bool value_integer(const cJSON *value, int64_t *integer)
{
    double number;
    if (!value_number(value, &number) || number != floor(number) || fabs(number) > 0x1p53)
        return false;
    *integer = (int64_t)number;
    return true;
}

bool value_count(const cJSON *value, int64_t *count)
{
    return value_integer(value, count) && *count >= 0;
}

char *value_id(const cJSON *row)
{
    return value_text(value_first(
        row, NAMES("id", "unique_id", "qid", "uuid", "idx", "question_id", "record_id", "index")));
}

/* Ids too long for a double are the same only if their digits are. */
static bool same_number(const char *a, const char *b)
{
    double number = number_in(a);
    return number == number_in(b) && fabs(number) < 0x1p53;
}

static const char *after_first_word(const char *string)
{
    const char *end = string;
    while (is_letter(*end))
        end++;
    return is_space(*end) ? end : string;
}

bool value_matches(const cJSON *value, const char *wanted)
{
    Text text = {0};
    if (cJSON_IsString(value))
        text_add(&text, value->valuestring);
    else if (value)
        json_print(&text, value);
    text_trim(&text);
    const char *said = text_string(&text);
    bool same = !strcasecmp(said, wanted) || same_number(after_first_word(said), wanted);
    text_free(&text);
    return value && same;
}
