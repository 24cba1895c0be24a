/* Time for measuring waits: it never jumps, and its origin means nothing. */
#pragma once

#include <stdint.h>

int64_t clock_ms(void);
