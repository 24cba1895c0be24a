#include "search/answers/numeral.h"

#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789", REPEAT[] = "\\overline{";

enum { MAX_EXPONENT_DIGITS = 3, MAX_GROUPS = 12 };

/* The length of a separator of thousands and the three digits after it, or 0. */
static size_t group_length(const char *at, bool commas)
{
    static const char *const SEPARATORS[] = {",\\! ", ",\\!", "{,}", "\\,", "\u202F", ","};
    for (size_t i = 0; i < COUNT_OF(SEPARATORS) - !commas; i++) {
        size_t length = strlen(SEPARATORS[i]);
        if (string_starts(at, SEPARATORS[i]) && strspn(at + length, DIGITS) == 3)
            return length + 3;
    }
    return 0;
}

static const char *skip_groups(const char *start, bool commas)
{
    const char *at = start;
    for (size_t i = 0, length; i < MAX_GROUPS && (length = group_length(at, commas)); i++)
        at += length;
    bool is_list = at[0] == ',' && is_digit(at[1]) && commas; /* 30,100,93 */
    return is_list ? start : at;
}

/* The length of "\overline{36}", or 0. */
static size_t repeat_length(const char *at)
{
    if (!string_starts(at, REPEAT))
        return 0;
    size_t start = strlen(REPEAT), digits = strspn(at + start, DIGITS);
    return digits && at[start + digits] == '}' ? start + digits + 1 : 0;
}

static size_t exponent_length(const char *at)
{
    if (to_lower(*at) != 'e')
        return 0;
    size_t start = at[1] == '+' || at[1] == '-' ? 2 : 1, digits = strspn(at + start, DIGITS);
    /* "2e-1" is more likely to be about Euler's number; programs write "2e-01". */
    return digits >= start && digits <= MAX_EXPONENT_DIGITS ? start + digits : 0;
}

size_t numeral_length(const char *source, bool commas)
{
    size_t whole = strspn(source, DIGITS);
    const char *at = source + whole;
    if (whole >= 1 && whole <= 3 && *source != '0')
        at = skip_groups(at, commas);
    if (*at == '.' && (is_digit(at[1]) || repeat_length(at + 1))) {
        at += 1 + strspn(at + 1, DIGITS);
        if (repeat_length(at))
            return (size_t)(at - source) + repeat_length(at);
        if (to_lower(at[0]) == 'e' && at[1] == '-' && is_digit(at[2]) && !is_digit(at[3]))
            return (size_t)(at - source) + 3;
    }
    return at == source ? 0 : (size_t)(at - source) + exponent_length(at);
}

/* Where the plain digits end: at an exponent, at repeating digits or with the token. */
static const char *plain_end(const Token *token)
{
    const char *at = token->start;
    while (at < token->start + token->length && to_lower(*at) != 'e' && !string_starts(at, REPEAT))
        at++;
    return at;
}

static long exponent_of(const Token *token)
{
    const char *end = plain_end(token);
    return end < token->start + token->length && *end != '\\' ? strtol(end + 1, NULL, 10) : 0;
}

int numeral_places(const Token *token)
{
    const char *point = memchr(token->start, '.', token->length);
    return point ? (int)(plain_end(token) - point - 1) : 0;
}

double numeral_step(const Token *token)
{
    return pow(10, (double)(exponent_of(token) - numeral_places(token)));
}

static Number read_digits(Pool *pool, const char *at, const char *end, long exponent)
{
    Text digits = {0};
    text_add_char(&digits, '0');
    for (; at < end; at++)
        if (is_digit(*at))
            text_add_char(&digits, *at);
    Number value = number_digits(pool, text_string(&digits), exponent);
    text_free(&digits);
    return value;
}

Number numeral_value(Pool *pool, const Token *token)
{
    const char *rest = plain_end(token), *end = token->start + token->length;
    long shift = exponent_of(token) - numeral_places(token);
    Number value = read_digits(pool, token->start, rest, shift);
    if (rest == end || *rest != '\\')
        return value;
    long period = end - rest - (long)strlen(REPEAT) - 1;
    Number nines = number_add(pool, number_digits(pool, "1", period), number_ratio(pool, -1, 1));
    return number_add(pool, value, number_divide(pool, read_digits(pool, rest, end, shift), nines));
}

void numeral_print(Text *text, const Token *token)
{
    const char *at = token->start, *end = at + token->length;
    if (*at == '.')
        text_add_char(text, '0');
    for (; at < end && *at != '.' && to_lower(*at) != 'e'; at++)
        if (is_digit(*at))
            text_add_char(text, *at);
    if (at < end && (*at != '.' || at + 1 + strspn(at + 1, "0") < end))
        text_add_bytes(text, at, (size_t)(end - at));
}
