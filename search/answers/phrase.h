/* Where in prose a value starts and ends: of "about $45,000 in all", the "45,000". */
#pragma once

#include "search/answers/token.h"

/* As much of `text`, from `start`, as one answer may fill. */
Span phrase_from(const Token *start, Span text);

/* The answer that `phrase` starts with: a value, a choice, yes or no, or a name. Empty if it starts
 * with talk instead. */
Span phrase_leading(Span phrase);

/* The value that `text` ends on, which may be empty. */
Span phrase_last_value(Span text);
