#include "sessions/import/steps.h"

#include <string.h>
#include <strings.h>

enum {
    LONG_STEP = 450,     /* a step of this many bytes ends at the next chance... */
    SHORT_REST = 300,    /* ...unless no more than this is left of its paragraph */
    LONG_PROSE = 1500,   /* beyond this, a step for each sentence would be too many */
    LONGEST_BLOCK = 8000 /* of code or mathematics; a longer one was more likely left open */
};

typedef enum { GAP_NONE, GAP_SENTENCE, GAP_LINE, GAP_PARAGRAPH } GapKind;

/* A place where a step could end. */
typedef struct {
    const char *at;
    GapKind kind;
} Gap;

typedef VEC(Gap) Gaps;

static const struct {
    const char *open, *close;
} blocks[] = {
    {"```", "```"}, {"$$", "$$"}, {"\\[", "\\]"}, {"\\(", "\\)"}, {"\\begin{", "\\end{"},
};

static size_t tag_length(const char *at)
{
    static const char *const tags[] = {"<think>", "</think>", "<thinking>", "</thinking>"};
    for (size_t i = 0; *at == '<' && i < COUNT_OF(tags); i++)
        if (string_starts(at, tags[i]))
            return strlen(tags[i]);
    return 0;
}

/* Where the block that opens at `at` ends, or else `at`. Remembering the next closing mark of each
 * kind keeps a text full of unclosed blocks from being searched again and again. */
static const char *skip_block(const char *at, const char *end, const char **closes)
{
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        if (*at != *blocks[i].open || !string_starts(at, blocks[i].open))
            continue;
        const char *inside = at + strlen(blocks[i].open), *close = blocks[i].close;
        if (!closes[i] || closes[i] < inside) {
            const char *found = inside;
            while (found < end && !(*found == *close && string_starts(found, close)))
                found++;
            closes[i] = found;
        }
        if (closes[i] < end && closes[i] - at <= LONGEST_BLOCK)
            return closes[i] + strlen(close);
    }
    return at;
}

/* "Step 2", "**Step 2**", "### Step 2", or at the start of a line "2. " or "2) ". */
static bool opens_step(const char *at, bool starts_line)
{
    at += strspn(at, "#* ");
    if (!strncasecmp(at, "step ", 5))
        return is_digit(at[5]);
    size_t digits = strspn(at, "0123456789");
    return starts_line && digits && digits < 3 &&
           (string_starts(at + digits, ". ") || string_starts(at + digits, ") "));
}

static bool is_abbreviation(Slice word, bool starts_line)
{
    static const char *const known[] = {"Mr.", "Mrs.", "Ms.", "Dr.", "St.", "Mt.", "Jr.", "vs."};
    size_t length = (size_t)(word.end - word.start);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (length == strlen(known[i]) && string_starts(word.start, known[i]))
            return true;
    bool initial = length == 2 && *word.start >= 'A' && *word.start <= 'Z';
    bool dotted = length >= 4 && word.end[-3] == '.' && is_letter(word.end[-2]);
    return initial || dotted || (starts_line && opens_step(word.start, true));
}

static bool ends_sentence(Slice word, bool starts_line, char next)
{
    while (word.end - word.start > 1 && strchr("\"')*", word.end[-1]))
        word.end--;
    char last = word.end[-1];
    bool stop = last == '?' ||
                (last == '!' && !(word.end - word.start > 1 && word.end[-2] == '\\')) ||
                (last == '.' && !is_abbreviation(word, starts_line));
    return stop && (!is_letter(next) || next != to_lower(next)) && !strchr("=+-*/", next);
}

static bool after_wide_stop(Slice word)
{
    return word.end - word.start >= 3 && !memcmp(word.end - 3, "。", 3);
}

/* A heading, or a line that ends in a colon. */
static bool introduces(Slice line)
{
    size_t length = (size_t)(line.end - line.start), hashes = strspn(line.start, "#");
    if (hashes && line.start[hashes] == ' ' && (hashes != 4 || opens_step(line.start, true)))
        return true;
    while (length > 1 && line.start[length - 1] == '*')
        length--;
    return line.start[length - 1] == ':';
}

