/* A key is a name for a command. Keys go by their own names: `x`, `Space`, `Up`, `C-f`, `F2`. */
#pragma once

#include "render/view.h"

typedef struct {
    char *key, *command;
} Binding;

typedef VEC(Binding) KeyMap;

typedef struct {
    const char *keys[3], *command;
    const char *hint; /* for the row of hints, in the table's order; or NULL */
    const char *help;
} DefaultKey;

extern const DefaultKey default_keys[]; /* up to one with no command */

KeyMap keymap_default(void);
void keymap_free(KeyMap *keymap);

/* The command `none` unbinds the key. */
bool keymap_bind(KeyMap *keymap, const char *key, const char *command, Error *error);

/* The command for a key, or NULL. A page, the Memory view and a question each have keys of their
 * own. */
const char *keymap_command(const KeyMap *keymap, const char *key, const View *view);

/* The first key that is bound to a command, or NULL. */
const char *keymap_key(const KeyMap *keymap, const char *command);

/* The same, or a key of the view's own. */
const char *keymap_key_here(const KeyMap *keymap, const char *command, const View *view);
