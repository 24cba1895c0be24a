#include "tui/output.h"

#include "search/base/clock.h"
#include "search/base/utf8.h"

#include <sys/ioctl.h>
#include <unistd.h>

static void put(FILE *stream, Text *text)
{
    fputs(text_string(text), stream);
    fflush(stream);
    text_free(text);
}

void output_page(FILE *stream, const Page *page, bool ascii)
{
    Text text = {0};
    page_write(page, ascii, &text);
    if (text.length && !string_ends(text.data, "\n"))
        text_add_char(&text, '\n');
    put(stream, &text);
}

void output_line(const char *format, ...)
{
    Text line = {0};
    Page page = {0};
    va_list args;
    va_start(args, format);
    text_addv(&line, format, args);
    va_end(args);
    page_add(&page, STYLE_PLAIN, text_string(&line));
    output_page(stdout, &page, false);
    page_free(&page);
    text_free(&line);
}

void output_json(const cJSON *json)
{
    Text text = {0};
    json_print(&text, json);
    text_add_char(&text, '\n');
    put(stdout, &text);
}

void output_notice(const char *format, ...)
{
    Text message = {0}, line = {0};
    va_list args;
    va_start(args, format);
    text_addv(&message, format, args);
    va_end(args);
    text_add(&line, "prism: ");
    utf8_add_sanitised(&line, text_string(&message));
    text_add_char(&line, '\n');
    put(stderr, &line);
    text_free(&message);
}

/* The width of standard error, if it is a terminal that can redraw a line; otherwise 0. */
static size_t meter_width(void)
{
    struct winsize size;
    bool able =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && !string_equal(getenv("TERM"), "dumb");
    return able ? size.ws_col : 0;
}

void meter_show(Meter *meter, const char *what, const char *format, ...)
{
    size_t width = meter_width();
    if (!string_equal(meter->what, what)) {
        free(meter->what);
        *meter = (Meter){alloc_string(what), clock_ms()};
        if (!width)
            output_notice("%s", what);
    }
    if (!width)
        return;
    Text line = {0};
    utf8_add_sanitised(&line, what);
    text_add(&line, ": ");
    va_list args;
    va_start(args, format);
    text_addv(&line, format, args);
    va_end(args);
    fprintf(stderr, "\r%.*s\033[K", (int)utf8_prefix(line.data, width - 1), line.data);
    text_free(&line);
}

void meter_log(Meter *meter, const char *what, const char *line, int64_t log_ms)
{
    if (isatty(STDERR_FILENO)) {
        meter_show(meter, what, "%s", line);
    } else if (!meter->logged) {
        meter->logged = clock_ms();
    } else if (clock_ms() - meter->logged >= log_ms) {
        output_notice("%s: %s", what, line);
        meter->logged = clock_ms();
    }
}

int meter_seconds(const Meter *meter)
{
    return meter->what ? (int)((clock_ms() - meter->since) / 1000) : 0;
}

void meter_hide(const Meter *meter)
{
    if (meter->what && meter_width())
        fputs("\r\033[K", stderr);
}

void meter_end(Meter *meter)
{
    meter_hide(meter);
    free(meter->what);
    *meter = (Meter){0};
}
