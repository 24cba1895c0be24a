/* A model on an OpenAI-compatible server, and what has been learnt of that server.
 * Once a client has used an endpoint, only that client's thread may touch it. */
#pragma once

#include "search/base/error.h"

typedef struct Endpoint Endpoint;
typedef struct LocalServer LocalServer;

typedef struct {
    const char *value; /* or NULL */
    const char *home;  /* for messages: where the user puts it, such as "$OPENAI_API_KEY" */
} ApiKey;

/* Checks the URL and connects to nothing. `model` may be NULL if the server has only one. Returns
 * NULL on failure. */
Endpoint *endpoint_remote(const char *url, const char *model, ApiKey key, Error *error);

/* Names a replica, with the same model and key. When a call fails for good, it and all later ones
 * go to the next. */
bool endpoint_add_spare(Endpoint *endpoint, const char *url, Error *error);

/* The model of a llama-server that prism runs. The server must outlive the endpoint. */
Endpoint *endpoint_local(LocalServer *server);

/* For another thread: the same model, with all that has been learnt of it and with no spares. A
 * copy can reach a local server, but only the original starts it again. */
Endpoint *endpoint_copy(const Endpoint *endpoint);

void endpoint_free(Endpoint *endpoint);

/* For messages: the URL without any credentials, or "llama-server". */
const char *endpoint_place(const Endpoint *endpoint);

/* The local_digest() of a model that prism serves; 0 for any other, and for a copy. */
uint64_t endpoint_digest(const Endpoint *endpoint);

/* The rest is known once the endpoint has been met: see client_meet(). */
bool endpoint_is_met(const Endpoint *endpoint);
const char *endpoint_model(const Endpoint *endpoint);
const char *endpoint_server_name(const Endpoint *endpoint); /* "llama-server", "Ollama"... */
int endpoint_slots(const Endpoint *endpoint);   /* requests served at once; 0 if unknown */
int endpoint_context(const Endpoint *endpoint); /* tokens that one request may fill; likewise */
bool endpoint_can_prefill(const Endpoint *endpoint);

/* The parameters that the server has refused so far, such as "seed, stop"; "" if none. */
const char *endpoint_refusals(const Endpoint *endpoint);
