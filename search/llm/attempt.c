#include "search/llm/attempt.h"

#include "search/base/clock.h"
#include "search/llm/local.h"

enum {
    HEALTH_PAUSE_MS = 100,
    LONGEST_LOAD_MS = 10 * 60 * 1000,
    OPTIONAL_QUESTION_MS = 3000,
    DYING_MS = 200,
};

/* A fault if the transfer is addressed to a local server that has died. */
static Fault check_pulse(const Transfer *transfer, int grace_ms)
{
    Error error;
    LocalServer *server = transfer->endpoint->local;
    if (!server || local_survives(server, transfer->launch, grace_ms, &error))
        return (Fault){0};
    return fault_make(FAULT_PERMANENT, "%s; continue to start it again", error.message);
}

/* Why the response stopped short: the connection broke, or else time ran out. */
static Fault fault_of_break(const Transfer *transfer, const HttpResult *result)
{
    if (!transfer->ended)
        return fault_of_silence(transfer->endpoint, transfer->limits.timeout);
    transfer->endpoint->flaky &= result->code != CURLE_COULDNT_CONNECT;
    Fault death = check_pulse(transfer, DYING_MS);
    return death.kind ? death : fault_of_connection(transfer->endpoint, result);
}

static void dial(Transfer *transfer, const char *path, bool from_root, const char *body)
{
    const Endpoint *endpoint = transfer->endpoint;
    char *url = endpoint_url(endpoint, path, from_root);
    http_open(&transfer->exchange, &(HttpRequest){url, endpoint->socket, endpoint->key, body});
    free(url);
    curl_easy_setopt(transfer->exchange.easy, CURLOPT_PRIVATE, transfer);
    curl_multi_add_handle(transfer->multi, transfer->exchange.easy);
    transfer->state = TRANSFER_RUNNING;
    transfer->moves = endpoint->moves;
    transfer->ended = false;
    transfer->code = CURLE_OPERATION_TIMEDOUT;
    transfer->due = clock_ms() + transfer_timeout_ms(transfer);
}

static void send_chat(Transfer *transfer)
{
    const Endpoint *endpoint = transfer->endpoint;
    Parameters unwanted = endpoint->refused | (endpoint->thinks_anyway ? PARAMETER_STOP : 0);
    transfer->sent = dialect_choose(endpoint->kind, &transfer->request, unwanted);
    transfer->slots = endpoint->slots;
    char *body =
        dialect_body(endpoint->kind, endpoint_model(endpoint), &transfer->request, transfer->sent);
    if (transfer->request.pooling)
        dial(transfer, "/pooling", true, body);
    else
        dial(transfer, transfer->request.embedding ? "/embeddings" : "/chat/completions", false,
             body);
    if (transfer->listener.sent)
        transfer->listener.sent(transfer->context, body);
    free(body);
}

/* A new transfer revives a dead local server. One that was already under way fails with it. */
static Fault reach_local_server(Transfer *transfer)
{
    if (!transfer->endpoint->local || transfer->launch)
        return check_pulse(transfer, 0);
    Fault fault = {0};
    transfer->launch = local_revive(transfer->endpoint->local, &fault.error);
    fault.kind = transfer->launch ? FAULT_NONE : FAULT_PERMANENT;
    return fault;
}

static void begin_attempt(Transfer *transfer)
{
    reader_free(&transfer->reader);
    transfer->reader = reader_start(&transfer->request);
    text_clear(&transfer->opening);
    Fault fault = reach_local_server(transfer);
    transfer->checking_health = transfer->launch != transfer->endpoint->loaded_launch;

    const MeetingQuestion *question = transfer->question;
    if (fault.kind)
        transfer_suffer(transfer, fault);
    else if (transfer->checking_health)
        dial(transfer, "/health", true, NULL);
    else if (question)
        dial(transfer, question->path, question->from_root, NULL);
    else
        send_chat(transfer);
    if (question && question->optional)
        transfer->due = MIN_OF(transfer->due, clock_ms() + OPTIONAL_QUESTION_MS);
}

static void conclude_health(Transfer *transfer, const HttpResult *result)
{
    if (result->status == 200) {
        transfer->endpoint->loaded_launch = transfer->launch;
        transfer_wait(transfer, 0);
    } else if (clock_ms() - transfer->born <
               MAX_OF(transfer_timeout_ms(transfer), LONGEST_LOAD_MS)) {
        transfer_wait(transfer, HEALTH_PAUSE_MS);
    } else {
        transfer_suffer(transfer,
                        fault_make(FAULT_PERMANENT, "llama-server has still not loaded its "
                                                    "model; wait, or raise `set timeout`"));
    }
}