static bool opens_display(const char *at)
{
    return string_starts(at, "\\[") || string_starts(at, "$$") || string_starts(at, "\\begin{");
}

static void find_gaps(Slice text, Gaps *gaps)
{
    const char *closes[COUNT_OF(blocks)] = {0}, *line = text.start;
    for (const char *at = text.start; at < text.end;) {
        Slice word = {at, at};
        while (word.end < text.end && !is_space(*word.end) && !after_wide_stop(word))
            word.end = MAX_OF(word.end + 1, skip_block(word.end, text.end, closes));
        int newlines = 0;
        for (at = word.end; at < text.end && is_space(*at); at++)
            newlines += *at == '\n';
        if (at >= text.end)
            break;

        GapKind kind = GAP_NONE;
        if (newlines && !introduces((Slice){line, word.end}))
            kind = newlines > 1 ? GAP_PARAGRAPH : GAP_LINE;
        else if (after_wide_stop(word) || ends_sentence(word, word.start == line, *at))
            kind = newlines ? GAP_NONE : GAP_SENTENCE;
        if (kind && opens_display(at) && !strchr("]$}", word.end[-1]))
            kind = GAP_NONE;
        if (kind)
            VEC_PUSH(gaps, (Gap){word.end, opens_step(at, newlines) ? GAP_PARAGRAPH : kind});
        if (newlines)
            line = at;
    }
}

/* The weakest kind of gap that always ends a step. */
static GapKind choose_cut(Slice text, const Gaps *gaps)
{
    size_t counts[GAP_PARAGRAPH + 1] = {0};
    VEC_EACH(gap, gaps)
        counts[gap->kind]++;
    if (counts[GAP_PARAGRAPH] > 1)
        return GAP_PARAGRAPH;
    if (counts[GAP_PARAGRAPH] || counts[GAP_LINE] || text.end - text.start > LONG_PROSE)
        return GAP_LINE;
    return GAP_SENTENCE;
}

static Slice trimmed(Slice slice)
{
    while (slice.start < slice.end && is_space(*slice.start))
        slice.start++;
    while (slice.start < slice.end && is_space(slice.end[-1]))
        slice.end--;
    return slice;
}

static void split_section(Slice text, Slices *steps)
{
    if (text.start == text.end)
        return;
    Gaps gaps = {0};
    find_gaps(text, &gaps);
    GapKind cut = choose_cut(text, &gaps);
    VEC_PUSH(&gaps, (Gap){text.end, GAP_PARAGRAPH});

    const char *start = text.start;
    const Gap *sure = gaps.at; /* the next gap that always ends a step */
    VEC_EACH(gap, &gaps) {
        while (sure < gap || sure->kind < cut)
            sure++;
        if (gap == sure || (gap->at - start > LONG_STEP && sure->at - gap->at > SHORT_REST)) {
            VEC_PUSH(steps, trimmed((Slice){start, gap->at}));
            start = gap->at;
        }
    }
    VEC_FREE(&gaps);
}

static void join_neighbours(Slices *steps)
{
    for (size_t i = 0; i < STEPS_MOST; i++) {
        size_t first = i * steps->count / STEPS_MOST, next = (i + 1) * steps->count / STEPS_MOST;
        steps->at[i] = (Slice){steps->at[first].start, steps->at[next - 1].end};
    }
    steps->count = STEPS_MOST;
}

void steps_split(const char *text, Slices *steps)
{
    while (*text) {
        const char *end = text;
        while (*end && !tag_length(end))
            end++;
        split_section(trimmed((Slice){text, end}), steps);
        text = end + tag_length(end);
    }
    if (steps->count > STEPS_MOST)
        join_neighbours(steps);
}

char *steps_text(Slice step)
{
    Text text = {0};
    for (const char *at = step.start; at < step.end;) {
        size_t tag = tag_length(at);
        text_add_bytes(&text, tag ? "\n" : at, 1);
        at += tag ? tag : 1;
    }
    text_trim(&text);
    if (!text.length)
        text_add(&text, EMPTY_STEP);
    return text_take(&text);
}
