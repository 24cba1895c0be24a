/* A llama-server that prism starts on a private socket, and that never outlives prism. */
#pragma once

#include "search/llm/progress.h"

typedef struct LocalServer LocalServer;

typedef struct {
    int slots;   /* requests served at once */
    int context; /* tokens for each of them */
    bool embeds; /* it serves embeddings, and no chat */
} LocalSize;

/* Whether `model` is FILE.gguf or hf:REPO[:QUANTISATION] rather than a name on a server. */
bool local_names_model(const char *model);

/* Downloads the model if need be, starts the server and waits until it answers; or returns NULL. */
LocalServer *local_start(const char *model, LocalSize size, const Progress *progress, Error *error);

void local_stop(LocalServer *server);

/* Stands for the contents of the model's file, of which it has read a thousand samples. */
uint64_t local_digest(const LocalServer *server);

/* The rest is for the client, and for one thread at a time. */

const char *local_socket(const LocalServer *server);

/* Starts the server again if it has died, without waiting for it to load. Returns the number of
 * the launch that is running, counted from 1, or 0 on failure. */
int local_revive(LocalServer *server, Error *error);

/* Whether that launch is still running after `grace_ms`; if not, `error` says how it ended.
 * A dying process closes its sockets a moment before it can be seen to be dead. */
bool local_survives(LocalServer *server, int launch, int grace_ms, Error *error);
