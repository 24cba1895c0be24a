/* What a server sends: streams, errors, and lists of models and of files. */
#include "tests/fuzz/fuzz.h"

#include "search/base/utf8.h"
#include "search/llm/gguf.h"
#include "search/llm/meeting.h"

#include <inttypes.h>
#include <string.h>

#define PREFILL "Step 1: 6 * 7 = 42\n"
#define KEY "sk-fuzz-0123456789abcdef"

/* Nothing connects to it. */
static Endpoint *endpoint_new(const char *model)
{
    return endpoint_remote("http://127.0.0.1/v1", model, (ApiKey){KEY, "$MY_KEY"}, &(Error){0});
}

static void check_fault(const Fault *fault)
{
    HOLDS(!fault->kind || (*fault->error.message && !strstr(fault->error.message, KEY)));
    HOLDS(fault->wait_ms >= 0);
}

static void describe_reply(const ChatReply *reply, Text *text)
{
    HOLDS(is_utf8(reply->content.data) && is_utf8(reply->reasoning.data));
    HOLDS(reply->prompt_tokens >= 0 && reply->completion_tokens >= 0 && reply->cached_tokens >= 0);
    text_addf(text, "%s|%s|%" PRId64 " %" PRId64 " %zu %zu", text_string(&reply->content),
              text_string(&reply->reasoning), reply->prompt_tokens, reply->completion_tokens,
              reply->rows.count, reply->vectors.count);
    VEC_EACH(alternative, &reply->alternatives) {
        HOLDS(alternative->probability >= 0 && alternative->probability <= 1);
        text_addf(text, "|%s %a", alternative->token, alternative->probability);
    }
}

/* All that comes of a body that arrives in pieces of up to `most` bytes; with 0, in one piece. */
static Text read_body(const Text *body, const ChatRequest *request, uint32_t most)
{
    Random random = random_for(body);
    Reader reader = reader_start(request);
    for (size_t at = 0; !reader.ended && reader.state == READER_OPEN;) {
        size_t length = most ? 1 + random_below(&random, most) : body->length;
        length = MIN_OF(length, body->length - at);
        reader_feed(&reader, body->data + at, length);
        if ((at += length) == body->length)
            reader_end(&reader);
        while (reader_next(&reader))
            continue;
    }
    Endpoint *endpoint = endpoint_new("m");
    ChatOutcome outcome = CHAT_FAILED;
    Fault fault = fault_of_reply(endpoint, &reader, PARAMETER_STREAM | PARAMETER_SEED, &outcome);
    check_fault(&fault);
    reader_finish(&reader, outcome);
    Text told = {0};
    text_addf(&told, "%d %d %d %s|", reader.state, fault.kind, outcome,
              text_string(&reader.finish_reason));
    describe_reply(&reader.reply, &told);
    endpoint_free(endpoint);
    reader_free(&reader);
    return told;
}

void fuzz_stream(const Text *input)
{
    ChatRequest request = {.pooling = strstr(input->data, "\"pooling\"") != NULL,
                           .embedding = strstr(input->data, "\"embedding\"") != NULL};
    chat_add(&request, CHAT_USER, "How many?");
    chat_add(&request, CHAT_ASSISTANT, PREFILL);
    Text whole = read_body(input, &request, 0);
    for (uint32_t most = 1; most < 100; most *= 40) {
        Text split = read_body(input, &request, most);
        HOLDS(texts_equal(&whole, &split));
        text_free(&split);
    }
    text_free(&whole);
    chat_request_free(&request);
}

/* A server splits a text only between characters. */
static Text sift(const Text *input, const char *prefill, uint32_t most)
{
    Random random = random_for(input);
    Sieve sieve = {prefill};
    ChatReply reply = {0};
    for (const char *at = input->data; *at;) {
        const char *start = at;
        for (uint32_t left = most ? 1 + random_below(&random, most) : UINT32_MAX; left && *at;
             left--)
            utf8_next(&at);
        char *piece = alloc_substring(start, (size_t)(at - start));
        sieve_add(&sieve, piece, &reply);
        free(piece);
    }
    sieve_end(&sieve, &reply);
    Text told = {0};
    describe_reply(&reply, &told);
    chat_reply_free(&reply);
    sieve_free(&sieve);
    return told;
}

void fuzz_sieve(const Text *input)
{
    const char *prefill = *input->data == 'S' ? PREFILL : NULL;
    Text whole = sift(input, prefill, 0), split = sift(input, prefill, 3);
    HOLDS(texts_equal(&whole, &split));
    text_free(&whole);
    text_free(&split);
}

/* The input is the answer to each question of a meeting, and then the body of an error. */
void fuzz_server(const Text *input)
{
    static const int statuses[] = {200, 400, 401, 404, 429, 500, 503};
    Endpoint *endpoint = endpoint_new(input->length % 2 ? "m" : NULL);
    for (const MeetingQuestion *question = NULL; (question = meeting_next(endpoint, question));) {
        Fault fault = question->hear(endpoint, &(HttpResult){.status = 200}, input->data);
        check_fault(&fault);
        HOLDS(endpoint->slots >= 0 && endpoint->context >= 0 && is_utf8(endpoint->model));
    }
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        Parameters sent = PARAMETER_POOLING - 1;
        Fault fault =
            fault_of_complaint(endpoint, &(HttpResult){.status = statuses[i]}, input->data, sent);
        check_fault(&fault);
        HOLDS(fault.kind && !(fault.parameter & ~sent));
    }
    endpoint_free(endpoint);
}

/* A quantisation, or a blank line; and then the names of a repository's files. */
void fuzz_gguf(const Text *input)
{
    char *rest, *quantisation = first_line(input, &rest);
    GgufFiles files = {0};
    for (const char *name; (name = strsep(&rest, "\n"));)
        gguf_add(&files, name, 1);
    const GgufFile *first = gguf_choose(&files, *quantisation ? quantisation : NULL), *part;
    HOLDS(!first || gguf_part(&files, first, 1));
    for (int number = 1; first && (part = gguf_part(&files, first, number)); number++) {
        char *name = gguf_safe_name(part);
        HOLDS(!strchr(".-", *name) && !strchr(name, '/') && is_harmless(name));
        free(name);
    }
    Text offer = {0};
    gguf_describe(&offer, &files);
    text_free(&offer);
    gguf_free(&files);
    free(quantisation);
}
