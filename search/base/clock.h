/* Time for measuring waits: it never jumps, and its origin means nothing. */
#pragma once

#include <stdint.h>

int64_t clock_ms(void);

/* It stands still between these, so that time spent under Ctrl-Z comes out of no budget. They are
 * safe in a signal handler. */
void clock_hold(void);
void clock_release(void);
