/* Files: where prism keeps them, by the XDG Base Directory rules, and small helpers. */
#pragma once

#include "search/base/error.h"

typedef enum { PLACE_CONFIG, PLACE_DATA, PLACE_STATE, PLACE_CACHE } Place;

/* The path of `name` in prism's folder of that kind. The caller frees it. */
NEVER_NULL char *path_in(Place place, const char *name);

/* Makes the folders above `path` that are missing, for the user alone. */
bool path_make_parents(const char *path, Error *error);

/* A program, as the shell would find it; or NULL. The caller frees it. */
char *path_find_program(const char *name);

/* Writes all of `bytes`, or returns false with errno set. */
bool write_all(int fd, const char *bytes, size_t length);
