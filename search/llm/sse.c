#include "search/llm/sse.h"

#include "search/base/utf8.h"

#include <string.h>

void sse_feed(Sse *sse, const char *bytes, size_t length)
{
    Text *input = &sse->input;
    if (sse->line) {
        memmove(input->data, input->data + sse->line, input->length - sse->line);
        text_truncate(input, input->length - sse->line);
        sse->scanned -= sse->line;
        sse->line = 0;
    }
    text_add_bytes(input, bytes, length);
}

void sse_end(Sse *sse)
{
    sse_feed(sse, "\r\r", 2);
}

/* The next whole line without its ending, or NULL. */
static const char *take_line(Sse *sse)
{
    while (sse->scanned < sse->input.length) {
        char *at = &sse->input.data[sse->scanned++];
        bool second_half = sse->after_return && *at == '\n';
        sse->after_return = *at == '\r';
        if (second_half) {
            sse->line = sse->scanned;
        } else if (*at == '\r' || *at == '\n') {
            const char *line = sse->input.data + sse->line;
            *at = '\0';
            sse->line = sse->scanned;
            return line;
        }
    }
    return NULL;
}

/* The value on `line` if it starts with `label`, or NULL. */
static const char *field(const char *line, const char *label)
{
    if (!string_starts(line, label))
        return NULL;
    line += strlen(label);
    return line + (*line == ' ');
}

static void set_name(Sse *sse, const char *name)
{
    text_clear(&sse->name);
    text_add(&sse->name, name);
}

static void read_field(Sse *sse, const char *line)
{
    line = utf8_skip_mark(line);

    const char *name = field(line, "event:"), *error = field(line, "error:");
    const char *data = error ? error : field(line, "data:");
    if (name || error)
        set_name(sse, name ? name : "error");
    if (data && sse->data.length)
        text_add_char(&sse->data, '\n');
    if (data)
        text_add(&sse->data, data);
}

static void forget_event(Sse *sse)
{
    text_clear(&sse->name);
    text_clear(&sse->data);
    sse->delivered = false;
}

bool sse_next(Sse *sse)
{
    if (sse->delivered)
        forget_event(sse);
    for (const char *line; !sse->delivered && (line = take_line(sse));) {
        if (*line)
            read_field(sse, line);
        else if (*string_skip_space(text_string(&sse->data)))
            sse->delivered = true;
        else
            forget_event(sse);
    }
    return sse->delivered;
}

size_t sse_backlog(const Sse *sse)
{
    return sse->input.length - sse->line + sse->data.length;
}

void sse_free(Sse *sse)
{
    text_free(&sse->name);
    text_free(&sse->data);
    text_free(&sse->input);
}
