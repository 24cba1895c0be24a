#include "sessions/codec.h"

#include "search/core/schema.h"

#include <inttypes.h>
#include <math.h>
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

/* What is left out reads back as it was. A key and a score are always written. */
static bool is_left_out(const Event *event, const Field *field)
{
    switch (field->type) {
    case FIELD_FLAG:
        return !FIELD_OF(const bool, event, field);
    case FIELD_REAL:
        return !isfinite(FIELD_OF(const double, event, field));
    case FIELD_TEXT:
    case FIELD_BULK:
        return !FIELD_OF(const char *, event, field);
    case FIELD_KEY:
    case FIELD_SCORE:
        return false;
    default:
        return field->use == FIELD_OPTIONAL && !number_in(event, field);
    }
}

static void write_value(Text *line, const Event *event, const Field *field)
{
    switch (field->type) {
    case FIELD_FLAG:
        text_add(line, "true");
        break;
    case FIELD_KEY:
        text_addf(line, "\"%" PRIx64 "\"", FIELD_OF(const uint64_t, event, field));
        break;
    case FIELD_REAL:
        text_addf(line, "%.17g", FIELD_OF(const double, event, field));
        break;
    case FIELD_CHOICE:
        json_print_string(line, field->choices[number_in(event, field)]);
        break;
    case FIELD_TEXT:
    case FIELD_BULK:
        json_print_string(line, FIELD_OF(const char *, event, field));
        break;
    default:
        if (field->type == FIELD_SCORE && number_in(event, field) == SCORE_NONE)
            text_add(line, "null");
        else
            text_add_integer(line, number_in(event, field));
    }
}

/* Building a cJSON object for each event would cost more than the search does. */
void codec_write(Text *lines, const Event *event)
{
    text_add(lines, "{\"event\":");
    json_print_string(lines, schemas[event->type].name);
    for (const Field *field = schemas[event->type].fields; field->name; field++) {
        if (is_left_out(event, field))
            continue;
        text_add(lines, ",\"");
        text_add(lines, field->name);
        text_add(lines, "\":");
        write_value(lines, event, field);
    }
    text_add(lines, "}\n");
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
static const char *read_field(const cJSON *json, const cJSON *value, Event *event,
                              const Field *field)
{
    const char *string = cJSON_GetStringValue(value);
    int64_t number = string ? INT64_MIN : json_integer(json, field->name, INT64_MIN);
    switch (field->type) {
    case FIELD_FLAG:
        FIELD_OF(bool, event, field) = cJSON_IsTrue(value);
        return cJSON_IsBool(value) ? NULL : "true or false";
    case FIELD_COUNT:
        FIELD_OF(int64_t, event, field) = number;
        return number >= 0 && number <= MAX_COUNT ? NULL : "a count";
    case FIELD_REAL:
        FIELD_OF(double, event, field) = cJSON_GetNumberValue(value);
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
    while (event->type < EVENT_TYPE_COUNT &&
           (*schemas[event->type].name != *name || !string_equal(schemas[event->type].name, name)))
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
        const char *expected = read_field(json, value, event, field);
        if (expected)
            return fail(error, "`%s` of a %s event must be %s", field->name, name, expected);
    }
    return true;
}
