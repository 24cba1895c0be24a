/* An answer as it is shown, without its dressing: 45000, 3/5, C, yes. */
#pragma once

#include "search/answers/token.h"

/* What "3 + 5 = 8" or "x = 8" comes to. An equation in unknowns is an answer as it stands. */
Span tidy_result(Span formula);

/* Whether it starts with a label such as "(C)", and not with a product or a list of them. */
bool starts_with_choice(Span span);

/* These add nothing and return false if the answer is blank. */
bool tidy_add(Text *answer, Span value);
bool tidy_add_formula(Text *answer, const char *formula, size_t length); /* as a box holds it */
