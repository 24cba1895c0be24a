/* The hand-over to the trainer, which is Python. Its scripts are built into prism, and written to
 * the cache to be run. */
#pragma once

#include "search/base/error.h"

/* The path of $PRISM_PYTHON, or else of python3; or NULL. The caller frees it. */
char *python_find(Error *error);

/* Replaces this process with the trainer, at work in `folder`. It returns only on failure. */
bool python_train(const char *python, const char *folder, bool json, Error *error);
