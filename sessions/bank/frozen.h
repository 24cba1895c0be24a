/* A private copy of a bank, which stays as it is while searches are measured with it. */
#pragma once

#include "search/base/map.h"
#include "sessions/bank/bank.h"

/* All zeros is no bank. */
typedef struct {
    char *path;      /* of the copy */
    int64_t entries; /* the confirmed ones; no other has any part in what follows */
    uint64_t digest; /* stands for all that they say and do */
    Map sources;
} Frozen;

/* `source` is a bank, or a file that `memory import` reads. Thaw it even on failure. */
bool frozen_make(Frozen *frozen, const char *source, Error *error);
void frozen_thaw(Frozen *frozen);

bool frozen_came_from(const Frozen *frozen, const char *problem); /* any of its entries did */

/* Makes a lasting copy, unless `path` exists. */
bool frozen_keep(const Frozen *frozen, const char *path, Error *error);
