/* What the files of `prism memory` share. */
#pragma once

#include "sessions/bank/bank.h"
#include "tui/config.h"
#include "tui/flags.h"

/* One run of `prism memory VERB`. */
typedef struct {
    const Invocation *invocation;
    const char *const *operands; /* those after the verb */
    size_t count;
    Config config;
    Preferences preferences;
    Bank *bank;
} Errand;

typedef bool Verb(Errand *errand, Error *error);

Verb memory_list, memory_show;                                      /* reading.c */
Verb memory_add, memory_edit, memory_rm, memory_merge, memory_undo; /* changing.c */
Verb memory_accept, memory_reject;                                  /* changing.c */
Verb memory_import, memory_export;                                  /* trading.c */
Verb memory_test;                                                   /* test.c */
Verb memory_distil;                                                 /* distil.c */
