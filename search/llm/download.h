/* Blocking downloads that report their progress and follow redirects. */
#pragma once

#include "search/base/text.h"
#include "search/llm/progress.h"

typedef struct {
    const char *url;
    const char *token; /* sent to the URL's own host and port only; may be NULL */
    const char *what;  /* for progress and messages: "downloading model.gguf" */
    const Progress *progress;
    int status; /* set to the HTTP status, or 0 if there was none */
} Download;

bool download_text(Download *download, Text *text, Error *error);

/* Gathers the file in PATH.part, going on from where an earlier try stopped, and renames it once
 * it has all `size` bytes. */
bool download_file(Download *download, const char *path, int64_t size, Error *error);
