#include "search/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static inline void reserve(Text *text, size_t more)
{
    size_t needed = text->length + more + 1;
    if (text->data && needed <= text->capacity)
        return;
    text->capacity = MAX_OF(MAX_OF(needed, 64), text->capacity * 2);
    text->data = alloc_resize(text->data, text->capacity, 1);
}

void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    reserve(text, length);
    if (length)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char c)
{
    reserve(text, 1);
    char *end = text->data + text->length++;
    end[0] = c;
    end[1] = '\0';
}

void text_add_integer(Text *text, int64_t value)
{
    if (value < 0)
        text_add_char(text, '-');
    reserve(text, INTEGER_DIGITS);
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    char *end = string_put_digits(text->data + text->length, size);
    *end = '\0';
    text->length = (size_t)(end - text->data);
}

void text_addv(Text *text, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    reserve(text, 0);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->data + text->length, room, format, args);
    if (length > 0 && (size_t)length >= room) {
        reserve(text, (size_t)length);
        vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
    }
    va_end(again);
    text->length += (size_t)MAX_OF(length, 0);
    text->data[text->length] = '\0';
}

void text_addf(Text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_addv(text, format, args);
    va_end(args);
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

char *text_take(Text *text)
{
    char *string = text->data ? text->data : alloc_string("");
    *text = (Text){0};
    return string;
}

void text_truncate(Text *text, size_t length)
{
    if (length >= text->length)
        return;
    text->length = length;
    text->data[length] = '\0';
}

void text_clear(Text *text)
{
    text_truncate(text, 0);
}

void text_trim(Text *text)
{
    while (text->length && is_space(text->data[text->length - 1]))
        text_truncate(text, text->length - 1);
    if (!text->length)
        return;
    const char *start = string_skip_space(text->data);
    text->length -= (size_t)(start - text->data);
    memmove(text->data, start, text->length + 1);
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

char *string_format(const char *format, ...)
{
    Text text = {0};
    va_list args;
    va_start(args, format);
    text_addv(&text, format, args);
    va_end(args);
    return text_take(&text);
}

char *string_copy(const char *string)
{
    return string ? alloc_string(string) : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call takes two of at most twenty digits */
char *string_put_digits(char *at, uint64_t number)
{
    /* Most have one digit or two, and which it is cannot be foreseen, so no branch decides. */
    if (number < 100) {
        *at = (char)('0' + number / 10);
        at += number > 9;
        *at = (char)('0' + number % 10);
        return at + 1;
    }
    at = string_put_digits(at, number / 100);
    at[0] = (char)('0' + number % 100 / 10);
    at[1] = (char)('0' + number % 10);
    return at + 2;
}

bool string_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool string_starts(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends(const char *string, const char *suffix)
{
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

const char *string_skip_space(const char *string)
{
    while (is_space(*string))
        string++;
    return string;
}

bool string_to_integer(const char *string, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(string, &end, 10);
    return end != string && !*end && !errno && !is_space(*string);
}

int string_index(const char *const *list, const char *string)
{
    for (int i = 0; list[i]; i++)
        if (string_equal(list[i], string))
            return i;
    return -1;
}

int string_index_caseless(const char *const *list, const char *string)
{
    for (int i = 0; string && list[i]; i++)
        if (strcasecmp(list[i], string) == 0)
            return i;
    return -1;
}

void text_add_choices(Text *text, const char *const *list)
{
    for (; *list; list++)
        text_addf(text, "%s%s", *list, !list[1] ? "" : list[2] ? ", " : " or ");
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
