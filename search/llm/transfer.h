/* One meeting or one chat request, through all its attempts.
 *
 *        ┌── retry, next question, model loaded ──┐
 *        ▼                                        │
 *     WAITING ───────────── due ─────────────▶ RUNNING ──▶ OVER
 *
 * libcurl's callbacks only gather bytes. Listeners are called afterwards, from transfer_advance(),
 * which is why they are free to send and cancel. */
#pragma once

#include "search/llm/client.h"
#include "search/llm/meeting.h"

typedef enum { TRANSFER_WAITING, TRANSFER_RUNNING, TRANSFER_OVER } TransferState;

struct Transfer {
    CURLM *multi;
    Endpoint *endpoint;
    ClientLimits limits;
    ChatListener listener;
    void *context;
    const Question *question; /* the one that a meeting has reached; NULL for a chat */
    ChatRequest request;

    TransferState state;
    int64_t due; /* when to start, if waiting; when to time out, if running */
    int64_t born;
    int retries;
    bool crowded; /* it has failed for want of shared context */
    int launch;   /* of the local server that it is addressed to */

    /* The present attempt. */
    Exchange exchange;
    bool ended; /* libcurl is through with it, and `code` says how */
    CURLcode code;
    bool checking_health; /* it only asks whether the local server has loaded */
    Parameters sent;
    int slots; /* the endpoint's, when it was sent */
    Reader reader;
    Text opening; /* the first bytes of the response */
};

/* Does whatever is due, and reads whatever has arrived. */
void transfer_advance(Transfer *transfer);

/* Closes the connection and silences the listener. The memory stays valid. */
void transfer_stop(Transfer *transfer);

void transfer_free(Transfer *transfer);
