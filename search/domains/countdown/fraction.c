#include "search/domains/countdown/fraction.h"

#include <inttypes.h>
#include <string.h>

static Fraction reduced(int64_t above, int64_t below)
{
    int64_t a = above, b = below;
    if (below == 1)
        return (Fraction){above, 1};
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return (Fraction){above / a, below / a};
}

bool fraction_apply(Fraction a, char operation, Fraction b, Fraction *result)
{
    if (operation == '/')
        b = (Fraction){b.below, b.above};
    int64_t above, below, left, right;
    if (!b.below || __builtin_mul_overflow(a.below, b.below, &below))
        return false;
    if (operation == '*' || operation == '/') {
        if (__builtin_mul_overflow(a.above, b.above, &above))
            return false;
    } else if (__builtin_mul_overflow(a.above, b.below, &left) ||
               __builtin_mul_overflow(b.above, a.below, &right) ||
               __builtin_add_overflow(left, operation == '+' ? right : -right, &above)) {
        return false;
    }
    if (above < 0)
        return false;
    *result = reduced(above, below);
    return true;
}

int fraction_compare(Fraction a, Fraction b)
{
    long double left = (long double)a.above * b.below, right = (long double)b.above * a.below;
    return (left > right) - (left < right);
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
    *value = reduced(above, below);
    return true;
}

bool fraction_read_operand(const char **cursor, Fraction *value)
{
    *cursor += strspn(*cursor, " (");
    bool read = fraction_read(cursor, value);
    *cursor += strspn(*cursor, " )");
    return read;
}

void fraction_add(Text *text, Fraction value, bool operand)
{
    if (value.below == 1)
        text_addf(text, "%" PRId64, value.above);
    else
        text_addf(text, operand ? "(%" PRId64 "/%" PRId64 ")" : "%" PRId64 "/%" PRId64, value.above,
                  value.below);
}
