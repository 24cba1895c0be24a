#include "search/llm/dialect.h"

#include "search/base/json.h"
#include "search/base/utf8.h"

#include <string.h>

enum {
    COMMON = PARAMETER_MAX_TOKENS | PARAMETER_STREAM | PARAMETER_STREAM_OPTIONS |
             PARAMETER_TEMPERATURE | PARAMETER_SEED | PARAMETER_STOP | PARAMETER_LOGPROBS,
    TOKEN_LIMITS = PARAMETER_MAX_TOKENS | PARAMETER_MAX_COMPLETION_TOKENS,
    THINKING_OFF = PARAMETER_TEMPLATE_KWARGS | PARAMETER_REASONING_EFFORT | PARAMETER_REASONING |
                   PARAMETER_THINKING,
    MOST_ALTERNATIVES = 20,
};

const Dialect dialects[SERVER_COUNT] = {
    [SERVER_UNKNOWN] = {"OpenAI-compatible server", .adds = PARAMETER_TEMPLATE_KWARGS},
    [SERVER_LLAMA] = {"llama-server", .owner = "llamacpp",
                      .adds = PARAMETER_TEMPLATE_KWARGS | PARAMETER_TIMINGS,
                      .prefill = PREFILL_PLAIN},
    [SERVER_VLLM] = {"vLLM", .owner = "vllm",
                     .adds = PARAMETER_TEMPLATE_KWARGS | PARAMETER_RUNNING_USAGE,
                     .prefill = PREFILL_CONTINUE},
    [SERVER_SGLANG] = {"SGLang", .owner = "sglang",
                       .adds = PARAMETER_TEMPLATE_KWARGS | PARAMETER_REASONING_EFFORT,
                       .prefill = PREFILL_CONTINUE},
    [SERVER_OLLAMA] = {"Ollama", .owner = "library", .adds = PARAMETER_REASONING_EFFORT},
    [SERVER_LM_STUDIO] = {"LM Studio", .owner = "organization_owner",
                          .adds = PARAMETER_TEMPLATE_KWARGS | PARAMETER_REASONING_EFFORT},
    [SERVER_OPENAI] = {"OpenAI", .host = "api.openai.com",
                       .adds = PARAMETER_MAX_COMPLETION_TOKENS | PARAMETER_REASONING_EFFORT,
                       .lacks = PARAMETER_MAX_TOKENS},
    [SERVER_GEMINI] = {"Gemini", .host = "generativelanguage.googleapis.com", .owner = "google",
                       .adds = PARAMETER_REASONING_EFFORT,
                       .lacks = PARAMETER_SEED | PARAMETER_LOGPROBS},
    [SERVER_OPENROUTER] = {"OpenRouter", .host = "openrouter.ai", .adds = PARAMETER_REASONING},
    [SERVER_DEEPSEEK] = {"DeepSeek", .host = "api.deepseek.com", .owner = "deepseek",
                         .adds = PARAMETER_THINKING, .lacks = PARAMETER_SEED,
                         .prefill = PREFILL_PREFIX},
};

static const struct {
    Parameter parameter;
    const char *name;
    const char *alias;    /* another word for it in a server's complaint */
    const char *constant; /* its value as JSON, if that never varies */
} parameter_table[] = {
    {PARAMETER_MAX_TOKENS, "max_tokens", NULL, NULL},
    {PARAMETER_MAX_COMPLETION_TOKENS, "max_completion_tokens", NULL, NULL},
    {PARAMETER_STREAM, "stream", NULL, "true"},
    {PARAMETER_STREAM_OPTIONS, "stream_options", "include_usage", NULL},
    {PARAMETER_TEMPERATURE, "temperature", NULL, NULL},
    {PARAMETER_SEED, "seed", NULL, NULL},
    {PARAMETER_STOP, "stop", "stop_sequences", NULL},
    {PARAMETER_LOGPROBS, "logprobs", "top_logprobs", "true"},
    {PARAMETER_TIMINGS, "timings_per_token", NULL, "true"},
    {PARAMETER_RUNNING_USAGE, "continuous_usage_stats", NULL, NULL},
    {PARAMETER_TEMPLATE_KWARGS, "chat_template_kwargs", "enable_thinking",
     "{\"enable_thinking\":false}"},
    {PARAMETER_REASONING_EFFORT, "reasoning_effort", "thinking", "\"none\""},
    {PARAMETER_REASONING, "reasoning", NULL, "{\"enabled\":false}"},
    {PARAMETER_THINKING, "thinking", NULL, "{\"type\":\"disabled\"}"},
};

ServerKind dialect_of_host(const char *host)
{
    for (ServerKind kind = 0; kind < SERVER_COUNT; kind++)
        if (string_equal(dialects[kind].host, host))
            return kind;
    return SERVER_UNKNOWN;
}

ServerKind dialect_of_owner(const char *owner)
{
    for (ServerKind kind = 0; kind < SERVER_COUNT; kind++)
        if (string_equal(dialects[kind].owner, owner))
            return kind;
    return SERVER_UNKNOWN;
}

