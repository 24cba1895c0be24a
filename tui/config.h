/* The config file: lines of `set` and `bind`. */
#pragma once

#include "search/engine/catalog.h"
#include "tui/keys.h"
#include "tui/preferences.h"

typedef struct {
    char *path;
    bool found;
    Text text; /* what the rest points into */
    Preferences preferences;
    SettingList settings; /* each good in itself, though perhaps not for every domain */
    KeyMap keymap;        /* the default keys, and the file's changes to them */
} Config;

/* A missing file is an empty one. Free the config even on failure. */
bool config_load(Config *config, Error *error);
void config_free(Config *config);

/* Whether to print in ASCII, for a run that has no other use for the file and so ignores its
 * faults. */
bool config_wants_ascii(const Preferences *given);

/* Checks `given` for a domain and adds it to `settings`, a method first so that the options that
 * make it up can be overridden. With no `error`, whatever does not suit the domain is left out. */
bool settings_layer(SettingList *settings, const SettingList *given, const Domain *domain,
                    Error *error);

/* The options of a run over word problems that is no search: the file's, and then `given`. */
bool config_options(const Config *config, const SettingList *given, Options *options, Error *error);
