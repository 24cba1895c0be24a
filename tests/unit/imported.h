/* Importing text instead of a file, and grafts as text to compare. */
#pragma once

#include "sessions/import/import.h"

#define SAMPLES "tests/unit/samples/"

/* import_read() of a file that holds these bytes. */
Import *imported_bytes(const char *bytes, size_t length, const char *fields, Error *error);

/* These fail the test instead of returning NULL. */
NEVER_NULL Import *imported_text(const char *text, const char *fields);
NEVER_NULL Import *imported_file(const char *path);

void assert_refused(const char *text, const char *complaint);

/* A line for each graft: "ID<PARENT TEXT", and then what is known of " =ANSWER xSAMPLES nVISITS
 * vVALUE sSCORE LABEL (REASON)". This frees the grafts. */
void assert_grafts(GraftList *grafts, const char *expected);

/* The same for an item's tree. Returns what import_tree() does. */
uint64_t assert_tree(const Import *import, size_t index, const char *expected);
