/* For tests of the model client: pieces of a stream, and a listener that takes notes. */
#pragma once

#include "search/llm/client.h"

#define CHOICE(members) "data: {\"choices\":[{" members "}]}\n\n"
#define SAY(text) CHOICE("\"delta\":{\"content\":\"" text "\"}")
#define FINISH(reason) CHOICE("\"delta\":{},\"finish_reason\":\"" reason "\"")
#define DONE "data: [DONE]\n\n"
#define STREAM(text) SAY(text) FINISH("stop") DONE
#define MODEL_LIST(id, owner) "{\"data\":[{\"id\":\"" id "\",\"owned_by\":\"" owner "\"}]}"

#define assert_lacks(string, part)                         \
    do {                                                   \
        if (strstr(string, part))                          \
            fail_msg("\"%s\" holds \"%s\"", string, part); \
    } while (0)

typedef struct {
    const char *cut_at; /* the listener has heard enough once the content holds this */
    int sent, grew, retried, done;
    ChatReply reply; /* a copy, without the alternatives */
} Notes;

/* Its context is a Notes. */
extern const ChatListener note_taker;

/* Polls until `*counter` is no longer 0. */
void poll_until(Client *client, const int *counter);
