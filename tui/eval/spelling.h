/* A variant as it is written: METHOD[:KEY=VALUE]..., where a KEY is an option or a seat. */
#pragma once

#include "search/base/arena.h"
#include "search/engine/catalog.h"

/* Its strings are in the arena; free `settings` even on failure. */
typedef struct {
    const char *method;
    SettingList settings;
    const char *models[SEAT_COUNT];
    const char *name;  /* all of it but the URLs, which may move and may hold secrets */
    const char *plain; /* all of it but the models */
} Spelling;

bool spelling_read(Spelling *spelling, const char *words, Arena *arena, Error *error);
