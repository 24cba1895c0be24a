/* The value that a phrase gives, without its dressing: "**$45,000** in all" gives 45000. */
#pragma once

#include "search/answers/token.h"

/* Adds a formula that is known to be an answer, such as what a box holds. False if it is blank. */
bool phrase_add_formula(Text *answer, const char *formula, size_t length);

/* The answer that `phrase` starts with: a value, a choice, yes or no, or a name. Empty if it starts
 * with talk instead. */
Span phrase_leading(Span phrase);

/* The last value in `phrase`, which may be empty. */
Span phrase_last_value(Span phrase);

/* Adds what one of those found. False if it is empty. */
bool phrase_add(Text *answer, Span value);
