/* The thread that asks the bank, so that no query, rule or embedding holds up the engine. */
#pragma once

#include "search/cards/shelf.h"
#include "search/llm/client.h"

typedef struct Librarian Librarian;

/* It comes back with its answer filled in. */
typedef struct {
    uint64_t ticket; /* the librarian gives it one */
    Probe probe;     /* its text must never change */
    bool likeness;
    size_t cues; /* if not 0, it asks for so many cues, to follow the probe's text */

    CardList found, spent;
    Error error; /* of the kind ERROR_NONE if all went well */
} Enquiry;

/* Wakes `client` as each answer is ready. Returns NULL on failure. */
Librarian *librarian_new(Shelf shelf, Reach reach, Client *client, Error *error);
void librarian_free(Librarian *librarian); /* which may be NULL */

/* Returns its ticket, which is never 0. Answers come in the order of asking. */
uint64_t librarian_ask(Librarian *librarian, Enquiry enquiry);

/* The answers that are waiting, in an array that the caller frees with each one's cards. */
Enquiry *librarian_answers(Librarian *librarian, size_t *count);
void enquiry_free(Enquiry *enquiry);
