/* The words after a number: those that say what it counts, and those that change its value. */
#pragma once

#include "search/answers/token.h"

/* The unit of measure that a word names, or NULL. All its spellings give the same pointer. */
const char *unit_named(const Token *word);

/* Whether a word may be part of the arithmetic around it: "half", "times", "squared". */
bool word_is_arithmetic(const Token *word);

/* The number from 0 to 20 that a word spells, or -1. */
int word_number(const Token *word);

/* Where the unit at the end of `quantity` starts ("cm^2", "miles per hour", a degree sign, a
 * number's base), or its end if there is none. Something always comes before a unit. */
const Token *unit_start(Span quantity);

/* Whether two units, each a tail that unit_start() found, are known to differ. */
bool units_conflict(Span a, Span b);
