/* GGUF models from a Hugging Face hub, kept in prism's cache. */
#pragma once

#include "search/llm/progress.h"

/* The path of the model that `name` (OWNER/REPO[:QUANTISATION]) stands for, or of its first part,
 * as a new string; NULL on failure. The hub is asked only if the cache lacks the model. */
char *hub_fetch(const char *name, const Progress *progress, Error *error);
