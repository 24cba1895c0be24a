/* The one growable string, and small helpers for C strings. */
#pragma once

#include "search/base/alloc.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* The most bytes in a problem, a step, a command or a pasted text. */
enum { TEXT_LIMIT = 1 << 20 };

/* All zeros is an empty text. `data` is NUL-terminated, or NULL until something is added. */
typedef struct {
    char *data;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_char(Text *text, char c);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add_integer(Text *text, int64_t value); /* much quicker than text_addf() */
PRINTF_LIKE(2) void text_addf(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_addv(Text *text, const char *format, va_list args);

/* Valid until the text next changes. */
NEVER_NULL const char *text_string(const Text *text);

/* Hands the string to the caller, who frees it, and leaves the text empty. */
NEVER_NULL char *text_take(Text *text);

void text_truncate(Text *text, size_t length);
void text_clear(Text *text);
void text_trim(Text *text); /* drops white space from both ends */
void text_free(Text *text);

/* A new string, which the caller frees. */
NEVER_NULL PRINTF_LIKE(1) char *string_format(const char *format, ...);

char *string_copy(const char *string); /* likewise; NULL for NULL */

/* Writes a number's digits, at most INTEGER_DIGITS and no NUL, and returns where they end. */
enum { INTEGER_DIGITS = 20 };
char *string_put_digits(char *at, uint64_t number);

bool string_equal(const char *a, const char *b); /* NULL equals only NULL */
bool string_starts(const char *string, const char *prefix);
bool string_ends(const char *string, const char *suffix);
NEVER_NULL const char *string_skip_space(const char *string);

/* Reads a decimal integer that fills the whole string. */
bool string_to_integer(const char *string, int64_t *value);

/* A list of names, which like every such list ends with NULL. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The place of `string` in a list, or -1. */
int string_index(const char *const *list, const char *string);
int string_index_caseless(const char *const *list, const char *string);

/* Adds a list as "one, two or three". */
void text_add_choices(Text *text, const char *const *list);

/* "s" unless there is exactly one. */
const char *plural(uint64_t count);

/* ASCII classes, safe for any char and blind to the locale. */
static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}
