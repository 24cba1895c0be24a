#include "search/base/utf8.h"

#include <string.h>

const char *utf8_skip_mark(const char *string)
{
    return string +
           (string_starts(string, UTF8_BYTE_ORDER_MARK) ? strlen(UTF8_BYTE_ORDER_MARK) : 0);
}

uint32_t utf8_next(const char **cursor)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)*cursor;
    if (!bytes[0])
        return 0;
    ++*cursor;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return UTF8_REPLACEMENT;

    int more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    uint32_t character = bytes[0] & (0x3FU >> more);
    for (int i = 1; i <= more; i++) {
        if (!utf8_is_continuation(bytes[i]))
            return UTF8_REPLACEMENT;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < least[more] || character > 0x10FFFF || surrogate)
        return UTF8_REPLACEMENT;
    *cursor += more;
    return character;
}

void utf8_add(Text *text, uint32_t character)
{
    static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text_add_char(text, (char)(lead[more] | character >> (6 * more)));
    while (more--)
        text_add_char(text, (char)(0x80 | (character >> (6 * more) & 0x3F)));
}

void utf8_add_valid(Text *text, const char *string)
{
    while (*string)
        utf8_add(text, utf8_next(&string));
}

size_t utf8_prefix(const char *string, size_t limit)
{
    size_t length = strnlen(string, limit);
    while (length && utf8_is_continuation((unsigned char)string[length]))
        length--;
    return length;
}

uint32_t utf8_harmless(uint32_t c)
{
    if (c == '\n' || c == '\t')
        return c;
    bool bidirectional = c == 0x061C || c == 0x200E || c == 0x200F ||
                         (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    bool joiner = c == 0x200D || c == 0xFE0F || c == 0xFEFF;
    if (c == '\r' || bidirectional || joiner)
        return 0;
    if (c == 0x2028 || c == 0x2029)
        return '\n';
    return c < 0x20 || (c >= 0x7F && c < 0xA0) ? UTF8_REPLACEMENT : c;
}

void utf8_add_sanitised(Text *text, const char *string)
{
    while (*string) {
        uint32_t character = utf8_harmless(utf8_next(&string));
        if (character)
            utf8_add(text, character);
    }
}
