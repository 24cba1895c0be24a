/* A corpus for retrieval: passages in an index that lives in memory. */
#pragma once

#include "search/core/corpus.h"

typedef struct Library Library;

Library *library_new(Error *error);
void library_free(Library *library); /* which may be NULL */

/* Adds a file of text, Markdown or JSON Lines, or every such file under a folder. One that is
 * missing, or that holds no passage, is an error. */
bool library_read(Library *library, const char *path, Error *error);

/* Adds a passage as one line of text, unless it is blank or is there already. What follows the
 * first ": " in `source` is its heading, and is searched with it. */
bool library_add(Library *library, const char *source, const char *text, Error *error);
size_t library_count(const Library *library);

/* Any number of threads may search it, once nothing more is added. */
Corpus library_corpus(Library *library);
