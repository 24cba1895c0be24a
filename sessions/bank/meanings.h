/* Cards compared with a text by an embedding model. A card's vector is asked for once, and is then
 * kept in memory and, if the bank can be written to, there too, for every later search. */
#pragma once

#include "search/llm/embedder.h"
#include "sessions/bank/bank.h"

/* The cosine from which two steps count as alike. With all-MiniLM-L6-v2 on GSM8K solutions, it
 * finds more steps that do the same sum than ALIKE does, and fewer from other problems. */
#define ALIKE_IN_MEANING 0.8

typedef struct Meanings Meanings;

Meanings *meanings_new(Embedder *embedder);
void meanings_free(Meanings *meanings);

/* Adds the likest card of each kind, among those that match by likeness, if it is alike enough. */
bool meanings_likest(Meanings *meanings, Bank *bank, const Reach *reach, const char *text,
                     NumberList *numbers, Error *error);

/* Adds up to `most` cues: the problem's own first, and the nearest to `text` first. */
bool meanings_cues(Meanings *meanings, Bank *bank, const Reach *reach, const char *text,
                   size_t most, NumberList *numbers, Error *error);
