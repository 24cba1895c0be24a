#include "sessions/corpus/cutter.h"

#include "search/base/utf8.h"
#include "search/base/words.h"
#include "sessions/textfile.h"

#include <string.h>

enum { SCRAP_BYTES = 150, SHORT_BYTES = 300, LONG_BYTES = 700 };
enum { HEADING_BYTES = 80, DEEPEST_HEADING = 6 };

typedef struct {
    PassageList *passages;
    Text source;
    size_t ends[DEEPEST_HEADING + 1]; /* in `source`: of the name, then of each level's heading */
    Text held;                        /* paragraphs that are not yet passages, a line each */
    char fence;                       /* the mark that opened the block of code, inside one */
} Cutter;

/* Whether the space at `at` parts two sentences. Initials and "e.g. this" do not end one. */
static bool parts_sentences(const char *at)
{
    const char *stop = at - (strchr("\"')]*", at[-1]) ? 2 : 1);
    bool initial = *stop == '.' && is_letter(stop[-1]) && strchr(" .", stop[-2]);
    return *at == '\n' || (strchr(".!?", *stop) && !initial && !(at[1] >= 'a' && at[1] <= 'z'));
}

/* The length of the first passage of a long text. It neither is a scrap nor leaves one. */
static size_t first_cut(const char *text, size_t length)
{
    size_t most = MIN_OF(length - SCRAP_BYTES, LONG_BYTES), space = 0;
    for (size_t at = most; at >= SCRAP_BYTES; at--) {
        if (!is_space(text[at]))
            continue;
        if (parts_sentences(text + at))
            return at;
        space = MAX_OF(space, at);
    }
    return space ? space : utf8_prefix(text, most);
}

static void release(Cutter *cutter)
{
    text_trim(&cutter->held);
    const char *at = text_string(&cutter->held), *end = at + cutter->held.length;
    while (at < end) {
        size_t rest = (size_t)(end - at), length = rest > LONG_BYTES ? first_cut(at, rest) : rest;
        VEC_PUSH(cutter->passages, (Passage){alloc_string(text_string(&cutter->source)),
                                             alloc_substring(at, length)});
        at = string_skip_space(at + length);
    }
    text_clear(&cutter->held);
}

static bool in_paragraph(const Cutter *cutter)
{
    return cutter->held.length && cutter->held.data[cutter->held.length - 1] != '\n';
}

static void add_line(Cutter *cutter, const char *line)
{
    if (*string_skip_space(line)) {
        text_add(&cutter->held, in_paragraph(cutter) ? " " : "");
        words_add_line(&cutter->held, line, strlen(line));
    } else if (cutter->held.length >= SHORT_BYTES) {
        release(cutter);
    } else if (in_paragraph(cutter)) {
        text_add_char(&cutter->held, '\n');
    }
}

static void begin_section(Cutter *cutter, size_t level, char *heading)
{
    release(cutter);
    char *end = heading + strlen(heading);
    while (end > heading && is_space(end[-1]))
        end--;
    while (end > heading && end[-1] == '#')
        end--;
    if (end > heading && is_space(end[-1])) /* "## Tides ##", but not "## C#" */
        *end = '\0';

    text_truncate(&cutter->source, cutter->ends[level - 1]);
    if (*string_skip_space(heading))
        text_add(&cutter->source, cutter->source.length > cutter->ends[0] ? " > " : ": ");
    words_add_line(&cutter->source, heading, HEADING_BYTES);
    for (; level <= DEEPEST_HEADING; level++)
        cutter->ends[level] = cutter->source.length;
}

/* Whether the first line of `text` is a row of three or more `mark`s. */
static bool is_rule(const char *text, const char *mark)
{
    size_t marks = text ? strspn(text, mark) : 0;
    return marks >= 3 && strchr("\n", text[marks + strspn(text + marks, " \t")]);
}

static bool is_fence(const char *line)
{
    return string_starts(line, "~~~") ||
           (string_starts(line, "```") && !strchr(line + strspn(line, "`"), '`'));
}

/* `rest` is the text after `line`, which tells whether it is underlined. */
static void add_markdown(Cutter *cutter, char *line, const char *rest)
{
    const char *start = string_skip_space(line);
    size_t indent = (size_t)(start - line), hashes = indent < 4 ? strspn(start, "#") : 0;
    bool alone = *start && !in_paragraph(cutter) && strlen(start) <= HEADING_BYTES;
    if (is_fence(start) && (!cutter->fence || cutter->fence == *start))
        cutter->fence = (char)(cutter->fence ? '\0' : *start);
    else if (cutter->fence)
        add_line(cutter, line);
    else if (hashes && hashes <= DEEPEST_HEADING && strchr(" \t", start[hashes]))
        begin_section(cutter, hashes, line + indent + hashes);
    else if (is_rule(start, "=") || is_rule(start, "-"))
        add_line(cutter, "");
    else if (alone && (is_rule(rest, "=") || is_rule(rest, "-")))
        begin_section(cutter, *rest == '=' ? 1 : 2, line);
    else
        add_line(cutter, start);
}

/* A site generator's settings stand first, between two rules. */
static char *skip_front_matter(char *text)
{
    if (!string_starts(text, "---\n"))
        return text;
    char *end = strstr(text, "\n---"), *after_key = text + 4 + strcspn(text + 4, ": \n");
    return end && *after_key == ':' ? end + 1 : text;
}

void cutter_cut(char *text, const char *name, bool markdown, PassageList *passages)
{
    Cutter cutter = {.passages = passages};
    text_add(&cutter.source, name);
    for (size_t level = 0; level <= DEEPEST_HEADING; level++)
        cutter.ends[level] = cutter.source.length;
    char *rest = markdown ? skip_front_matter(text) : text;
    for (char *line; (line = textfile_next_line(&rest));) {
        if (markdown)
            add_markdown(&cutter, line, rest);
        else
            add_line(&cutter, line);
    }
    release(&cutter);
    text_free(&cutter.source);
    text_free(&cutter.held);
}
