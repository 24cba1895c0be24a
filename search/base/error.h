/* The one way to fail: fill in the caller's Error and return false.
 * A message names the cause, the place and the remedy, in the user's words, with no full stop. It
 * may quote text from outside, so it is sanitised wherever it is shown. */
#pragma once

#include "search/base/alloc.h"

#include <stdbool.h>

/* Whose fault it was. The values are the program's exit statuses. */
typedef enum { ERROR_NONE = 0, ERROR_INPUT = 2, ERROR_SYSTEM = 3 } ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[768]; /* a longer one ends in "..." */
} Error;

/* The arguments may include the error's own message, to wrap it in more context. */
PRINTF_LIKE(3) void error_set(Error *error, ErrorKind kind, const char *format, ...);

/* These are macros so that the compiler and the analyser can see that they yield false. */
#define fail(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), error_false())
#define fail_system(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), error_false())

static inline bool error_false(void)
{
    return false;
}
