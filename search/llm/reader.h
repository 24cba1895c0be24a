/* Builds a ChatReply from the body of a successful response, be it a stream of events or one JSON
 * completion. It reports what it saw and leaves the verdict to fault.h. */
#pragma once

#include "search/llm/sieve.h"
#include "search/llm/sse.h"

typedef enum { BODY_UNKNOWN, BODY_STREAM, BODY_WHOLE } BodyKind;

typedef enum {
    READER_OPEN,
    READER_DONE,      /* the server said that nothing follows, which is no proof of success */
    READER_COMPLAINT, /* it sent an error */
    READER_GARBLED,   /* it sent something other than a completion */
} ReaderState;

typedef struct {
    ChatReply reply;
    ReaderState state;
    BodyKind body;
    Text finish_reason; /* empty until one arrives */
    Text evidence;      /* the error, or the garbled part */
    size_t events;
    size_t heard; /* bytes of model text, counting those that were held back or left out */

    Sse sse; /* also gathers a whole body */
    bool ended;
    Sieve sieve;
    struct {
        Sieve sieve;
        ChatReply text;
        bool past_first_word;
    } tokens; /* the text once more, as spelt by the tokens that come with probabilities */
    bool reasons_apart, pooling;
    size_t embeddings; /* how many were asked for */
    int64_t prompt_estimate;
} Reader;

/* `request` must outlive the reader. */
Reader reader_start(const ChatRequest *request);

void reader_feed(Reader *reader, const char *bytes, size_t length);
void reader_end(Reader *reader); /* no more bytes will come */

/* Reads on until the reply has grown; returns false if that needs more bytes or cannot happen. */
bool reader_next(Reader *reader);

/* Completes the reply, estimating its usage if the server has not reported it. */
void reader_finish(Reader *reader, ChatOutcome outcome);

void reader_free(Reader *reader);
