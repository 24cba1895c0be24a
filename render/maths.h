/* Common LaTeX as plain mathematics: \frac{a}{b} reads a/b. */
#pragma once

#include "search/base/text.h"

/* Adds the plain form of at most `limit` bytes of `text`. What it does not know, it leaves. */
void maths_add_plain(Text *plain, const char *text, size_t limit);
