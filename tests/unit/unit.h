/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* prism has a fail() of its own; tests use fail_msg(). */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define TEST(name) static void name(__attribute__((unused)) void **fixture)

static inline bool is_sanitized(void)
{
    const char *sanitizer = getenv("PRISM_TEST_SANITIZER");
    return sanitizer && *sanitizer;
}

#define assert_contains(string, part)                      \
    do {                                                   \
        if (!strstr(string, part))                         \
            fail_msg("\"%s\" lacks \"%s\"", string, part); \
    } while (0)
