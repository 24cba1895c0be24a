/* The formats that a search can be written in. */
#pragma once

#include "search/core/state.h"

typedef struct {
    const char *name;
    void (*write)(Text *text, const State *state, const char *session, bool ascii);
} Exporter;

enum { EXPORTER_COUNT = 2 };

extern const Exporter exporter_table[EXPORTER_COUNT];

const Exporter *exporter_find(const char *name, Error *error);
