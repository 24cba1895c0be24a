/* The methods. Each is only a set of option values, so methods and options mix freely. */
#pragma once

#include "search/core/domain.h"

typedef VEC(Setting) SettingList;

typedef struct {
    const char *name, *help;
    unsigned suits; /* the sorts of domain */
    struct {
        unsigned suits;
        const Setting *settings;
    } groups[4];
} Method;

enum { METHOD_COUNT = 11 };

extern const Method method_table[METHOD_COUNT];

/* Adds the settings that make up a method in `domain`, which may be NULL to check only the name.
 * What an earlier method in `list` had set, and this one does not, goes back to its default. */
bool method_add(SettingList *list, const Domain *domain, const char *name, Error *error);
