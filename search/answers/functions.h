/* The named functions: trigonometry in radians, logarithms and the exponential. */
#pragma once

#include "search/answers/number.h"
#include "search/answers/token.h"

/* `name` is a TOKEN_FUNCTION. */
Number function_apply(const Token *name, Number argument);
