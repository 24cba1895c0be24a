/* Choices that belong to the user and not to a search: which models, and how to draw. They come
 * from the command line and the config file. A session never holds them, so it cannot choose them.
 */
#pragma once

#include "search/base/error.h"
#include "search/core/event.h"

typedef struct {
    const char *url;
    const char *models[ROLE_COUNT];
    const char *key_variables[ROLE_COUNT];
    const char *colour; /* "on" or "off"; NULL follows NO_COLOR */
    bool ascii;
} Preferences;

typedef struct {
    const char *name;
    size_t offset;
    const char *help;
} Preference;

enum { PREFERENCE_COUNT = 9 };

extern const Preference preference_table[PREFERENCE_COUNT];

const Preference *preference_find(const char *name); /* or NULL */

/* `value` must outlive `preferences`. */
bool preferences_set(Preferences *preferences, const char *name, const char *value, Error *error);

/* `over`, with what it leaves unsaid taken from `under`. */
Preferences preferences_merge(Preferences over, const Preferences *under);
