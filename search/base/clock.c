#include "search/base/clock.h"

#include <stdatomic.h>
#include <time.h>

/* A signal handler sets these. `held_at` is the reading at which it stands, or 0 while it runs. */
static _Atomic int64_t held_at, lost;

static int64_t system_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The process may be stopped between any two of these readings. */
int64_t clock_ms(void)
{
    for (;;) {
        int64_t before = lost, now = system_ms(), held = held_at;
        if (held || before == lost)
            return held ? held : now - before;
    }
}

void clock_hold(void)
{
    held_at = clock_ms();
}

void clock_release(void)
{
    lost = system_ms() - held_at;
    held_at = 0;
}
