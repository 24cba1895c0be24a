/* The curses front: keys in, frames out. The terminal must be open. */
#pragma once

#include "tui/app.h"

/* It returns when the user quits, or asks for a detour. */
void explorer_run(App *app);
