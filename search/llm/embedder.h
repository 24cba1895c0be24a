/* Turns texts into vectors whose directions stand for their meanings. Calls wait for the server. */
#pragma once

#include "search/llm/client.h"

#include <stdatomic.h>

typedef struct Embedder Embedder;

/* Of unit length, or all zeros; so a cosine is a dot product. */
typedef VEC(float) Vector;

/* Connects to nothing yet. While `*stop` is set, calls fail; see embedder_wake(). */
Embedder *embedder_new(Endpoint *endpoint, const ClientLimits *limits, const atomic_bool *stop);
void embedder_free(Embedder *embedder);

/* Any thread may call this, to have the call under way look at `stop` at once. */
void embedder_wake(Embedder *embedder);

const char *embedder_model(const Embedder *embedder); /* known once a call has succeeded */

/* How many texts to give at once, so that a request is neither slow nor too large for a server. */
enum { EMBEDDER_BATCH = 32 };

/* Fills an empty vector for each text; all that one embedder gives are of one length. Only the
 * start of a long text counts. Free the vectors even on failure; a later call may succeed. */
bool embedder_embed(Embedder *embedder, const char *const *texts, size_t count, Vector *vectors,
                    Error *error);
