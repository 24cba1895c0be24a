/* A fixture for tests of the model client against a scripted server. */
#pragma once

#include "tests/unit/llm_talk.h"
#include "tests/unit/mock_server.h"

#define KEY "sk-secret"
#define CHAT "/v1/chat/completions"
#define SOON .headers = "retry-after-ms: 1\r\n"
#define LINE(...)                   \
    {                               \
        __VA_ARGS__, .lasts = false \
    }
#define SCRIPT(...) ((const MockLine[]){__VA_ARGS__, {0}})

/* A client, its server, and the notes on its last request. */
typedef struct {
    MockServer *server;
    Endpoint *endpoint;
    Client *client;
    ClientLimits limits;
    ChatRequest request;
    Notes notes;
} Scene;

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int open_scene(void **fixture);
int close_scene(void **fixture);
void clear_notes(Scene *scene);

/* Starts a new server, with a new endpoint for it. */
ChatOutcome meet(Scene *scene, const char *model, const MockLine *script);
ChatOutcome meet_again(Scene *scene);

/* Both send the scene's request; the second waits for the reply. */
Transfer *send_with(Scene *scene, const ChatListener *listener, void *context);
ChatOutcome ask(Scene *scene);
