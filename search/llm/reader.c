#include "search/llm/reader.h"

#include "search/base/json.h"
#include "search/base/utf8.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_TOKENS = INT32_MAX, MOST_BEFORE_WORD = 256 };

Reader reader_start(const ChatRequest *request)
{
    return (Reader){.reply.estimated = true,
                    .sieve.prefill = chat_prefill(request),
                    .pooling = request->pooling,
                    .embeddings = request->embedding ? request->messages.count : 0,
                    .prompt_estimate = chat_estimate_prompt(request)};
}

void reader_feed(Reader *reader, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length && reader->body == BODY_UNKNOWN; i++)
        if (!is_space(bytes[i]))
            reader->body = strchr("{[<", bytes[i]) ? BODY_WHOLE : BODY_STREAM;
    sse_feed(&reader->sse, bytes, length);
}

void reader_end(Reader *reader)
{
    reader->ended = true;
    if (reader->body == BODY_STREAM)
        sse_end(&reader->sse);
}

static int64_t token_count(const cJSON *object, const char *name, int64_t fallback)
{
    int64_t count = json_integer(object, name, -1);
    return count >= 0 && count <= MOST_TOKENS ? count : fallback;
}

static void read_usage(ChatReply *reply, const cJSON *chunk)
{
    const cJSON *usage = json_member(chunk, "usage"), *timings = json_member(chunk, "timings");
    if (token_count(usage, "prompt_tokens", 0)) {
        reply->prompt_tokens = token_count(usage, "prompt_tokens", 0);
        reply->completion_tokens = token_count(usage, "completion_tokens", 0);
        reply->cached_tokens =
            token_count(json_member(usage, "prompt_tokens_details"), "cached_tokens",
                        token_count(usage, "prompt_cache_hit_tokens", reply->cached_tokens));
        reply->estimated = false;
    } else if (token_count(timings, "predicted_n", 0)) {
        reply->cached_tokens = token_count(timings, "cache_n", 0);
        reply->prompt_tokens = reply->cached_tokens + token_count(timings, "prompt_n", 0);
        reply->completion_tokens = token_count(timings, "predicted_n", 0);
        reply->estimated = false;
    }
}

/* It is asked at each token, so it does not look far. */
static bool holds_word(const char *text)
{
    for (size_t i = 0; i < MOST_BEFORE_WORD && text[i]; i++)
        if (is_letter(text[i]) || is_digit(text[i]) || text[i] == '+' || text[i] == '-')
            return true;
    return false;
}

static void add_alternative(ChatReply *reply, const cJSON *entry)
{
    const char *token = json_string(entry, "token");
    double logprob = cJSON_GetNumberValue(json_member(entry, "logprob"));
    if (!token || isnan(logprob))
        return;
    Text valid = {0};
    utf8_add_valid(&valid, token);
    VEC_PUSH(&reply->alternatives, (ChatAlternative){text_take(&valid), exp(MIN_OF(logprob, 0))});
}

/* Tokens of the reasoning come with probabilities too, so they pass through a sieve of their own
 * to find the one that starts the first word of the content. */
static void read_token(Reader *reader, const cJSON *entry)
{
    const char *token = json_string(entry, "token");
    sieve_add(&reader->tokens.sieve, token ? token : "", &reader->tokens.text);
    bool has_word = holds_word(text_string(&reader->tokens.text.content));
    if (has_word == reader->tokens.past_first_word)
        return;
    reader->tokens.past_first_word = has_word;
    chat_drop_alternatives(&reader->reply);
    const cJSON *alternative, *alternatives = has_word ? json_member(entry, "top_logprobs") : NULL;
    cJSON_ArrayForEach(alternative, alternatives)
        add_alternative(&reader->reply, alternative);
}

static void forget_tokens(Reader *reader)
{
    sieve_free(&reader->tokens.sieve);
    chat_reply_free(&reader->tokens.text);
}

static void add_content(Reader *reader, const char *content)
{
    if (!content)
        return;
    reader->heard += strlen(content);
    sieve_add(&reader->sieve, content, &reader->reply);
}

static void read_reasoning(Reader *reader, const cJSON *message)
{
    const char *reasoning = json_string(message, "reasoning_content");
    if (!reasoning || !*reasoning)
        reasoning = json_string(message, "reasoning");
    if (!reasoning || !*reasoning)
        return;
    reader->heard += strlen(reasoning);
    reader->reasons_apart = reader->sieve.has_thought = true;
    utf8_add_valid(&reader->reply.reasoning, reasoning);
}

static void set_finish_reason(Reader *reader, const char *reason)
{
    text_clear(&reader->finish_reason);
    text_add(&reader->finish_reason, reason);
}

static void read_choice(Reader *reader, const cJSON *choice, const cJSON *message)
{
    read_reasoning(reader, message);
    size_t heard = reader->heard;
    const cJSON *part, *content = json_member(message, "content");
    add_content(reader, cJSON_GetStringValue(content));
    cJSON_ArrayForEach(part, content)
        add_content(reader, json_string(part, "text"));

    const cJSON *token, *tokens = json_member(json_member(choice, "logprobs"), "content");
    if (reader->reasons_apart && reader->heard == heard) {
        forget_tokens(reader);
        tokens = NULL;
    }
    cJSON_ArrayForEach(token, tokens)
        read_token(reader, token);

    const char *reason = json_string(choice, "finish_reason");
    const char *refusal = json_string(message, "refusal");
    if (refusal && *refusal)
        set_finish_reason(reader, "refusal");
    else if (reason && *reason && !string_equal(reader->finish_reason.data, "refusal"))
        set_finish_reason(reader, reason);
}

