/* Commands from standard input, a line each, and their results as text or JSON. */
#pragma once

#include "tui/app.h"

void line_mode_run(App *app);
