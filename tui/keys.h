/* A key is a name for a command. Keys go by their own names: `x`, `Space`, `Up`, `C-f`, `F2`. */
#pragma once

#include "render/view.h"

typedef struct {
    char *key, *command;
} Binding;

typedef VEC(Binding) KeyMap;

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

/* The hints that suit what is on the screen. They point into the keymap. */
void keymap_hints(const KeyMap *keymap, const View *view, HintList *hints);

/* Each bound command, with its keys and what it does. */
void keymap_describe(const KeyMap *keymap, Page *page);

/* The same for the keys of the view that is open, if it has its own. */
void keymap_describe_view(const View *view, Page *page);
