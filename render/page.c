#include "render/page.h"

#include "search/base/utf8.h"
#include "search/base/words.h"

enum { CLIPPED_GLYPHS = 500, TAB_STOP = 4 };

static void add_glyph(Page *page, Style style, uint32_t character)
{
    VEC_PUSH(&page->glyphs, (Glyph){character, (uint8_t)style, page->hang, page->clip});
    page->hang = page->clip = false;
}

void page_add(Page *page, Style style, const char *text)
{
    while (*text) {
        uint32_t character = utf8_harmless(utf8_next(&text));
        for (int i = 0; character == '\t' && i < TAB_STOP; i++)
            add_glyph(page, style, ' ');
        if (character && character != '\t')
            add_glyph(page, style, character);
    }
}

void page_addf(Page *page, Style style, const char *format, ...)
{
    Text text = {0};
    va_list args;
    va_start(args, format);
    text_addv(&text, format, args);
    va_end(args);
    page_add(page, style, text_string(&text));
    text_free(&text);
}

void page_add_clipped(Page *page, Style style, const char *text)
{
    page->clip = true;
    bool after_break = false;
    for (int count = 0; *text && count < CLIPPED_GLYPHS; count++) {
        uint32_t character = utf8_harmless(utf8_next(&text));
        bool is_break = character == '\n' || character == '\t';
        if (character && !(is_break && after_break))
            add_glyph(page, style, is_break ? ' ' : character);
        after_break = is_break;
    }
    if (*text)
        add_glyph(page, style, U'…');
}

void page_add_brief(Page *page, Style style, const char *text, size_t limit)
{
    Text line = {0};
    words_add_line(&line, text, limit);
    page_add(page, style, text_string(&line));
    text_free(&line);
}

void page_add_page(Page *page, const Page *other)
{
    VEC_EACH(glyph, &other->glyphs)
        VEC_PUSH(&page->glyphs, *glyph);
}

void page_hang(Page *page)
{
    page->hang = true;
}

void page_end_line(Page *page)
{
    add_glyph(page, STYLE_PLAIN, '\n');
}

void page_add_bar(Page *page, Style style, double share, int width)
{
    for (int i = 0; i < width; i++) {
        bool filled = share * width >= i + 0.5 || (i == 0 && share > 0);
        add_glyph(page, filled ? style : STYLE_DIM, filled ? U'■' : U'·');
    }
}

void page_clear(Page *page)
{
    page->glyphs.count = 0;
    page->hang = page->clip = false;
}

void page_free(Page *page)
{
    VEC_FREE(&page->glyphs);
}

void page_write(const Page *page, bool ascii, Text *text)
{
    size_t line_start = text->length;
    VEC_EACH(glyph, &page->glyphs) {
        if (glyph->character == '\n') {
            while (text->length > line_start && text->data[text->length - 1] == ' ')
                text_truncate(text, text->length - 1);
            text_add_char(text, '\n');
            line_start = text->length;
            continue;
        }
        utf8_add(text, ascii ? glyph_ascii(glyph->character) : glyph->character);
    }
}

char *page_take_string(Page *page)
{
    Text text = {0};
    page_write(page, false, &text);
    page_free(page);
    return text_take(&text);
}

uint32_t glyph_ascii(uint32_t character)
{
    static const struct {
        uint32_t drawn;
        char ascii;
    } stand_ins[] = {{U'─', '-'}, {U'━', '='}, {U'│', '|'}, {U'├', '|'},     {U'┡', '|'},
                     {U'└', '`'}, {U'┗', '`'}, {U'┬', '+'}, {U'┴', '+'},     {U'┤', '+'},
                     {U'┼', '+'}, {U'┌', '+'}, {U'█', '#'}, {U'▸', '>'},     {U'■', '#'},
                     {U'●', 'O'}, {U'…', '~'}, {U'×', '*'}, {U'÷', '/'},     {U'↑', '^'},
                     {U'↓', 'v'}, {U'·', '.'}, {U'┊', ':'}, {U'╍', '~'},     {U'╏', ':'},
                     {U'▾', 'v'}, {U'←', '<'}, {U'→', '>'}, {U'\uFFFD', '?'}};
    for (size_t i = 0; character > 0x7F && i < COUNT_OF(stand_ins); i++)
        if (stand_ins[i].drawn == character)
            return (uint32_t)stand_ins[i].ascii;
    return character;
}
