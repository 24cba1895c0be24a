#include "search/domains/reasoning/cut.h"

#include <string.h>
#include <strings.h>

static const char *skip_word(const char *at, const char *word)
{
    return strncasecmp(at, word, strlen(word)) == 0 ? at + strlen(word) : at;
}

/* Past `Step 2:`, `**Next step.**`, `### Step 2` or `2.`; or NULL if the line has no such label. */
static const char *after_label(const char *line)
{
    const char *start = line + strspn(line, "#*- \t"), *word = skip_word(start, "next ");
    const char *number = skip_word(word, "step");
    bool named = number != word;
    number = named ? number + strspn(number, " ") : start;
    size_t digits = strspn(number, "0123456789");
    const char *at = number + digits;
    at += strspn(at, "*");

    if (named && digits && (*at == '\n' || *at == '\r'))
        return at;
    if (named && digits && (string_starts(at, " - ") || string_starts(at, " \u2013 ")))
        return strchr(at + 1, ' ') + 1;
    bool marked = named ? *at && strchr(":.)", *at)
                        : digits && digits < 3 && *at && strchr(".)", *at) && at[1] == ' ';
    return marked ? at + 1 + strspn(at + 1, "* \t") : NULL;
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

/* It ends in a way that promises more, or inside displayed mathematics. */
static bool is_hanging(const Text *step)
{
    size_t end = step->length;
    while (end && step->data[end - 1] == '*')
        end--;
    const char *text = text_string(step);
    return !end || strchr(":=", text[end - 1]) || count_of(text, "$$") % 2 ||
           count_of(text, "\\[") > count_of(text, "\\]") ||
           count_of(text, "\\begin{") > count_of(text, "\\end{");
}

static bool has_result(const Text *step)
{
    const char *text = text_string(step);
    return strchr(text, '=') || strcasestr(text, "answer is") || strstr(text, "\\boxed{");
}

/* A heading such as `**Final Answer**`, which has the answer under it. */
static bool heads_the_answer(const Text *line)
{
    const char *start = line->data + strspn(line->data, "#* ");
    const char *word = skip_word(start, "final "), *end = skip_word(word, "answer");
    return end != word && !end[strspn(end, "*")];
}

static bool is_list_item(const char *line)
{
    return is_space(*line) || *line == '-' || string_starts(line, "* ");
}

/* A bold label such as `**Step 1: Add them.**` leaves its closing stars behind. */
static void add_line(Text *step, const char *from, const char *to)
{
    Text line = {0};
    text_add_bytes(&line, from, (size_t)(to - from));
    text_trim(&line);
    if (string_ends(line.data, "**") && count_of(line.data, "**") % 2)
        text_truncate(&line, line.length - 2);
    if (heads_the_answer(&line))
        text_add_char(&line, ':');
    if (step->length && line.length)
        text_add_char(step, ' ');
    text_add(step, line.data);
    text_free(&line);
}

/* The items of a list under a step are all part of it, so it ends only with the list. */
bool cut_step(const char **cursor, CutRule rule, Text *step)
{
    text_clear(step);
    for (bool listing = false; **cursor;) {
        const char *line = *cursor, *end = strchrnul(line, '\n');
        const char *body = rule == CUT_AT_RESULT ? after_label(line) : NULL;
        bool blank = line + strspn(line, " \t\r") == end;
        bool parts = rule == CUT_AT_PARAGRAPH
                         ? blank
                         : listing && !blank && !is_list_item(line) && has_result(step);
        if ((body || (parts && *end)) && !is_hanging(step))
            return true;

        *cursor = end + (*end != '\0');
        if (blank)
            continue;
        listing = step->length && is_list_item(line);
        add_line(step, body ? body : line, end);
        if (rule == CUT_AT_RESULT && *end && !listing && has_result(step) && !is_hanging(step))
            return true;
    }
    return false;
}

void cut_to_whole_sentences(Text *step)
{
    size_t end = step->length;
    while (end && !(strchr(".!?", step->data[end - 1]) && step->data[end] == ' '))
        end--;
    text_truncate(step, end);
}
