/* Choices that belong to the user and not to a search: which models, and how to draw. They come
 * from the command line and the config file. A session never holds them, so it cannot choose them.
 */
#pragma once

#include "search/base/error.h"
#include "search/core/scorer.h"

typedef struct {
    const char *url;
    const char *const *spare_urls; /* the later ones of several --url */
    size_t spare_count;
    const char *models[SEAT_COUNT];
    const char *key_variables[SEAT_COUNT];
    const char *embedder, *embedder_key_variable;
    const char *bank, *corpus, *author;
    const char *colour; /* "on" or "off"; NULL follows NO_COLOR */
    bool ascii;
} Preferences;

typedef struct {
    const char *name;
    size_t offset;
    const char *help;
} Preference;

enum { PREFERENCE_COUNT = 24 };

extern const Preference preference_table[PREFERENCE_COUNT];

const Preference *preference_find(const char *name); /* or NULL */

/* The seat whose model, or whose key's variable, the preference of that name is; or SEAT_COUNT. */
Seat preference_seat(const char *name);
Seat preference_key_seat(const char *name);
const char *preference_of_seat(Seat seat);
const char *preference_of_key(Seat seat);

/* The @ of a model given as NAME@URL or @URL; or NULL. A name may hold an @ of its own, so the one
 * before the scheme counts. */
const char *preference_find_at(const char *given);

/* `value` must outlive `preferences`. The main model's URL is the `url`, unless there is another.
 */
bool preferences_set(Preferences *preferences, const char *name, const char *value, Error *error);

/* Takes the models out of a list such as "arith,pooling=NAME@URL", and leaves the bare names, which
 * are all that a session may record. The models are kept in the rest of `list`'s bytes. */
bool preferences_take_scorers(Preferences *preferences, char *list, Error *error);

/* `over`, with what it leaves unsaid taken from `under`. */
Preferences preferences_merge(Preferences over, const Preferences *under);

/* Whether to draw with ASCII only: by request, or because the locale is not UTF-8. */
bool preferences_want_ascii(const Preferences *preferences);

/* The bank that they name, or else the user's usual one; or NULL. */
struct Bank *preferences_open_bank(const Preferences *preferences, Error *error);
