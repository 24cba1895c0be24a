/* One chat completion, as prism wants it and as it came back, apart from any server's dialect. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

enum { CHAT_MAX_STOPS = 4 };

typedef enum { CHAT_SYSTEM, CHAT_USER, CHAT_ASSISTANT } ChatRole;

extern const char *const chat_role_names[];

typedef struct {
    ChatRole role;
    char *content;
} ChatMessage;

typedef struct ChatRequest {
    /* A last message from the assistant is a prefill: the reply continues it, and never repeats
     * it. Use one only where endpoint_can_prefill() says so. */
    VEC(ChatMessage) messages;
    const char *stops[CHAT_MAX_STOPS]; /* static strings; sent only with thinking off */
    int max_tokens;
    double temperature;
    uint32_t seed;    /* sent modulo 2^31 */
    bool think;       /* false asks a thinking model not to */
    int alternatives; /* how many of the first word's likeliest tokens to ask for; 0 for none */
    bool pooling;     /* asks a reward model for its `rows`, and for no text */
    bool embedding;   /* asks for the `vectors` of the messages, each a text by itself */
} ChatRequest;

/* Adds a copy of `content`. */
void chat_add(ChatRequest *request, ChatRole role, const char *content);
const char *chat_prefill(const ChatRequest *request); /* NULL if there is none */
ChatRequest chat_request_copy(const ChatRequest *request);
void chat_request_free(ChatRequest *request);

typedef enum {
    CHAT_STOPPED,   /* the model ended its reply, or met a stop string */
    CHAT_CUT,       /* the listener had heard enough */
    CHAT_TRUNCATED, /* it ran into the token limit */
    CHAT_REFUSED,   /* this request cannot be served (too long, filtered), though others can */
    CHAT_FAILED,    /* the server cannot be used as things stand */
} ChatOutcome;

typedef struct {
    char *token;
    double probability;
} ChatAlternative;

/* What a reward model's head gave at one marker. */
typedef struct {
    double values[2];
} ChatRow;

typedef struct ChatReply {
    ChatOutcome outcome;
    Text content;   /* valid UTF-8, without the reasoning */
    Text reasoning; /* from a field of its own, or from <think> tags */
    /* For the first token of `content` that holds a letter, digit or sign rather than only space
     * or markup; empty if the server gave none. */
    VEC(ChatAlternative) alternatives;
    VEC(ChatRow) rows;  /* for a pooling request */
    VEC(float) vectors; /* for an embedding request: one for each message, end to end */
    int64_t prompt_tokens, completion_tokens, cached_tokens;
    bool estimated; /* the server reported no usage, so the counts are guesses */
    Error error;    /* for CHAT_REFUSED and CHAT_FAILED: the cause, the URL and the remedy */
    Text raw;       /* for those too: the start of what the server sent, with any key blanked */
} ChatReply;

void chat_drop_alternatives(ChatReply *reply);
void chat_reply_free(ChatReply *reply);

/* A rough count, for budgets and for servers that report none. */
int64_t chat_estimate_tokens(const char *text);
int64_t chat_estimate_prompt(const ChatRequest *request);

/* Lowers the request's limit on tokens to fit a context, unless that is 0 for unknown. Some servers
 * drop the start of a long prompt in silence, so an overflow has to be caught beforehand. */
bool chat_fit_context(ChatRequest *request, int context, Error *error);
