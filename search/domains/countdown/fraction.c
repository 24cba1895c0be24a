#include "search/domains/countdown/fraction.h"

#include <string.h>

Fraction fraction_reduced(Fraction value)
{
    int64_t a = value.above, b = value.below;
    if (b == 1)
        return value;
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1 ? value : (Fraction){value.above / a, value.below / a};
}

bool fraction_apply(Fraction a, char operation, Fraction b, Fraction *result)
{
    Fraction unreduced;
    if (!fraction_apply_unreduced(a, operation, b, &unreduced))
        return false;
    *result = fraction_reduced(unreduced);
    return true;
}

static bool read_digits(const char **cursor, int64_t *value)
{
    const char *start = *cursor;
    for (*value = 0; is_digit(**cursor); ++*cursor)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, **cursor - '0', value))
            return false;
    return *cursor > start;
}

bool fraction_read(const char **cursor, Fraction *value)
{
    int64_t above, below = 1;
    if (!read_digits(cursor, &above))
        return false;
    if (**cursor == '/' && is_digit((*cursor)[1])) {
        ++*cursor;
        if (!read_digits(cursor, &below) || !below)
            return false;
    }
    *value = fraction_reduced((Fraction){above, below});
    return true;
}

bool fraction_read_operand(const char **cursor, Fraction *value)
{
    *cursor += strspn(*cursor, " (");
    bool read = fraction_read(cursor, value);
    *cursor += strspn(*cursor, " )");
    return read;
}

char *fraction_put(char *at, Fraction value, bool operand)
{
    if (value.below == 1)
        return string_put_digits(at, (uint64_t)value.above);
    if (operand)
        *at++ = '(';
    at = string_put_digits(at, (uint64_t)value.above);
    *at++ = '/';
    at = string_put_digits(at, (uint64_t)value.below);
    if (operand)
        *at++ = ')';
    return at;
}

void fraction_add(Text *text, Fraction value, bool operand)
{
    char spelt[FRACTION_BYTES];
    text_add_bytes(text, spelt, (size_t)(fraction_put(spelt, value, operand) - spelt));
}