static bool is_complaint(const cJSON *json)
{
    if (cJSON_IsArray(json))
        json = json->child;
    const cJSON *error = json_member(json, "error");
    return cJSON_IsObject(error) || cJSON_IsString(error) || json_member(json, "detail") ||
           string_equal(json_string(json, "object"), "error");
}

static ReaderState read_completion(Reader *reader, const cJSON *json)
{
    const cJSON *choice = cJSON_GetArrayItem(json_member(json, "choices"), 0);
    if (is_complaint(json) || is_complaint(choice))
        return READER_COMPLAINT;
    const cJSON *delta = json_member(choice, "delta"), *message = json_member(choice, "message");
    bool whole = reader->body == BODY_WHOLE;
    if (!cJSON_IsObject(whole ? message : json))
        return READER_GARBLED;
    if (whole) /* a document that parses has not been cut short */
        set_finish_reason(reader, "stop");
    read_choice(reader, choice, whole || (!delta && !reader->heard) ? message : delta);
    read_usage(&reader->reply, json);
    return whole ? READER_DONE : READER_OPEN;
}

static ReaderState read_pooling(Reader *reader, const cJSON *json)
{
    if (is_complaint(json))
        return READER_COMPLAINT;
    const cJSON *row, *rows = json_member(cJSON_GetArrayItem(json_member(json, "data"), 0), "data");
    if (!cJSON_IsArray(rows))
        return READER_GARBLED;
    cJSON_ArrayForEach(row, rows) {
        ChatRow pair = {{NAN, NAN}};
        for (int i = 0; i < 2 && cJSON_GetArraySize(row) == 2; i++)
            pair.values[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(row, i));
        VEC_PUSH(&reader->reply.rows, pair);
    }
    set_finish_reason(reader, "stop");
    read_usage(&reader->reply, json);
    return READER_DONE;
}

/* Items may come in any order, and Gemini leaves out an index of 0. */
static const cJSON *find_embedding(const cJSON *items, int64_t index)
{
    int64_t position = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, items)
        if (json_integer(item, "index", position++) == index)
            return json_member(item, "embedding");
    return NULL;
}

static ReaderState read_embeddings(Reader *reader, const cJSON *json)
{
    if (is_complaint(json))
        return READER_COMPLAINT;
    const cJSON *number, *items = json_member(json, "data");
    int dimensions = cJSON_GetArraySize(find_embedding(items, 0));
    for (size_t i = 0; i < reader->embeddings; i++) {
        const cJSON *vector = find_embedding(items, (int64_t)i);
        if (!dimensions || cJSON_GetArraySize(vector) != dimensions)
            return READER_GARBLED;
        cJSON_ArrayForEach(number, vector) {
            if (!(fabs(cJSON_GetNumberValue(number)) <= FLT_MAX))
                return READER_GARBLED;
            VEC_PUSH(&reader->reply.vectors, (float)number->valuedouble);
        }
    }
    set_finish_reason(reader, "stop");
    read_usage(&reader->reply, json);
    return READER_DONE;
}

static void read_document(Reader *reader, const Text *document)
{
    Error ignored;
    cJSON *json = json_parse(text_string(document), document->length, &ignored);
    if (reader->embeddings)
        reader->state = read_embeddings(reader, json);
    else
        reader->state = (reader->pooling ? read_pooling : read_completion)(reader, json);
    if (reader->state == READER_COMPLAINT || reader->state == READER_GARBLED)
        text_add(&reader->evidence, text_string(document));
    cJSON_Delete(json);
}

static void read_event(Reader *reader)
{
    const char *name = text_string(&reader->sse.name), *data = text_string(&reader->sse.data);
    reader->events++;
    if (string_equal(name, "error")) {
        reader->state = READER_COMPLAINT;
        text_add(&reader->evidence, data);
    } else if (string_starts(string_skip_space(data), "[DONE]")) {
        reader->state = READER_DONE;
    } else if (!*name || string_equal(name, "message") || *data == '{') {
        read_document(reader, &reader->sse.data);
    }
}

bool reader_next(Reader *reader)
{
    size_t heard = reader->heard;
    while (reader->state == READER_OPEN && reader->heard == heard) {
        if (reader->body == BODY_WHOLE && reader->ended)
            read_document(reader, &reader->sse.input);
        else if (reader->body == BODY_STREAM && sse_next(&reader->sse))
            read_event(reader);
        else
            break;
    }
    return reader->heard != heard;
}

void reader_finish(Reader *reader, ChatOutcome outcome)
{
    ChatReply *reply = &reader->reply;
    reply->outcome = outcome;
    if (outcome != CHAT_CUT)
        sieve_end(&reader->sieve, reply);
    if (!reply->estimated || !(reader->heard || reader->finish_reason.length))
        return;
    reply->prompt_tokens = reader->prompt_estimate;
    reply->completion_tokens = chat_estimate_tokens(text_string(&reply->content)) +
                               chat_estimate_tokens(text_string(&reply->reasoning));
}

void reader_free(Reader *reader)
{
    chat_reply_free(&reader->reply);
    text_free(&reader->finish_reason);
    text_free(&reader->evidence);
    sse_free(&reader->sse);
    sieve_free(&reader->sieve);
    forget_tokens(reader);
    *reader = (Reader){0};
}
