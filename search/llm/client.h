/* Streamed chat requests, many at once, on one thread. Nothing here blocks but client_poll(), and
 * listeners are called only from inside it. They may send and cancel. */
#pragma once

#include "search/llm/chat.h"
#include "search/llm/endpoint.h"

typedef struct Client Client;
typedef struct Transfer Transfer;

typedef struct {
    int timeout; /* seconds to wait for the first token, and for each one after */
    int retries; /* further tries after a fault that may pass */
    size_t max_reply_bytes;
} ClientLimits;

/* All but `done` may be NULL. What a listener is handed is valid until it returns. */
typedef struct {
    /* An attempt is going out with exactly this body. */
    void (*sent)(void *context, const char *body);
    /* The reply has grown. Returning false ends it as CHAT_CUT. */
    bool (*grew)(void *context, const ChatReply *so_far);
    /* An attempt failed and another will follow; whatever it streamed is void. */
    void (*retrying)(void *context, const ChatReply *failed);
    /* Called once, unless the transfer is cancelled. The transfer is gone afterwards. */
    void (*done)(void *context, const ChatReply *reply);
} ChatListener;

Client *client_new(void);
void client_free(Client *client); /* cancels whatever is pending, at once */

/* Asks the server which models it has and what it is, as must be done before the first request.
 * `done` hears CHAT_STOPPED or CHAT_FAILED. After a failure it may be tried again. */
Transfer *client_meet(Client *client, Endpoint *endpoint, const ClientLimits *limits,
                      const ChatListener *listener, void *context);

/* Starts a request to an endpoint that has been met, and copies what it needs of `request` and
 * `limits`. The caller decides how many are in flight. */
Transfer *client_send(Client *client, Endpoint *endpoint, const ChatRequest *request,
                      const ClientLimits *limits, const ChatListener *listener, void *context);

/* Closes the connection, so that the server stops working on it. */
void client_cancel(Transfer *transfer);

/* Waits until a transfer moves, client_wake() is called or `timeout_ms` passes (-1: no limit), and
 * does whatever is due. With nothing pending it sleeps without a timer. */
void client_poll(Client *client, int timeout_ms);

/* The one function that any thread may call. A wake before the poll is not lost. */
void client_wake(Client *client);
