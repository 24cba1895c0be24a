#include "search/llm/transfer.h"

#include "search/base/clock.h"
#include "search/base/hash.h"

enum { FIRST_BACKOFF_MS = 500, MOST_DOUBLINGS = 4, LOADING_PAUSE_MS = 1000, FLAKY_FACTOR = 3 };

static void hang_up(Transfer *transfer)
{
    if (transfer->exchange.easy)
        curl_multi_remove_handle(transfer->multi, transfer->exchange.easy);
    http_close(&transfer->exchange);
}

void transfer_stop(Transfer *transfer)
{
    hang_up(transfer);
    transfer->state = TRANSFER_OVER;
}

void transfer_free(Transfer *transfer)
{
    hang_up(transfer);
    reader_free(&transfer->reader);
    chat_request_free(&transfer->request);
    text_free(&transfer->opening);
    free(transfer);
}

void transfer_wait(Transfer *transfer, int64_t pause_ms)
{
    hang_up(transfer);
    transfer->state = TRANSFER_WAITING;
    transfer->due = clock_ms() + pause_ms;
}

void transfer_finish(Transfer *transfer, ChatOutcome outcome)
{
    transfer_stop(transfer);
    transfer->endpoint->flaky |= transfer->retries && !transfer->reader.reply.error.kind;
    reader_finish(&transfer->reader, outcome);
    transfer->listener.done(transfer->context, &transfer->reader.reply);
}

int64_t transfer_timeout_ms(const Transfer *transfer)
{
    int seconds = transfer->limits.timeout;
    return (int64_t)(seconds > 0 ? seconds : INT32_MAX) * 1000;
}

/* Up to a quarter is taken off, so that requests that failed together do not return together. */
static int64_t backoff_ms(const Transfer *transfer)
{
    uint64_t full = (uint64_t)FIRST_BACKOFF_MS << MIN_OF(transfer->retries, MOST_DOUBLINGS);
    return (int64_t)(full - hash_mix(transfer->request.seed, full) % (full / 4));
}

/* Where three requests in ten fail, one call in 120 fails four times running, and a search makes
 * hundreds. A server that has died is still given up quickly, as is one that has a spare. */
static int64_t most_retries(const Transfer *transfer)
{
    const Endpoint *endpoint = transfer->endpoint;
    bool patient = endpoint->flaky && !endpoint->spares.count;
    return (int64_t)transfer->limits.retries * (patient ? FLAKY_FACTOR : 1);
}

/* Learns from the fault, and returns how long to pause before trying again; -1 for never. */
static int64_t plan_retry(Transfer *transfer, const Fault *fault)
{
    if (fault->kind == FAULT_PARAMETER) {
        endpoint_refuse(transfer->endpoint, fault->parameter);
        return 0;
    }
    if (fault->kind == FAULT_LOADING)
        return clock_ms() - transfer->born < transfer_timeout_ms(transfer) ? LOADING_PAUSE_MS : -1;
    if (fault->kind == FAULT_CROWDED) {
        transfer->crowded = true;
        transfer->endpoint->slots = MIN_OF(transfer->endpoint->slots, (transfer->slots + 1) / 2);
    } else if (fault->kind != FAULT_PASSING) {
        return -1;
    }
    if (transfer->retries >= most_retries(transfer))
        return -1;
    int64_t pause_ms = fault->wait_ms ? fault->wait_ms : backoff_ms(transfer);
    transfer->retries++;
    return pause_ms;
}

/* Of the transfers that fail at one address, only the first moves the endpoint on. */
static bool try_spare(Transfer *transfer)
{
    Endpoint *endpoint = transfer->endpoint;
    if (transfer->spares_tried == endpoint->spares.count)
        return false;
    if (transfer->moves == endpoint->moves)
        endpoint_move(endpoint);
    transfer->spares_tried++;
    transfer->retries = 0;
    return true;
}

void transfer_suffer(Transfer *transfer, Fault fault)
{
    ChatReply *reply = &transfer->reader.reply;
    reply->error = fault.error;
    endpoint_redact(transfer->endpoint, &reply->raw, text_string(&transfer->opening),
                    TRANSFER_RAW_BYTES);
    bool its_own = fault.kind == FAULT_REFUSED || fault.kind == FAULT_CROWDED;
    ChatOutcome outcome = its_own && !transfer->question ? CHAT_REFUSED : CHAT_FAILED;

    int64_t pause_ms = plan_retry(transfer, &fault);
    if (pause_ms < 0 && outcome == CHAT_FAILED && try_spare(transfer))
        pause_ms = 0;
    if (pause_ms < 0) {
        transfer_finish(transfer, outcome);
        return;
    }
    transfer_wait(transfer, pause_ms);
    reader_finish(&transfer->reader, outcome);
    if (transfer->listener.retrying)
        transfer->listener.retrying(transfer->context, reply);
}
