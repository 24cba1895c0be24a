#include "search/llm/embedder.h"

#include "search/base/words.h"

#include <math.h>

/* The first is some 250 tokens of prose, and few models are trained on more. */
enum { LONGEST_TEXT = 1024, SHORTEST_CUT = 128 };

struct Embedder {
    Client *client;
    Endpoint *endpoint;
    ClientLimits limits;
    const atomic_bool *stop;
    size_t dimensions; /* 0 until the first reply */
};

typedef struct {
    Embedder *embedder;
    Vector *vectors;
    size_t count;
    Error *error;
    bool done;
    ChatOutcome outcome;
} Call;

Embedder *embedder_new(Endpoint *endpoint, const ClientLimits *limits, const atomic_bool *stop)
{
    Embedder *embedder = NEW(Embedder);
    *embedder = (Embedder){client_new(), endpoint, *limits, stop};
    return embedder;
}

void embedder_free(Embedder *embedder)
{
    if (embedder)
        client_free(embedder->client);
    free(embedder);
}

void embedder_wake(Embedder *embedder)
{
    client_wake(embedder->client);
}

const char *embedder_model(const Embedder *embedder)
{
    return endpoint_model(embedder->endpoint);
}

static void normalise(Vector *vector, const float *values, size_t dimensions)
{
    double squares = 0;
    for (size_t i = 0; i < dimensions; i++)
        squares += (double)values[i] * values[i];
    for (size_t i = 0; i < dimensions; i++)
        VEC_PUSH(vector, squares > 0 ? (float)(values[i] / sqrt(squares)) : 0);
}

static bool take_vectors(const Call *call, const ChatReply *reply)
{
    Embedder *embedder = call->embedder;
    size_t dimensions = reply->vectors.count / call->count;
    if (embedder->dimensions && dimensions != embedder->dimensions)
        return fail_system(call->error,
                           "%s gave vectors of %zu numbers, and now of %zu; put its model back, or "
                           "start prism again",
                           endpoint_place(embedder->endpoint), embedder->dimensions, dimensions);
    embedder->dimensions = dimensions;
    for (size_t i = 0; i < call->count; i++)
        normalise(&call->vectors[i], reply->vectors.at + i * dimensions, dimensions);
    return true;
}

static void on_done(void *context, const ChatReply *reply)
{
    Call *call = context;
    call->done = true;
    call->outcome = reply->outcome;
    if (reply->outcome != CHAT_STOPPED)
        *call->error = reply->error;
    else if (call->count && !take_vectors(call, reply))
        call->outcome = CHAT_FAILED;
}

/* With no request, it meets the server. */
static ChatOutcome call_server(Embedder *embedder, const ChatRequest *request, Vector *vectors,
                               Error *error)
{
    static const ChatListener listener = {.done = on_done};
    Client *client = embedder->client;
    Call call = {embedder, vectors, request ? request->messages.count : 0, error,
                 .outcome = CHAT_FAILED};
    Transfer *transfer =
        request
            ? client_send(client, embedder->endpoint, request, &embedder->limits, &listener, &call)
            : client_meet(client, embedder->endpoint, &embedder->limits, &listener, &call);
    while (!call.done && !*embedder->stop)
        client_poll(client, -1);
    if (!call.done) {
        client_cancel(transfer);
        fail(error, "interrupted while waiting for %s", endpoint_place(embedder->endpoint));
    }
    return call.outcome;
}

static ChatOutcome embed_cut(Embedder *embedder, const char *const *texts, size_t count,
                             size_t limit, Vector *vectors, Error *error)
{
    ChatRequest request = {.embedding = true};
    Text line = {0};
    for (size_t i = 0; i < count; i++) {
        text_clear(&line);
        words_add_line(&line, texts[i], limit);
        chat_add(&request, CHAT_USER, line.length ? line.data : "."); /* OpenAI refuses "" */
    }
    ChatOutcome outcome = call_server(embedder, &request, vectors, error);
    text_free(&line);
    chat_request_free(&request);
    return outcome;
}

/* Only the server can count its tokens, so a text is halved for as long as it is refused. */
static bool embed_alone(Embedder *embedder, const char *text, Vector *vector, Error *error)
{
    ChatOutcome outcome = CHAT_REFUSED;
    for (size_t limit = LONGEST_TEXT; outcome == CHAT_REFUSED && limit >= SHORTEST_CUT; limit /= 2)
        outcome = embed_cut(embedder, &text, 1, limit, vector, error);
    return outcome == CHAT_STOPPED;
}

bool embedder_embed(Embedder *embedder, const char *const *texts, size_t count, Vector *vectors,
                    Error *error)
{
    if (!endpoint_is_met(embedder->endpoint) &&
        call_server(embedder, NULL, NULL, error) != CHAT_STOPPED)
        return false;
    ChatOutcome outcome =
        count > 1 ? embed_cut(embedder, texts, count, LONGEST_TEXT, vectors, error) : CHAT_REFUSED;
    for (size_t i = 0; i < count && outcome == CHAT_REFUSED; i++)
        if (!embed_alone(embedder, texts[i], &vectors[i], error))
            return false;
    return outcome == CHAT_STOPPED || outcome == CHAT_REFUSED;
}
