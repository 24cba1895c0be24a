/* Keeping the user informed during a long wait, and letting them give up. */
#pragma once

#include "search/base/error.h"

#include <stdint.h>

typedef struct {
    /* Called several times a second. `what` reads like "downloading model.gguf" or "loading
     * model.gguf"; `done` and `total` are bytes, or 0 if unknown. Returning false gives up. */
    bool (*report)(void *context, const char *what, int64_t done, int64_t total);
    void *context;
} Progress;

enum { PROGRESS_INTERVAL_MS = 100 };

/* Fails if the user has given up. `progress` may be NULL. */
static inline bool progress_report(const Progress *progress, const char *what, int64_t done,
                                   int64_t total, Error *error)
{
    if (!progress || !progress->report || progress->report(progress->context, what, done, total))
        return true;
    return fail(error, "interrupted while %s", what);
}