Parameters dialect_choose(ServerKind kind, const ChatRequest *request, Parameters refused)
{
    if (request->pooling)
        return PARAMETER_POOLING;
    if (request->embedding)
        return PARAMETER_EMBEDDING;
    Parameters offered = (COMMON | dialects[kind].adds) & ~dialects[kind].lacks;
    if (offered & refused & TOKEN_LIMITS)
        offered ^= TOKEN_LIMITS;

    Parameters unwanted = refused;
    /* Stop strings match inside reasoning too. A prefill is past the place for thinking. */
    unwanted |= request->think && !chat_prefill(request) ? THINKING_OFF : 0;
    unwanted |= request->think || !request->stops[0] ? PARAMETER_STOP : 0;
    unwanted |= request->max_tokens <= 0 ? TOKEN_LIMITS : 0;
    unwanted |= request->alternatives <= 0 ? PARAMETER_LOGPROBS : 0;
    unwanted |= refused & PARAMETER_STREAM ? PARAMETER_STREAM_OPTIONS : 0;
    return offered & ~unwanted;
}

static void add_valid_string(cJSON *parent, const char *name, const char *string)
{
    Text valid = {0};
    utf8_add_valid(&valid, string);
    json_add_string(parent, name, text_string(&valid));
    text_free(&valid);
}

static void add_messages(cJSON *body, const ChatRequest *request, PrefillStyle style)
{
    cJSON *messages = cJSON_AddArrayToObject(body, "messages"), *last = NULL;
    for (size_t i = 0; i < request->messages.count; i++) {
        const ChatMessage *message = &request->messages.at[i];
        last = cJSON_CreateObject();
        json_add_string(last, "role", chat_role_names[message->role]);
        add_valid_string(last, "content", message->content);
        cJSON_AddItemToArray(messages, last);
    }
    if (chat_prefill(request) && style == PREFILL_PREFIX)
        cJSON_AddTrueToObject(last, "prefix");
    if (chat_prefill(request) && style == PREFILL_CONTINUE) {
        cJSON_AddTrueToObject(body, "continue_final_message");
        cJSON_AddFalseToObject(body, "add_generation_prompt");
    }
}

static void add_input(cJSON *body, const ChatRequest *request)
{
    cJSON *input = cJSON_AddArrayToObject(body, "input");
    VEC_EACH(message, &request->messages)
        add_valid_string(input, NULL, message->content);
}

static void add_sampling(cJSON *body, const ChatRequest *request, Parameters parameters)
{
    if (parameters & PARAMETER_MAX_TOKENS)
        json_add_integer(body, "max_tokens", request->max_tokens);
    if (parameters & PARAMETER_MAX_COMPLETION_TOKENS)
        json_add_integer(body, "max_completion_tokens", request->max_tokens);
    if (parameters & PARAMETER_TEMPERATURE)
        cJSON_AddNumberToObject(body, "temperature", request->temperature);
    if (parameters & PARAMETER_SEED)
        json_add_integer(body, "seed", request->seed & INT32_MAX);
    if (parameters & PARAMETER_LOGPROBS)
        json_add_integer(body, "top_logprobs", MIN_OF(request->alternatives, MOST_ALTERNATIVES));
    if (parameters & PARAMETER_STOP) {
        cJSON *stops = cJSON_AddArrayToObject(body, "stop");
        for (int i = 0; i < CHAT_MAX_STOPS && request->stops[i]; i++)
            json_add_string(stops, NULL, request->stops[i]);
    }
}

static void add_switches(cJSON *body, Parameters parameters)
{
    for (size_t i = 0; i < COUNT_OF(parameter_table); i++)
        if (parameters & parameter_table[i].parameter && parameter_table[i].constant)
            cJSON_AddRawToObject(body, parameter_table[i].name, parameter_table[i].constant);
    if (parameters & PARAMETER_POOLING)
        cJSON_AddFalseToObject(body, "add_generation_prompt");
    if (parameters & PARAMETER_STREAM_OPTIONS) {
        cJSON *options = cJSON_AddObjectToObject(body, "stream_options");
        cJSON_AddTrueToObject(options, "include_usage");
        if (parameters & PARAMETER_RUNNING_USAGE)
            cJSON_AddTrueToObject(options, "continuous_usage_stats");
    }
}

char *dialect_body(ServerKind kind, const char *model, const ChatRequest *request,
                   Parameters parameters)
{
    cJSON *body = cJSON_CreateObject();
    add_valid_string(body, "model", model);
    if (request->embedding)
        add_input(body, request);
    else
        add_messages(body, request, dialects[kind].prefill);
    add_sampling(body, request, parameters);
    add_switches(body, parameters);
    Text text = {0};
    json_print(&text, body);
    cJSON_Delete(body);
    return text_take(&text);
}

static bool is_in_word(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '-';
}

/* Where `word` first stands by itself in `text`, or SIZE_MAX. */
static size_t find_word(const char *text, const char *word)
{
    for (const char *at = text; word && (at = strcasestr(at, word)); at++)
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return (size_t)(at - text);
    return SIZE_MAX;
}

/* The first, because some servers go on to quote the whole request. */
Parameters parameter_mentioned(const char *text, Parameters among)
{
    Parameters first = 0;
    size_t earliest = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(parameter_table); i++) {
        size_t name = find_word(text, parameter_table[i].name);
        size_t alias = find_word(text, parameter_table[i].alias);
        if (among & parameter_table[i].parameter && MIN_OF(name, alias) < earliest) {
            earliest = MIN_OF(name, alias);
            first = parameter_table[i].parameter;
        }
    }
    return first;
}

void parameters_describe(Text *text, Parameters parameters)
{
    const char *comma = "";
    for (size_t i = 0; i < COUNT_OF(parameter_table); i++) {
        if (parameters & parameter_table[i].parameter) {
            text_addf(text, "%s%s", comma, parameter_table[i].name);
            comma = ", ";
        }
    }
}
