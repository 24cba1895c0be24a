/* The formats that a search can be written in. */
#pragma once

#include "search/core/history.h"
#include "search/train/dataset.h"

/* The state may be from an earlier position than the end of the history. */
typedef struct {
    const State *state;
    const History *history;
    const char *session;
    bool ascii;
} Exported;

typedef struct {
    const char *name;
    void (*write)(Text *text, const Exported *what); /* NULL for training examples */
    bool single;                                     /* one document cannot hold several sessions */
    Form form;
} Exporter;

enum { EXPORTER_COUNT = 8 };

extern const Exporter exporter_table[EXPORTER_COUNT];

const Exporter *exporter_find(const char *name, Error *error);

/* It fails only if the search gives no training example of that form. */
bool exporter_write(const Exporter *exporter, const Exported *what, Text *text, Error *error);
