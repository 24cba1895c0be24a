#include "search/llm/sieve.h"

#include "search/base/utf8.h"

#include <string.h>

typedef enum { MARK_NONE, MARK_UNFINISHED, MARK_CONTROL, MARK_THINK, MARK_END_THINK } Mark;

enum { LONGEST_NAME = 40 };

/* A * stands for a name, such as "im_end". */
static const struct {
    const char *pattern;
    Mark mark;
} markers[] = {
    {"<think>", MARK_THINK},
    {"</think>", MARK_END_THINK},
    {"<|*|>", MARK_CONTROL},
    {"<\uFF5C*\uFF5C>", MARK_CONTROL}, /* DeepSeek's bars are full-width */
    {"<s>", MARK_CONTROL},
    {"</s>", MARK_CONTROL},
    {"<bos>", MARK_CONTROL},
    {"<eos>", MARK_CONTROL},
    {"<start_of_turn>", MARK_CONTROL},
    {"<end_of_turn>", MARK_CONTROL},
    {"<extra_*>", MARK_CONTROL},
    {"[INST]", MARK_CONTROL},
    {"[/INST]", MARK_CONTROL},
};

static bool opens_marker(char c)
{
    return c == '<' || c == '[';
}

static bool is_in_name(uint32_t c)
{
    enum { TOKENISER_SPACE = 0x2581 };
    return c == '_' || c == TOKENISER_SPACE ||
           (c < 0x80 && (is_letter((char)c) || is_digit((char)c)));
}

static const char *skip_name(const char *text)
{
    const char *next = text;
    for (int i = 0; i < LONGEST_NAME && is_in_name(utf8_next(&next)); i++)
        text = next;
    return text;
}

static Mark match(const char *text, const char *pattern, Mark mark)
{
    for (; *pattern && *text; pattern++) {
        if (*pattern == '*')
            text = skip_name(text);
        else if (*text++ != *pattern)
            return MARK_NONE;
    }
    return *pattern ? MARK_UNFINISHED : mark;
}

static Mark find_mark(const char *text)
{
    Mark mark = MARK_NONE;
    for (size_t i = 0; i < COUNT_OF(markers) && mark == MARK_NONE; i++)
        mark = match(text, markers[i].pattern, markers[i].mark);
    return mark;
}

static void release(Sieve *sieve, ChatReply *reply)
{
    Text *into = sieve->thinking ? &reply->reasoning : &reply->content;
    const char *text = text_string(&sieve->held);
    bool beside_tag = !into->length && (sieve->thinking || sieve->has_thought);
    text_add(into, beside_tag ? string_skip_space(text) : text);
    text_clear(&sieve->held);
}

static void obey_tag(Sieve *sieve, Mark tag, ChatReply *reply)
{
    release(sieve, reply);
    bool unopened = tag == MARK_END_THINK && !sieve->has_thought;
    const char *so_far = sieve->has_spoken ? "" : string_skip_space(text_string(&reply->content));
    if (unopened)
        text_add(&reply->reasoning, so_far);
    sieve->has_spoken |= !unopened && *so_far;
    if (!sieve->has_spoken)
        text_clear(&reply->content);
    sieve->thinking = tag == MARK_THINK;
    sieve->has_thought = true;
}

/* Markers are judged from the last opening bracket, and what precedes it stays held, so that
 * taking one out of the middle of another does not leave the outer one whole. */
static void add_character(Sieve *sieve, uint32_t character, ChatReply *reply)
{
    Text *held = &sieve->held;
    utf8_add(held, character);
    size_t start = held->length - 1;
    while (start && !opens_marker(held->data[start]))
        start--;

    Mark mark = opens_marker(held->data[start]) ? find_mark(held->data + start) : MARK_NONE;
    if (mark == MARK_NONE)
        release(sieve, reply);
    else if (mark != MARK_UNFINISHED)
        text_truncate(held, start);
    if (mark == MARK_THINK || mark == MARK_END_THINK)
        obey_tag(sieve, mark, reply);
}

static void add_text(Sieve *sieve, const char *text, ChatReply *reply)
{
    while (*text)
        add_character(sieve, utf8_next(&text), reply);
}

/* Stops looking for an echo, and returns `rest` with whatever was wrongly taken for one put back
 * in front. An echo may lack the white space that ended the prefill. */
static char *settle_echo(Sieve *sieve, const char *rest)
{
    bool whole = !*string_skip_space(sieve->prefill + sieve->echoed);
    char *text = string_format("%.*s%s", whole ? 0 : (int)sieve->echoed, sieve->prefill, rest);
    sieve->prefill = NULL;
    return text;
}

void sieve_add(Sieve *sieve, const char *piece, ChatReply *reply)
{
    if (!sieve->prefill) {
        add_text(sieve, piece, reply);
        return;
    }
    for (; *piece && *piece == sieve->prefill[sieve->echoed]; piece++)
        sieve->echoed++;
    if (!*piece)
        return;
    char *text = settle_echo(sieve, piece);
    add_text(sieve, text, reply);
    free(text);
}

void sieve_end(Sieve *sieve, ChatReply *reply)
{
    if (sieve->prefill) {
        char *text = settle_echo(sieve, "");
        add_text(sieve, text, reply);
        free(text);
    }
    release(sieve, reply);
}

void sieve_free(Sieve *sieve)
{
    text_free(&sieve->held);
    *sieve = (Sieve){0};
}
