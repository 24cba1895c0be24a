/* Choosing one of the many items of an imported file. */
#pragma once

#include "render/menu.h"
#include "sessions/import/import.h"
#include "tui/preferences.h"

/* The menu points into `import` and `title`. */
Menu picker_menu(const Import *import, const char *title);

/* Takes the terminal, which must be capable, until the user chooses or gives up. */
bool picker_choose(Menu *menu, const Preferences *preferences, size_t *index);

/* For where there is no screen: an item a line. */
void picker_print(const Import *import, bool json);
