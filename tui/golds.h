/* --gold: the right answers of a problem set, to be looked up by a problem's text, whatever its
 * spacing and letter case. */
#pragma once

#include "search/base/error.h"
#include "search/base/map.h"

typedef struct Golds Golds;

Golds *golds_read(const char *path, Error *error);
const char *golds_find(const Golds *golds, const char *problem); /* or NULL */
void golds_free(Golds *golds);

/* Puts the problem_key() of each problem in a set into `keys`. */
bool golds_read_problems(const char *path, Map *keys, Error *error);
