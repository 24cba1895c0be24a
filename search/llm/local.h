/* A llama-server that prism starts on a private socket, and that never outlives prism. */
#pragma once

#include "search/base/error.h"

#include <stdint.h>

typedef struct LocalServer LocalServer;

typedef struct {
    /* Called several times a second. `what` reads like "downloading model.gguf" or "loading
     * model.gguf"; `done` and `total` are bytes, or 0 if unknown. Returning false gives up. */
    bool (*report)(void *context, const char *what, int64_t done, int64_t total);
    void *context;
} Progress;

typedef struct {
    int slots;   /* requests served at once */
    int context; /* tokens for each of them */
} LocalSize;

/* Whether `model` is FILE.gguf or hf:REPO[:QUANTISATION] rather than a name on a server. */
bool local_names_model(const char *model);

/* Downloads the model if need be, starts the server and waits until it answers; or returns NULL. */
LocalServer *local_start(const char *model, LocalSize size, const Progress *progress, Error *error);

void local_stop(LocalServer *server);
