#include "sessions/codec.h"

#include "search/core/schema.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* No sum of counts read from a file can overflow below this. */
#define MAX_COUNT INT64_C(1000000000000)

enum { KEY_DIGITS = 16 };

static int64_t number_in(const Event *event, const Field *field)
{
    switch (field->type) {
    case FIELD_COUNT:
        return FIELD_OF(const int64_t, event, field);
    case FIELD_SCORE:
    case FIELD_BIAS:
        return FIELD_OF(const Score, event, field);
    default:
        return FIELD_OF(const uint32_t, event, field);
    }
}

static void write_field(cJSON *json, const Event *event, const Field *field)
{
    bool always = field->use != FIELD_OPTIONAL;
    char digits[32];
    switch (field->type) {
    case FIELD_FLAG:
        if (FIELD_OF(const bool, event, field))
            cJSON_AddTrueToObject(json, field->name);
        break;
    case FIELD_KEY:
        snprintf(digits, sizeof digits, "%" PRIx64, FIELD_OF(const uint64_t, event, field));
        json_add_string(json, field->name, digits);
        break;
    case FIELD_REAL:
        snprintf(digits, sizeof digits, "%.17g", FIELD_OF(const double, event, field));
        if (isfinite(FIELD_OF(const double, event, field)))
            cJSON_AddRawToObject(json, field->name, digits);
        break;
    case FIELD_CHOICE:
        if (always || number_in(event, field))
            json_add_string(json, field->name, field->choices[number_in(event, field)]);
        break;
    case FIELD_TEXT:
    case FIELD_BULK:
        if (FIELD_OF(const char *, event, field))
            json_add_string(json, field->name, FIELD_OF(const char *, event, field));
        break;
    case FIELD_SCORE:
        if (number_in(event, field) == SCORE_NONE)
            cJSON_AddNullToObject(json, field->name);
        else
            json_add_integer(json, field->name, number_in(event, field));
        break;
    default:
        if (always || number_in(event, field))
            json_add_integer(json, field->name, number_in(event, field));
    }
}

void codec_write(Text *lines, const Event *event)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "event", schemas[event->type].name);
    for (const Field *field = schemas[event->type].fields; field->name; field++)
        write_field(json, event, field);
    json_print(lines, json);
    text_add_char(lines, '\n');
    cJSON_Delete(json);
}

static bool read_key(const char *digits, uint64_t *key)
{
    if (!digits || !*digits || strlen(digits) > KEY_DIGITS ||
        digits[strspn(digits, "0123456789abcdef")])
        return false;
    *key = strtoull(digits, NULL, 16);
    return true;
}

/* Returns what was expected of the field, or NULL if it is good. */
static const char *read_field(const cJSON *json, Event *event, const Field *field)
{
    const char *string = json_string(json, field->name);
    int64_t number = json_integer(json, field->name, INT64_MIN);
    switch (field->type) {
    case FIELD_FLAG:
        FIELD_OF(bool, event, field) = cJSON_IsTrue(json_member(json, field->name));
        return cJSON_IsBool(json_member(json, field->name)) ? NULL : "true or false";
    case FIELD_COUNT:
        FIELD_OF(int64_t, event, field) = number;
        return number >= 0 && number <= MAX_COUNT ? NULL : "a count";
    case FIELD_REAL:
        FIELD_OF(double, event, field) = cJSON_GetNumberValue(json_member(json, field->name));
        return isfinite(FIELD_OF(double, event, field)) ? NULL : "a number";
    case FIELD_KEY:
        return read_key(string, &FIELD_OF(uint64_t, event, field)) ? NULL : "hexadecimal text";
    case FIELD_CHOICE:
        number = string_index(field->choices, string);
        FIELD_OF(uint32_t, event, field) = (uint32_t)number;
        return number >= 0 ? NULL : "one of the names in prism-session(5)";
    case FIELD_SCORE:
    case FIELD_BIAS:
        FIELD_OF(Score, event, field) = (Score)number;
        return number <= SCORE_ONE && number >= (field->type == FIELD_BIAS ? -SCORE_ONE : 0)
                   ? NULL
                   : "a score in millionths";
    case FIELD_TEXT:
    case FIELD_BULK:
        FIELD_OF(const char *, event, field) = string;
        return string ? NULL : "a string";
    default:
        FIELD_OF(uint32_t, event, field) = (uint32_t)number;
        return number >= 0 && number < NODE_NONE ? NULL : "an id";
    }
}

bool codec_read(const cJSON *json, Event *event, Error *error)
{
    const char *name = json_string(json, "event");
    memset(event, 0, sizeof *event);
    if (!name)
        return fail(error, "expected an object with an `event`");
    while (event->type < EVENT_TYPE_COUNT && !string_equal(schemas[event->type].name, name))
        event->type++;
    if (event->type == EVENT_TYPE_COUNT)
        return fail(error, "unknown event `%s`; a newer prism may have written it", name);

    for (const Field *field = schemas[event->type].fields; field->name; field++) {
        const cJSON *value = json_member(json, field->name);
        if (field->use == FIELD_OPTIONAL && (!value || cJSON_IsNull(value))) {
            if (field->type == FIELD_SCORE)
                FIELD_OF(Score, event, field) = SCORE_NONE;
            if (field->type == FIELD_REAL)
                FIELD_OF(double, event, field) = NAN;
            continue;
        }
        const char *expected = read_field(json, event, field);
        if (expected)
            return fail(error, "`%s` of a %s event must be %s", field->name, name, expected);
    }
    return true;
}
