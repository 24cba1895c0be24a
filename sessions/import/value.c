#include "sessions/import/value.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const cJSON *member(const cJSON *object, const char *name, size_t length)
{
    const cJSON *found = NULL;
    for (const cJSON *at = cJSON_IsObject(object) ? object->child : NULL; at; at = at->next)
        if (!strncasecmp(at->string, name, length) && !at->string[length])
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

bool value_number(const cJSON *value, double *number)
{
    double read = cJSON_GetNumberValue(value);
    if (cJSON_IsString(value)) {
        cJSON *quoted = strlen(value->valuestring) < 64 && !strpbrk(value->valuestring, "[{")
                            ? cJSON_ParseWithOpts(value->valuestring, NULL, true)
                            : NULL;
        read = cJSON_GetNumberValue(quoted);
        cJSON_Delete(quoted);
    }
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
    return value_text(
        value_first(row, NAMES("id", "unique_id", "qid", "uuid", "idx", "question_id", "index")));
}
