#include "search/answers/narrow.h"

#include "search/base/utf8.h"

enum { IDEOGRAPHIC_STOP = 0x3002 };
enum { FIRST_WIDE = 0xFF01, LAST_WIDE = 0xFF5E, FIRST_STYLED = 0x1D7CE, LAST_STYLED = 0x1D7FF };

/* Or 0, if it has none. */
static char narrow_form(uint32_t character)
{
    /* Arabic, Persian, N'Ko, the Indic scripts, Thai, Lao, Tibetan, Myanmar, Khmer, Mongolian. */
    static const uint32_t zeros[] = {0x660, 0x6F0, 0x7C0, 0x966,  0x9E6,  0xA66,
                                     0xAE6, 0xB66, 0xBE6, 0xC66,  0xCE6,  0xD66,
                                     0xE50, 0xED0, 0xF20, 0x1040, 0x17E0, 0x1810};
    /* The ideographic space and full stop, the wide yen and pound, and Arabic's separators. */
    static const struct {
        uint32_t wide;
        char narrow;
    } signs[] = {{0x3000, ' '}, {IDEOGRAPHIC_STOP, '.'},
                 {0xFFE5, '$'}, {0xFFE1, '$'},
                 {0x66A, '%'},  {0x66B, '.'},
                 {0x66C, ','}};
    if (character >= FIRST_WIDE && character <= LAST_WIDE)
        return (char)(character - FIRST_WIDE + '!');
    if (character >= FIRST_STYLED && character <= LAST_STYLED)
        return (char)('0' + (character - FIRST_STYLED) % 10);
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        if (character - zeros[i] < 10)
            return (char)('0' + character - zeros[i]);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (character == signs[i].wide)
            return signs[i].narrow;
    return 0;
}

char *narrow_copy(const char *text)
{
    Text copy = {0};
    const char *kept = text;
    while (*text) {
        const char *start = text;
        uint32_t character = utf8_next(&text);
        if (character < 0x80 || !narrow_form(character))
            continue;
        text_add_bytes(&copy, kept, (size_t)(start - kept));
        text_add_char(&copy, narrow_form(character));
        if (character == IDEOGRAPHIC_STOP)
            text_add_char(&copy, ' '); /* it ends a sentence, even between digits */
        kept = text;
    }
    text_add(&copy, kept);
    return text_take(&copy);
}
