/* What retrieval needs of a body of text. One thread at a time asks; a call may be slow. */
#pragma once

#include "search/base/alloc.h"
#include "search/base/error.h"

typedef struct {
    char *source; /* where it is from, for a person: "notes.md: Tides", "evidence 3" */
    char *text;
} Passage;

/* The list owns the strings. */
typedef VEC(Passage) PassageList;

void passages_free(PassageList *passages);

/* All zeros is no corpus. */
typedef struct {
    /* Adds up to `most` passages, the most relevant to `query` first; none if no word is shared. */
    bool (*search)(void *context, const char *query, size_t most, PassageList *found, Error *error);
    void *context;
} Corpus;
