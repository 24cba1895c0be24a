/* What the user is told of the keys: the row of hints, and their part of the help. */
#pragma once

#include "tui/keys.h"

/* The hints that suit what is on the screen. They point into the keymap. */
void hints_gather(const KeyMap *keymap, const View *view, HintList *hints);

/* Each bound command, with its keys and what it does. */
void hints_describe_keys(const KeyMap *keymap, Page *page);

/* The same for the keys of the view that is open, if it has its own. */
void hints_describe_view(const View *view, Page *page);
