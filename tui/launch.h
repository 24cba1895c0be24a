/* From a command line to an open search. Close the app even on failure. */
#pragma once

#include "tui/app.h"
#include "tui/flags.h"

/* `lasting` is false where no command will read the session back, so none need be kept. */
bool launch_new(App *app, const Invocation *invocation, bool lasting, Error *error);
bool launch_saved(App *app, const Invocation *invocation, Error *error);

/* Whether to draw with ASCII only: by request, or because the locale is not UTF-8. */
bool launch_wants_ascii(const Preferences *preferences);
