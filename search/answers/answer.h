/* Final answers: finding one in a model's text, and telling whether two are the same.
 * Every function here takes bounded time, whatever it is given. */
#pragma once

#include "search/base/text.h"

/* The answer that `text` declares to be final ("The answer is 18", \boxed{18}, "#### 18"), added
 * to `answer` without its dressing. An intermediate result is not one. */
bool answer_declared(const char *text, Text *answer);

/* The answer of a finished response: the declared one, or failing that its last value. */
bool answer_extract(const char *text, Text *answer);

/* Whether two answers mean the same. Symmetric. */
bool answer_equal(const char *a, const char *b);
