/* --item: one row of a file, by its id, or failing that by its position from 0. @N is the
 * position N, which is how to choose among rows that share an id. */
#pragma once

#include "search/base/error.h"

/* Set `name`, and leave the rest zero. Then offer it every row, in order. */
typedef struct {
    const char *name;
    size_t matches, first, second; /* the rows with that id, and the positions of two */
} ItemSearch;

void item_consider(ItemSearch *search, const char *id, size_t position);

/* `count` is how many positions the file has. */
bool item_conclude(const ItemSearch *search, const char *path, size_t count, size_t *position,
                   Error *error);
