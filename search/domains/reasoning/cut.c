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

static long count_of(const char *text, const char *part)
{
    long count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

/* What a step holds so far. It is kept up line by line, so that no line is searched twice. */
typedef struct {
    size_t length;
    long dollars, brackets, environments; /* the last two count those that are open */
    bool has_result;
    bool hanging; /* it ends in a way that promises more, or inside displayed mathematics */
} Survey;

static void survey_on(Survey *survey, const Text *step)
{
    const char *text = text_string(step), *added = text + survey->length;
    const char *joint = added - MIN_OF(survey->length, strlen("answer"));
    survey->length = step->length;
    survey->dollars += count_of(added, "$$");
    survey->brackets += count_of(added, "\\[") - count_of(added, "\\]");
    survey->environments += count_of(added, "\\begin{") - count_of(added, "\\end{");
    survey->has_result |=
        strchr(added, '=') || strcasestr(joint, "answer is") || strstr(added, "\\boxed{");
    if (!*added)
        return;
    size_t end = step->length;
    while (end && text[end - 1] == '*')
        end--;
    survey->hanging = !end || strchr(":=", text[end - 1]) || survey->dollars % 2 ||
                      survey->brackets > 0 || survey->environments > 0;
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
    Survey survey = {.hanging = true};
    text_clear(step);
    for (bool listing = false; **cursor;) {
        const char *line = *cursor, *end = strchrnul(line, '\n');
        const char *body = rule == CUT_AT_RESULT ? after_label(line) : NULL;
        bool blank = line + strspn(line, " \t\r") == end;
        bool parts = rule == CUT_AT_PARAGRAPH
                         ? blank
                         : listing && !blank && !is_list_item(line) && survey.has_result;
        if ((body || (parts && *end)) && !survey.hanging)
            return true;

        *cursor = end + (*end != '\0');
        if (blank)
            continue;
        listing = step->length && is_list_item(line);
        add_line(step, body ? body : line, end);
        survey_on(&survey, step);
        if (rule == CUT_AT_RESULT && *end && !listing && survey.has_result && !survey.hanging)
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
