/* A tree that is only to be read: a saved session's, or another tool's. */
#pragma once

#include "search/core/domain.h"
#include "sessions/import/import.h"
#include "sessions/replay.h"

typedef struct {
    State state;
    const Domain *domain;
    Arena arena;
    bool torn; /* its file's last line was cut short, and is left out */
} Specimen;

/* `history` may be NULL. Free the specimen even if these fail. */
bool specimen_replay(Specimen *specimen, const char *path, History *history, Error *error);
bool specimen_import(Specimen *specimen, const Import *import, size_t index, Error *error);

void specimen_set_gold(Specimen *specimen, const char *gold);

/* Where the problem lists options, makes each answer that names one into its letter, as golds are.
 */
void specimen_letter_answers(Specimen *specimen);

void specimen_free(Specimen *specimen);
