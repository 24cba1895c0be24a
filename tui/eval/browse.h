/* The searches in the folder of an evaluation, as a list with the failures first. */
#pragma once

#include "render/eval/eval.h"
#include "render/menu.h"
#include "search/base/arena.h"

typedef struct {
    Plan plan;
    Outcomes outcomes;
    Scoreboard board;
    const Outcome **sorted; /* one for each of the menu's choices */
    Menu menu;
    Arena arena;
} Roll;

/* Free it even on failure. */
bool roll_read(Roll *roll, const char *path, Error *error);
void roll_free(Roll *roll);

/* `item` is ID or ID/VARIANT. Of several, the first in the list is taken. */
bool roll_find(const Roll *roll, const char *item, size_t *index, Error *error);

const char *roll_session(const Roll *roll, size_t index);
void roll_print(const Roll *roll, bool json);
