/* Sorts a model's text, piece by piece, into content and reasoning, and leaves out an echoed
 * prefill and the spellings of control tokens. What may yet turn out to be one of those is held
 * back, so the result is the same however the text was split.
 *
 * Content only grows, with one exception: a </think> that nothing opened shows that the prompt
 * did, and moves all the content so far to the reasoning. */
#pragma once

#include "search/llm/chat.h"

/* All zeros is a sieve that expects no echo. */
typedef struct {
    const char *prefill; /* borrowed; NULL once an echo is ruled out or past */
    size_t echoed;       /* how much of it the text has matched */
    Text held;           /* the start of a marker, perhaps */
    bool thinking, has_thought;
    bool has_spoken; /* a tag has come after some content, which stays */
} Sieve;

void sieve_add(Sieve *sieve, const char *piece, ChatReply *reply);

/* No more will come: lets go of what was held back. */
void sieve_end(Sieve *sieve, ChatReply *reply);

void sieve_free(Sieve *sieve);
