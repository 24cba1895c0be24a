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

/* A bold label such as `**Step 1: Add them.**` leaves its closing stars behind. */
static void add_line(Text *step, const char *from, const char *to)
{
    Text line = {0};
    text_add_bytes(&line, from, (size_t)(to - from));
    text_trim(&line);
    if (string_ends(line.data, "**") && count_of(line.data, "**") % 2)
        text_truncate(&line, line.length - 2);
    if (step->length && line.length)
        text_add_char(step, ' ');
    text_add(step, line.data);
    text_free(&line);
}

bool cut_step(const char **cursor, CutRule rule, Text *step)
{
    text_clear(step);
    while (**cursor) {
        const char *line = *cursor, *end = strchrnul(line, '\n');
        const char *body = rule == CUT_AT_RESULT ? after_label(line) : NULL;
        bool blank = line + strspn(line, " \t\r") == end;
        if ((body || (rule == CUT_AT_PARAGRAPH && blank && *end)) && !is_hanging(step))
            return true;

        *cursor = end + (*end != '\0');
        if (blank)
            continue;
        add_line(step, body ? body : line, end);
        if (rule == CUT_AT_RESULT && *end && has_result(step) && !is_hanging(step))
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
