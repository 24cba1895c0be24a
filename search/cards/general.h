/* A fact about one problem never leaves that problem. */
#pragma once

#include "search/base/text.h"

/* Whether `lesson` holds a number or a name that `source` has too. If so, adds it to `fact`. */
bool lesson_leaks(const char *lesson, const char *source, Text *fact);
