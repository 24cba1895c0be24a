/* The ways in which servers differ, and the body of a request in each one's way. */
#pragma once

#include "search/llm/chat.h"

/* The parts of a request that it can do without, should a server refuse them. */
typedef enum {
    PARAMETER_MAX_TOKENS = 1 << 0,
    PARAMETER_MAX_COMPLETION_TOKENS = 1 << 1, /* each of these two stands in for the other */
    PARAMETER_STREAM = 1 << 2,
    PARAMETER_STREAM_OPTIONS = 1 << 3,
    PARAMETER_TEMPERATURE = 1 << 4,
    PARAMETER_SEED = 1 << 5,
    PARAMETER_STOP = 1 << 6,
    PARAMETER_LOGPROBS = 1 << 7,
    /* Usage with every token, so that a reply that is cut has exact counts. */
    PARAMETER_TIMINGS = 1 << 8,
    PARAMETER_RUNNING_USAGE = 1 << 9,
    /* Switches that turn thinking off. */
    PARAMETER_TEMPLATE_KWARGS = 1 << 10,
    PARAMETER_REASONING_EFFORT = 1 << 11,
    PARAMETER_REASONING = 1 << 12,
    PARAMETER_THINKING = 1 << 13,
    /* These mark the requests that are no chat, and have none of the above. Neither is dropped. */
    PARAMETER_POOLING = 1 << 14,
    PARAMETER_EMBEDDING = 1 << 15,
} Parameter;

typedef unsigned Parameters; /* a set of them */

typedef enum {
    PREFILL_NONE,
    PREFILL_PLAIN,    /* a last message from the assistant is enough */
    PREFILL_CONTINUE, /* it takes continue_final_message */
    PREFILL_PREFIX,   /* it takes a mark on the message, and only under /beta */
} PrefillStyle;

typedef enum {
    SERVER_UNKNOWN,
    SERVER_LLAMA,
    SERVER_VLLM,
    SERVER_SGLANG,
    SERVER_OLLAMA,
    SERVER_LM_STUDIO,
    SERVER_OPENAI,
    SERVER_GEMINI,
    SERVER_OPENROUTER,
    SERVER_DEEPSEEK,
    SERVER_COUNT
} ServerKind;

typedef struct {
    const char *name;
    const char *host;  /* of a hosted service */
    const char *owner; /* what its list of models gives as "owned_by" */
    Parameters adds, lacks;
    PrefillStyle prefill;
} Dialect;

extern const Dialect dialects[SERVER_COUNT];

ServerKind dialect_of_host(const char *host);
ServerKind dialect_of_owner(const char *owner);

/* Which parameters to send with `request`, leaving out those in `refused`. */
Parameters dialect_choose(ServerKind kind, const ChatRequest *request, Parameters refused);

/* The JSON to post, which the caller frees. */
char *dialect_body(ServerKind kind, const char *model, const ChatRequest *request,
                   Parameters parameters);

/* The one of `among` that `text` mentions first, or 0. */
Parameters parameter_mentioned(const char *text, Parameters among);

/* Adds their names, with commas between. */
void parameters_describe(Text *text, Parameters parameters);
