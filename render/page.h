/* Styled text, not yet fitted to a width. A report is written once, as a page; a pane of the
 * screen, the full-screen view and line mode all show that page. Whatever is added is sanitised. */
#pragma once

#include "render/style.h"
#include "search/base/text.h"

typedef struct {
    uint32_t character;
    uint8_t style;
    bool hang : 1;  /* if its line wraps, the next rows start under this glyph */
    bool clip : 1;  /* its line is cut at the edge rather than wrapped */
    bool elide : 1; /* if it is cut, it loses the middle of what starts here, and keeps its end */
} Glyph;

/* All zeros is an empty page. */
typedef struct {
    VEC(Glyph) glyphs;
    bool hang, clip; /* for the next glyph */
} Page;

void page_add(Page *page, Style style, const char *text);
PRINTF_LIKE(3) void page_addf(Page *page, Style style, const char *format, ...);

/* Adds the start of `text`, with its line breaks as spaces, and makes the line one that is cut. */
void page_add_clipped(Page *page, Style style, const char *text);

/* Adds `text` with each run of white space as one space, cut to about `limit` bytes. */
void page_add_brief(Page *page, Style style, const char *text, size_t limit);

void page_add_page(Page *page, const Page *other);
void page_hang(Page *page);
void page_end_line(Page *page);

/* A bar of `width` cells, filled to `share`. */
void page_add_bar(Page *page, Style style, double share, int width);

void page_clear(Page *page);
void page_free(Page *page);

/* Adds the page as plain text, with no wrapping. */
void page_write(const Page *page, bool ascii, Text *text);

/* The same as a string, which the caller frees. It leaves the page empty. */
NEVER_NULL char *page_take_string(Page *page);

/* An ASCII stand-in for a character that prism draws with; any other is returned as it is. */
uint32_t glyph_ascii(uint32_t character);
