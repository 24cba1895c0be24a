/* What the files of `prism memory` share. */
#pragma once

#include "render/page.h"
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

Verb memory_list, memory_show;                                           /* reading.c */
Verb memory_add, memory_edit;                                            /* writing.c */
Verb memory_rm, memory_merge, memory_accept, memory_reject, memory_undo; /* changing.c */
Verb memory_import, memory_export;                                       /* trading.c */
Verb memory_test;                                                        /* test.c */
Verb memory_distil;                                                      /* distil.c */

/* Reads the card that an operand names: a number, with or without its B, or a uid. */
bool errand_card(const Errand *errand, const char *name, Card *card, Error *error);

/* Prints a card as a line of JSON, or else as its name and, if there is a `deed`, that and its
 * lesson. */
void errand_print(const Errand *errand, const Card *card, const char *deed);

/* Prints a page on standard output, and frees it. */
void errand_print_page(const Errand *errand, Page *page);
