/* Banks in scratch folders, and changes to them that must succeed. */
#pragma once

#include "sessions/bank/bank.h"

#define assert_ok(call)                               \
    do {                                              \
        Error error = {0};                            \
        if (!(call))                                  \
            fail_msg("%s: %s", #call, error.message); \
    } while (0)

#define assert_fails(call, complaint)              \
    do {                                           \
        Error error = {0};                         \
        assert_false(call);                        \
        assert_contains(error.message, complaint); \
    } while (0)

/* A bank whose file and folder are yet to be made, and its removal. */
NEVER_NULL Bank *banked_new(void);
void banked_free(Bank *bank);

NEVER_NULL Bank *banked_open(const char *path);

/* Fields are written "text=Check the sum|status=muted". */
Card banked_card(Kind kind, const char *fields);
Card banked_get(Bank *bank, int64_t number);

/* Each of these is one batch. */
Batch banked_add(Bank *bank, Kind kind, const char *fields);
Batch banked_edit(Bank *bank, int64_t number, const char *fields);
Batch banked_put(Bank *bank, Card *card, const char *what);
Batch banked_settle(Bank *bank, int64_t number, bool accept);
bool banked_merge(Bank *bank, int64_t first, int64_t second, Error *error);
Proposal banked_propose(Bank *bank, const char *lesson, const char *step);
Batch banked_undo(Bank *bank, Batch batch);

void banked_use(Bank *bank, const char *source, int64_t number, Record record);

/* Numbers are written "3 1 2". */
void assert_selects(Bank *bank, const char *query, const char *numbers);
void assert_queue(Bank *bank, const char *numbers);

void assert_field(Bank *bank, int64_t number, const char *field, const char *value);
void assert_record(Bank *bank, int64_t number, Record record);
