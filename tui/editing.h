/* What the screen's prompt and line mode share of readline: completion, and a lasting history. */
#pragma once

#include "tui/app.h"

/* Call before readline's first use. */
void editing_begin(const App *app);

/* Adds a line to the history, and to its file. */
void editing_remember(const char *line);

void editing_end(void);
