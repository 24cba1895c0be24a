/* --fields: a file's own names for the fields that prism reads. */
#pragma once

#include "search/base/arena.h"
#include "search/base/error.h"

/* Reads `fields`, which is NULL or such as "problem=query,gold=target". Each name goes into
 * `theirs`, at the place that its field has in the NULL-terminated `ours`. */
bool renames_read(const char *fields, const char *const *ours, const char **theirs, Arena *arena,
                  Error *error);
