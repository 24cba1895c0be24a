#include "search/llm/meeting.h"

#include "search/base/json.h"

#include <limits.h>
#include <string.h>

enum { OLLAMA_DEFAULT_CONTEXT = 4096, MODEL_NAMES_BYTES = 100 };

static cJSON *parse_answer(const HttpResult *result, const char *body)
{
    Error ignored;
    return result->status == 200 ? json_parse(body, strlen(body), &ignored) : NULL;
}

static int positive(const cJSON *object, const char *name, int fallback)
{
    int64_t value = json_integer(object, name, 0);
    return value > 0 && value <= INT_MAX ? (int)value : fallback;
}

/* Gemini puts "models/" before a name, and Ollama ":latest" after it. */
static bool names_model(const char *listed, const char *wanted)
{
    if (!listed || !wanted)
        return false;
    if (string_starts(listed, "models/") && string_equal(listed + strlen("models/"), wanted))
        return true;
    size_t length = strlen(wanted);
    return !strncasecmp(listed, wanted, length) &&
           (!listed[length] || string_equal(listed + length, ":latest"));
}

typedef struct {
    size_t count;
    const cJSON *first, *wanted;
    bool has_wildcard;
} Listing;

static Listing read_listing(Endpoint *endpoint, const cJSON *models)
{
    Listing listing = {0};
    size_t shown = 0;
    const cJSON *model;
    text_clear(&endpoint->models);
    cJSON_ArrayForEach(model, models) {
        const char *id = json_string(model, "id");
        if (!id)
            continue;
        if (!listing.count++)
            listing.first = model;
        if (string_equal(id, endpoint->model) ||
            (!listing.wanted && names_model(id, endpoint->model)))
            listing.wanted = model;
        listing.has_wildcard |= string_ends(id, "*");
        if (endpoint->models.length < MODEL_NAMES_BYTES)
            text_addf(&endpoint->models, "%s%s", shown++ ? ", " : "",
                      endpoint_quote(endpoint, id).text);
    }
    if (shown < listing.count)
        text_addf(&endpoint->models, " and %zu more", listing.count - shown);
    return listing;
}

static void adopt_model(Endpoint *endpoint, const cJSON *model)
{
    Text name = {0};
    endpoint_redact(endpoint, &name, json_string(model, "id"), PATH_MAX);
    free(endpoint->model);
    endpoint->model = text_take(&name);
}

static Fault choose_model(Endpoint *endpoint, Listing listing)
{
    if (endpoint->kind == SERVER_UNKNOWN && listing.count)
        endpoint->kind = dialect_of_owner(
            json_string(listing.wanted ? listing.wanted : listing.first, "owned_by"));
    /* A llama-server with one model answers to any name. */
    if (listing.count == 1 && (!endpoint->model || endpoint->kind == SERVER_LLAMA))
        adopt_model(endpoint, listing.wanted = listing.first);

    if (!endpoint->model && !listing.count)
        return fault_make(FAULT_PERMANENT, "%s has no models; load one there, or give --model",
                          endpoint->place);
    if (!endpoint->model)
        return fault_make(FAULT_PERMANENT, "%s has several models; choose with --model from %s",
                          endpoint->place, text_string(&endpoint->models));
    /* Hosted services and gateways also answer to names that they do not list. */
    bool complete = listing.count && !dialects[endpoint->kind].host && !listing.has_wildcard;
    if (!listing.wanted && complete)
        return fault_of_unknown_model(endpoint);

    endpoint->context =
        positive(listing.wanted, "max_model_len", positive(listing.wanted, "context_length", 0));
    return (Fault){0};
}

static Fault do_without_list(const Endpoint *endpoint, const HttpResult *result, const char *body)
{
    int status = result->status;
    bool absent = status == 200 || status == 404 || status == 405 || status == 501;
    if (endpoint->model && (absent || status == 400 || status == 403))
        return (Fault){0};
    if (!absent)
        return fault_of_complaint(endpoint, result, body, 0);
    return fault_make(FAULT_PERMANENT, "%s gives no list of models; %s, or give --model",
                      endpoint->place, fault_url_remedy(endpoint));
}

static Fault hear_models(Endpoint *endpoint, const HttpResult *result, const char *body)
{
    cJSON *json = parse_answer(result, body);
    const cJSON *models = cJSON_IsArray(json) ? json : json_member(json, "data");
    Fault fault = models ? choose_model(endpoint, read_listing(endpoint, models))
                         : do_without_list(endpoint, result, body);
    cJSON_Delete(json);
    return fault;
}

static bool may_be_llama(const Endpoint *endpoint)
{
    return endpoint->kind == SERVER_LLAMA || endpoint->kind == SERVER_UNKNOWN;
}

static Fault hear_properties(Endpoint *endpoint, const HttpResult *result, const char *body)
{
    /* llama-server lists its models to anyone, so this is where a bad key first shows. */
    if (result->status == 401 && endpoint->kind == SERVER_LLAMA)
        return fault_of_complaint(endpoint, result, body, 0);
    cJSON *json = parse_answer(result, body);
    const cJSON *settings = json_member(json, "default_generation_settings");
    if (settings) {
        endpoint->kind = SERVER_LLAMA;
        endpoint->slots = positive(json, "total_slots", 0);
        endpoint->context = positive(settings, "n_ctx", 0);
    }
    cJSON_Delete(json);
    return (Fault){0};
}

static bool may_be_ollama(const Endpoint *endpoint)
{
    return endpoint->kind == SERVER_OLLAMA || endpoint->kind == SERVER_UNKNOWN;
}

/* Ollama tells a model's context only while the model is loaded. */
static Fault hear_running(Endpoint *endpoint, const HttpResult *result, const char *body)
{
    cJSON *json = parse_answer(result, body);
    const cJSON *model, *models = json_member(json, "models");
    if (cJSON_IsArray(models) && cJSON_GetArraySize(json) == 1)
        endpoint->kind = SERVER_OLLAMA;
    if (endpoint->kind == SERVER_OLLAMA)
        endpoint->context = OLLAMA_DEFAULT_CONTEXT;
    cJSON_ArrayForEach(model, models)
        if (names_model(json_string(model, "name"), endpoint->model))
            endpoint->context = positive(model, "context_length", endpoint->context);
    cJSON_Delete(json);
    return (Fault){0};
}

static const MeetingQuestion questions[] = {
    {"/models", .hear = hear_models},
    {"/props", .from_root = true, .optional = true, may_be_llama, hear_properties},
    {"/api/ps", .from_root = true, .optional = true, may_be_ollama, hear_running},
};

const MeetingQuestion *meeting_next(const Endpoint *endpoint, const MeetingQuestion *previous)
{
    const MeetingQuestion *end = questions + COUNT_OF(questions);
    for (const MeetingQuestion *next = previous ? previous + 1 : questions; next < end; next++)
        if (!next->applies || next->applies(endpoint))
            return next;
    return NULL;
}
