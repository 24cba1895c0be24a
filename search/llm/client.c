#include "search/llm/client.h"

#include "search/base/clock.h"
#include "search/llm/attempt.h"

#include <limits.h>

struct Client {
    CURLM *multi;
    VEC(Transfer *) transfers; /* oldest first; those that are over stay until the next sweep */
};

Client *client_new(void)
{
    /* Never undone: an abandoned DNS look-up may outlive the client. */
    curl_global_init(CURL_GLOBAL_DEFAULT);
    Client *client = NEW(Client);
    client->multi = curl_multi_init();
    if (!client->multi)
        abort();
    return client;
}

void client_free(Client *client)
{
    if (!client)
        return;
    VEC_EACH(transfer, &client->transfers)
        transfer_free(*transfer);
    VEC_FREE(&client->transfers);
    curl_multi_cleanup(client->multi);
    free(client);
}

static Transfer *add_transfer(Client *client, Endpoint *endpoint, const ClientLimits *limits,
                              const ChatListener *listener, void *context)
{
    Transfer *transfer = NEW(Transfer);
    *transfer = (Transfer){.multi = client->multi,
                           .endpoint = endpoint,
                           .limits = *limits,
                           .listener = *listener,
                           .context = context,
                           .born = clock_ms()};
    VEC_PUSH(&client->transfers, transfer);
    return transfer;
}

Transfer *client_meet(Client *client, Endpoint *endpoint, const ClientLimits *limits,
                      const ChatListener *listener, void *context)
{
    Transfer *transfer = add_transfer(client, endpoint, limits, listener, context);
    transfer->question = meeting_next(endpoint, NULL);
    return transfer;
}

Transfer *client_send(Client *client, Endpoint *endpoint, const ChatRequest *request,
                      const ClientLimits *limits, const ChatListener *listener, void *context)
{
    Transfer *transfer = add_transfer(client, endpoint, limits, listener, context);
    transfer->request = chat_request_copy(request);
    return transfer;
}

void client_cancel(Transfer *transfer)
{
    transfer_stop(transfer);
}

/* Requests that overflowed a shared context together go again one at a time. */
static bool is_held_back(Client *client, const Transfer *transfer)
{
    if (!transfer->crowded || transfer->state != TRANSFER_WAITING)
        return false;
    VEC_EACH(other, &client->transfers)
        if ((*other)->state == TRANSFER_RUNNING && (*other)->crowded &&
            (*other)->endpoint == transfer->endpoint)
            return true;
    return false;
}

static int longest_sleep(Client *client, int timeout_ms)
{
    int64_t now = clock_ms(), sleep_ms = timeout_ms < 0 ? INT_MAX : timeout_ms;
    VEC_EACH(transfer, &client->transfers)
        if ((*transfer)->state != TRANSFER_OVER && !is_held_back(client, *transfer))
            sleep_ms = MIN_OF(sleep_ms, (*transfer)->due - now);
    return (int)MAX_OF(sleep_ms, 0);
}

static void move_bytes(Client *client)
{
    int count;
    curl_multi_perform(client->multi, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(client->multi, &count));) {
        char *owner;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
        Transfer *transfer = (void *)owner;
        transfer->ended = true;
        transfer->code = message->data.result;
    }
}

static void sweep(Client *client)
{
    size_t kept = 0;
    VEC_EACH(transfer, &client->transfers) {
        if ((*transfer)->state == TRANSFER_OVER)
            transfer_free(*transfer);
        else
            client->transfers.at[kept++] = *transfer;
    }
    client->transfers.count = kept;
}

void client_poll(Client *client, int timeout_ms)
{
    curl_multi_poll(client->multi, NULL, 0, longest_sleep(client, timeout_ms), NULL);
    move_bytes(client);
    /* By index, since listeners add transfers. Those wait for the next poll, so that a listener
     * that sends whenever it fails cannot keep this one from returning. */
    for (size_t i = 0, count = client->transfers.count; i < count; i++)
        if (!is_held_back(client, client->transfers.at[i]))
            attempt_advance(client->transfers.at[i]);
    sweep(client);
}

void client_wake(Client *client)
{
    curl_multi_wakeup(client->multi);
}
