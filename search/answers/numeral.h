/* Numbers as they are written: 18, .5, 45,000, 10{,}000, 2.5e-3, 0.1\overline{6}. */
#pragma once

#include "search/answers/number.h"
#include "search/answers/token.h"

/* The length of the numeral that `source` starts with, or 0. A bare comma separates thousands only
 * if `commas` allows it. */
size_t numeral_length(const char *source, bool commas);

/* These take a TOKEN_NUMBER. */
Number numeral_value(Pool *pool, const Token *token);
int numeral_places(const Token *token);  /* digits after the point */
double numeral_step(const Token *token); /* what 1 in its last digit is worth */

/* Adds it without separators, and without decimals if they are all zero. */
void numeral_print(Text *text, const Token *token);
