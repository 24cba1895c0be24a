/* Checks the arithmetic that a piece of prose states. */
#pragma once

#include "search/base/text.h"

typedef enum {
    EQUATIONS_NONE, /* none, or none that can be read with confidence */
    EQUATIONS_TRUE,
    EQUATIONS_FALSE,
} EquationsVerdict;

/* On EQUATIONS_FALSE, adds the first false one to `reason`, as in "48/2 is 24, not 26". */
EquationsVerdict equations_check(const char *text, Text *reason);
