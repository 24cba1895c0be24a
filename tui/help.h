/* Help, put together from the same tables that the program runs on. */
#pragma once

#include "tui/command.h"
#include "tui/keys.h"

/* With no keymap, there is no screen, and the keys and marks are left out. */
void help_all(Page *page, const KeyMap *keymap, const View *view);
void help_command(Page *page, const CommandRow *row);
void help_templates(Page *page);
