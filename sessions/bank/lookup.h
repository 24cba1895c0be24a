/* A bank as a search's shelf. It has a connection of its own, only reads cards, and sees a change
 * as soon as any process has made it, even the one that makes the file. */
#pragma once

#include "search/cards/shelf.h"
#include "search/llm/client.h"

typedef struct Lookup Lookup;

/* Touches nothing until it is first asked. With an `embedder`, which is then its alone, likeness
 * and relevance go by that model's vectors, and not by words. */
Lookup *lookup_new(const char *path, Endpoint *embedder, const ClientLimits *limits);
void lookup_free(Lookup *lookup);

Shelf lookup_shelf(Lookup *lookup);
