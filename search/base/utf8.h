/* UTF-8, whatever the locale, and the one sanitiser for text that reaches a terminal. */
#pragma once

#include "search/base/text.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline bool utf8_is_continuation(unsigned char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* Past the mark, if `string` starts with one. */
const char *utf8_skip_mark(const char *string);

/* Decodes one character and moves past it. A byte that starts no valid sequence decodes as
 * UTF8_REPLACEMENT. At the terminating NUL it returns 0 and stays put. */
uint32_t utf8_next(const char **cursor);

void utf8_add(Text *text, uint32_t character);

/* Adds `string` with each invalid byte replaced, which makes it fit for JSON. */
void utf8_add_valid(Text *text, const char *string);

/* The length in bytes of the longest run of whole characters that fits in `limit` bytes. */
size_t utf8_prefix(const char *string, size_t limit);

/* What to show for a character: a stand-in for one that a terminal would obey (C0, C1, DEL),
 * 0 for one to leave out (CR, bidirectional controls, joiners), or else itself. Newline and tab
 * are left to the caller. */
uint32_t utf8_harmless(uint32_t character);

/* Adds `string` with every character made harmless. */
void utf8_add_sanitised(Text *text, const char *string);
