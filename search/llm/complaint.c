#include "search/llm/complaint.h"

#include "search/base/json.h"

#include <string.h>

static void add_phrase(Text *text, const char *phrase)
{
    if (phrase && *phrase)
        text_addf(text, "%s%s", text->length ? " " : "", phrase);
}

/* Google's way: a list of typed records. */
static void read_details(Complaint *complaint, const cJSON *details)
{
    const cJSON *detail, *violation;
    cJSON_ArrayForEach(detail, details) {
        const char *delay = json_string(detail, "retryDelay");
        double seconds = delay ? strtod(delay, NULL) : 0;
        if (seconds > 0)
            complaint->delay_ms = (int64_t)(MIN_OF(seconds, INT32_MAX) * 1000);
        add_phrase(&complaint->labels, json_string(detail, "reason"));
        const cJSON *violations = json_member(detail, "violations");
        cJSON_ArrayForEach(violation, violations)
            add_phrase(&complaint->labels, json_string(violation, "quotaId"));
    }
}

/* FastAPI's way: a string, or a list of places in the request and what is wrong with each. */
static void read_validation(Complaint *complaint, const cJSON *detail)
{
    add_phrase(&complaint->message, cJSON_GetStringValue(detail));
    add_phrase(&complaint->message, json_string(detail, "message"));
    const cJSON *first = cJSON_GetArrayItem(detail, 0), *place = json_member(first, "loc"), *step;
    cJSON_ArrayForEach(step, place)
        add_phrase(&complaint->message, cJSON_GetStringValue(step));
    add_phrase(&complaint->message, json_string(first, "msg"));
}

static void read_json(Complaint *complaint, const cJSON *json)
{
    if (cJSON_IsArray(json))
        json = json->child;
    const cJSON *choice = cJSON_GetArrayItem(json_member(json, "choices"), 0);
    const cJSON *error = json_member(json_member(choice, "error") ? choice : json, "error");
    add_phrase(&complaint->message, cJSON_GetStringValue(error));
    if (!cJSON_IsObject(error))
        error = json;

    add_phrase(&complaint->message, json_string(error, "message"));
    add_phrase(&complaint->message, json_string(json_member(error, "metadata"), "raw"));
    add_phrase(&complaint->labels, json_string(error, "code"));
    add_phrase(&complaint->labels, json_string(error, "type"));
    add_phrase(&complaint->parameter, json_string(error, "param"));
    read_validation(complaint, json_member(error, "detail"));
    read_details(complaint, json_member(error, "details"));
    if (json_member(json_member(error, "metadata"), "flagged_input"))
        add_phrase(&complaint->labels, "moderation");

    int64_t code = json_integer(error, "code", 0);
    complaint->status = code >= 400 && code < 600 ? (int)code : 0;
}

Complaint complaint_read(const char *body)
{
    Complaint complaint = {0};
    Error ignored;
    body = string_skip_space(body);
    cJSON *json = json_parse(body, strlen(body), &ignored);
    read_json(&complaint, json);
    cJSON_Delete(json);
    if (!complaint.message.length && *body != '<')
        text_add(&complaint.message, body);
    return complaint;
}

static bool holds_any(const Text *text, const char *const *phrases)
{
    while (*phrases && !strcasestr(text_string(text), *phrases))
        phrases++;
    return *phrases;
}

bool complaint_is(const Complaint *complaint, const char *const *labels)
{
    return holds_any(&complaint->labels, labels);
}

bool complaint_says(const Complaint *complaint, const char *const *phrases)
{
    return holds_any(&complaint->message, phrases);
}

void complaint_free(Complaint *complaint)
{
    text_free(&complaint->message);
    text_free(&complaint->labels);
    text_free(&complaint->parameter);
}
