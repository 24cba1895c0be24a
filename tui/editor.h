/* The user's own editor, for a text too long for the prompt. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

/* $VISUAL or $EDITOR, or NULL. */
const char *editor_name(void);

/* Waits while the user edits `initial`, and adds the result to `edited`. The terminal must be free.
 */
bool editor_run(const char *initial, Text *edited, Error *error);
