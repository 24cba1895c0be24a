#include "render/maths.h"

#include "search/base/utf8.h"

#include <string.h>

enum { MAX_NESTING = 16 };

static const struct {
    const char *written, *plain;
} symbols[] = {
    {"\\times", "×"},   {"\\cdot", "×"}, {"\\div", "÷"},  {"\\pi", "pi"},  {"\\approx", "~"},
    {"\\leq", "<="},    {"\\geq", ">="}, {"\\le", "<="},  {"\\ge", ">="},  {"\\neq", "!="},
    {"\\pm", "+/-"},    {"\\left", ""},  {"\\right", ""}, {"\\quad", " "}, {"\\dots", "..."},
    {"\\ldots", "..."}, {"\\(", ""},     {"\\)", ""},     {"\\[", ""},     {"\\]", ""},
    {"\\$", "$"},       {"\\%", "%"},    {"\\,", " "},    {"\\;", " "},    {"\\!", ""},
    {"{,}", ","},       {"$$", ""},
};

/* Commands with arguments. `@` is the next one; so is `#`, in brackets unless it is one word. */
static const struct {
    const char *written, *shape;
} commands[] = {
    {"\\frac", "#/#"},     {"\\dfrac", "#/#"}, {"\\tfrac", "#/#"},
    {"\\sqrt", "sqrt(@)"}, {"\\boxed", "@"},   {"\\text", "@"},
    {"\\textbf", "@"},     {"\\mathrm", "@"},  {"\\mathbf", "@"},
};

static bool has_at(const char *at, const char *end, const char *written)
{
    size_t length = strlen(written);
    return (size_t)(end - at) >= length && string_starts(at, written) &&
           !(is_letter(written[length - 1]) && is_letter(at[length]));
}

/* The brace that closes the one at `at`, or NULL. */
static const char *group_end(const char *at, const char *end)
{
    for (int depth = 0; at < end && (depth || *at == '{'); at++)
        if (!(depth += (*at == '{') - (*at == '}')) || depth > MAX_NESTING)
            return depth ? NULL : at;
    return NULL;
}

static bool is_one_word(const char *at, const char *end)
{
    while (at < end && (is_letter(*at) || is_digit(*at) || *at == '.'))
        at++;
    return at == end;
}

/* NOLINTBEGIN(misc-no-recursion): group_end() refuses a group nested deeper than MAX_NESTING */
static void add_span(Text *plain, const char *at, const char *end);

/* Returns the end of the arguments, or NULL with nothing added if they are not all there. */
static const char *add_command(Text *plain, const char *shape, const char *at, const char *end)
{
    size_t before = plain->length;
    for (; *shape; shape++) {
        if (*shape != '#' && *shape != '@') {
            text_add_char(plain, *shape);
            continue;
        }
        const char *close = group_end(at, end);
        if (!close) {
            text_truncate(plain, before);
            return NULL;
        }
        bool bracket = *shape == '#' && !is_one_word(at + 1, close);
        text_add(plain, bracket ? "(" : "");
        add_span(plain, at + 1, close);
        text_add(plain, bracket ? ")" : "");
        at = close + 1;
    }
    return at;
}

static const char *add_markup(Text *plain, const char *at, const char *end)
{
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (has_at(at, end, symbols[i].written)) {
            text_add(plain, symbols[i].plain);
            return at + strlen(symbols[i].written);
        }
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (has_at(at, end, commands[i].written))
            return add_command(plain, commands[i].shape, at + strlen(commands[i].written), end);
    return NULL;
}

static void add_span(Text *plain, const char *at, const char *end)
{
    while (at < end) {
        const char *after = strchr("\\{$", *at) ? add_markup(plain, at, end) : NULL;
        if (after)
            at = after;
        else
            text_add_char(plain, *at++);
    }
}
/* NOLINTEND(misc-no-recursion) */

void maths_add_plain(Text *plain, const char *text, size_t limit)
{
    add_span(plain, text, text + utf8_prefix(text, limit));
}