static void conclude_question(Transfer *transfer, const HttpResult *result)
{
    Endpoint *endpoint = transfer->endpoint;
    const MeetingQuestion *question = transfer->question;
    Fault fault = result->code == CURLE_OK || question->optional
                      ? question->hear(endpoint, result, text_string(&transfer->exchange.received))
                      : fault_of_break(transfer, result);
    if (fault.kind) {
        transfer_suffer(transfer, fault);
        return;
    }
    transfer->question = meeting_next(endpoint, question);
    endpoint->met |= !transfer->question;
    if (transfer->question)
        transfer_wait(transfer, 0);
    else
        transfer_finish(transfer, CHAT_STOPPED);
}

static void conclude_reply(Transfer *transfer)
{
    const ChatReply *reply = &transfer->reader.reply;
    ChatOutcome outcome = CHAT_FAILED;
    Fault fault = fault_of_reply(transfer->endpoint, &transfer->reader, transfer->sent, &outcome);
    if (outcome == CHAT_STOPPED && transfer->sent & PARAMETER_STOP && reply->reasoning.length &&
        !reply->content.length)
        fault = fault_make(FAULT_PARAMETER,
                           "%s met a stop string while reasoning; going on "
                           "without stop strings",
                           transfer->endpoint->place);
    if (fault.kind)
        transfer_suffer(transfer, fault);
    else
        transfer_finish(transfer, outcome);
}

/* The exchange has ended, or has timed out. */
static void conclude(Transfer *transfer)
{
    HttpResult result = http_result(&transfer->exchange, transfer->code);
    const char *body = text_string(&transfer->exchange.received);
    if (transfer->checking_health)
        conclude_health(transfer, &result);
    else if (transfer->question)
        conclude_question(transfer, &result);
    else if (result.status >= 300)
        transfer_suffer(transfer,
                        fault_of_complaint(transfer->endpoint, &result, body, transfer->sent));
    else if (result.code != CURLE_OK && !transfer->reader.finish_reason.length)
        transfer_suffer(transfer, fault_of_break(transfer, &result));
    else
        conclude_reply(transfer);
}

static void announce_growth(Transfer *transfer)
{
    const Reader *reader = &transfer->reader;
    size_t limit = transfer->limits.max_reply_bytes;
    transfer->due = clock_ms() + transfer_timeout_ms(transfer);
    transfer->endpoint->thinks_anyway |= !transfer->request.think && reader->reply.reasoning.length;
    if (limit && reader->heard > limit) {
        transfer_suffer(transfer, fault_make(FAULT_REFUSED,
                                             "%s sent a reply of over %zu bytes; lower the "
                                             "limit on tokens, or raise limit-reply",
                                             transfer->endpoint->place, limit));
        return;
    }
    bool wanted =
        !transfer->listener.grew || transfer->listener.grew(transfer->context, &reader->reply);
    if (!wanted && transfer->state == TRANSFER_RUNNING)
        transfer_finish(transfer, CHAT_CUT);
}

static void read_reply(Transfer *transfer)
{
    Reader *reader = &transfer->reader;
    Text *received = &transfer->exchange.received;
    reader_feed(reader, text_string(received), received->length);
    text_clear(received);
    if (transfer->ended && transfer->code == CURLE_OK)
        reader_end(reader);
    while (transfer->state == TRANSFER_RUNNING && reader_next(reader))
        announce_growth(transfer);

    if (transfer->state != TRANSFER_RUNNING)
        return;
    if (reader->state != READER_OPEN)
        conclude_reply(transfer);
    else if (sse_backlog(&reader->sse) > HTTP_MAX_BODY)
        transfer_suffer(transfer, fault_of_connection(transfer->endpoint,
                                                      &(HttpResult){.code = CURLE_WRITE_ERROR}));
}

static void take_delivery(Transfer *transfer)
{
    int status = http_status(&transfer->exchange);
    bool is_reply = status / 100 == 2 && !transfer->question && !transfer->checking_health;
    transfer->endpoint->has_answered |= status != 0;
    if (!is_reply) /* its bytes pile up instead of being consumed */
        text_clear(&transfer->opening);
    const Text *received = &transfer->exchange.received;
    text_add_bytes(&transfer->opening, text_string(received),
                   MIN_OF(received->length, TRANSFER_RAW_BYTES - transfer->opening.length));
    if (is_reply)
        read_reply(transfer);
}

void attempt_advance(Transfer *transfer)
{
    if (transfer->state == TRANSFER_WAITING) {
        if (clock_ms() >= transfer->due)
            begin_attempt(transfer);
        return;
    }
    if (transfer->state == TRANSFER_RUNNING)
        take_delivery(transfer);
    if (transfer->state == TRANSFER_RUNNING && (transfer->ended || clock_ms() >= transfer->due))
        conclude(transfer);
}
