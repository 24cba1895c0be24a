/* The tables of domains, methods and scorers. To add one, add a row. */
#pragma once

#include "search/core/scorer.h"

/* A method is a set of option values, so methods and options mix freely. */
typedef struct {
    const char *name, *help;
    Setting settings[5];
} Method;

enum { METHOD_COUNT = 3 };

extern const Method method_table[METHOD_COUNT];
extern const Scorer *const scorer_table[SCORER_COUNT];

typedef VEC(Setting) SettingList;

const Domain *domain_find(const char *name, Error *error);

/* Reads a value of the `prm` option. With a domain, it also checks that each scorer suits it. */
bool scorers_parse(const char *list, const Domain *domain, Scorers *scorers, Error *error);

/* Checks one setting, against `domain` too unless that is NULL, and adds it to `list` with the
 * others that it implies. */
bool settings_add(SettingList *list, const Domain *domain, Setting setting, Error *error);

/* The options of a new search in `domain`: its defaults, then `list`, which has been checked. */
Options options_for(const Domain *domain, const SettingList *list);
