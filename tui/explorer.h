/* The curses front: keys in, frames out. The terminal must be open. */
#pragma once

#include "tui/app.h"

void explorer_run(App *app);
