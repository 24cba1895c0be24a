/* One meeting or one chat request, through all its attempts.
 *
 *        ┌── retry, next question, model loaded ──┐
 *        ▼                                        │
 *     WAITING ───────────── due ─────────────▶ RUNNING ──▶ OVER
 */
#pragma once

#include "search/llm/client.h"
#include "search/llm/meeting.h"

enum { TRANSFER_RAW_BYTES = 4096 };

typedef enum { TRANSFER_WAITING, TRANSFER_RUNNING, TRANSFER_OVER } TransferState;

struct Transfer {
    CURLM *multi;
    Endpoint *endpoint;
    ClientLimits limits;
    ChatListener listener;
    void *context;
    const MeetingQuestion *question; /* the one that a meeting has reached; NULL for a chat */
    ChatRequest request;

    TransferState state;
    int64_t due; /* when to start, if waiting; when to time out, if running */
    int64_t born;
    int retries;
    bool crowded; /* it has failed for want of shared context */
    size_t spares_tried;
    int launch; /* of the local server that it is addressed to */

    /* The present attempt. */
    Exchange exchange;
    bool ended; /* libcurl is through with it, and `code` says how */
    CURLcode code;
    bool checking_health; /* it only asks whether the local server has loaded */
    Parameters sent;
    int slots;    /* the endpoint's, when it was sent */
    size_t moves; /* likewise */
    Reader reader;
    Text opening; /* the first bytes of the response */
};

int64_t transfer_timeout_ms(const Transfer *transfer);

/* The ways for an attempt to end: another exchange is to follow; the listener gets its reply; or
 * there was a fault, which leads to one or the other. */
void transfer_wait(Transfer *transfer, int64_t pause_ms);
void transfer_finish(Transfer *transfer, ChatOutcome outcome);
void transfer_suffer(Transfer *transfer, Fault fault);

/* Closes the connection and silences the listener. The memory stays valid. */
void transfer_stop(Transfer *transfer);

void transfer_free(Transfer *transfer);
