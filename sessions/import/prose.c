/* A solution as plain text, perhaps with its problem before it. */
#include "search/base/utf8.h"
#include "sessions/import/formats.h"
#include "sessions/import/steps.h"

#include <string.h>
#include <strings.h>

/* What follows one of the headings, as in "Question:" or "**Question:**"; NULL if none is here. */
static const char *after_heading(const char *at, const char *const *headings)
{
    at += strspn(at, "#* ");
    for (; *headings; headings++) {
        size_t length = strlen(*headings);
        const char *colon = strncasecmp(at, *headings, length) ? "" : at + length;
        colon += strspn(colon, "*");
        if (*colon == ':')
            return string_skip_space(colon + 1 + strspn(colon + 1, "*"));
    }
    return NULL;
}

/* Where the solution starts after a heading for the problem: at a heading of its own, at a first
 * numbered step, after a blank line, or on the next line. */
static const char *find_solution(const char *text, const char **problem_end)
{
    const char *blank = strstr(text, "\n\n"), *first = strchrnul(text, '\n');
    const char *second_blank = blank ? strstr(string_skip_space(blank), "\n\n") : NULL;
    for (const char *end = first; *end; end = strchrnul(end + 1, '\n')) {
        *problem_end = end;
        const char *rest = after_heading(end + 1, NAMES("Solution", "Reasoning", "Response"));
        if (rest)
            return rest;
        if (after_heading(end + 1, NAMES("Step 1")))
            return end;

        /* "Answer:" may instead head the last line of the solution. */
        rest = after_heading(end + 1, NAMES("Answer", "A"));
        if (rest && (end == first || (*string_skip_space(strchrnul(rest, '\n')) &&
                                      (!second_blank || end <= second_blank + 1))))
            return *string_skip_space(strchrnul(rest, '\n')) ? rest : end;
    }
    *problem_end = blank ? blank : first;
    return *problem_end;
}

static const char *split_problem(const char *text, Slice *problem)
{
    const char *headed = after_heading(text, NAMES("Question", "Problem", "Q"));
    const char *think = strstr(text, "<think");
    problem->start = problem->end = headed ? headed : text;
    if (think && think >= problem->start)
        return problem->end = think;
    const char *blank = strstr(text, "\n\n");
    if (!headed && blank && blank > text && blank[-1] == '?')
        return problem->end = blank;
    return headed ? find_solution(headed, &problem->end) : text;
}

static bool is_binary(const char *text)
{
    size_t length = 0, odd = 0;
    for (; text[length]; length++)
        odd +=
            (unsigned char)text[length] < ' ' && !is_space(text[length]) && text[length] != '\x1B';
    return odd * 100 > length;
}

static size_t count_unquoted(const char *line, char separator)
{
    size_t count = 0;
    for (bool quoted = false; *line && (quoted || *line != '\n'); line++) {
        quoted ^= *line == '"';
        count += !quoted && *line == separator;
    }
    return count;
}

/* A line of names with no space after its separators, and as many separators on the next. */
static bool is_table(const char *path, const char *text)
{
    if (string_ends(path, ".csv") || string_ends(path, ".tsv"))
        return true;
    const char *end = strchrnul(text, '\n'), *separator = text + strcspn(text, ",;\t\n");
    if (!*end || separator == end || strcspn(text, "=?$\n") < (size_t)(end - text))
        return false;
    bool names = (is_letter(separator[1]) || separator[1] == '"') && end[-1] != '.';
    return names && count_unquoted(text, *separator) == count_unquoted(end + 1, *separator);
}

static bool is_document(const char *text)
{
    return string_starts(text, "%PDF") || string_starts(text, "<?xml") ||
           !strncasecmp(text, "<!doctype", 9) || !strncasecmp(text, "<html", 5);
}

static bool read_words(Intake *intake, const char *text, Error *error)
{
    if (is_binary(text) || is_document(text))
        return fail(error,
                    "this is not plain text; expected JSON, JSON Lines or a solution in words");
    if (is_table(intake->path, text))
        return fail(error, "this looks like CSV; expected JSON Lines such as {\"problem\", "
                           "\"response\"}, or a solution in words");
    Slice slice;
    const char *solution = split_problem(text, &slice);
    Text problem = {0};
    text_add_bytes(&problem, slice.start, (size_t)(slice.end - slice.start));
    text_trim(&problem);

    Draft *draft = intake_begin(intake, NULL);
    draft->item.problem =
        problem.length ? arena_string(&intake->strings, problem.data) : NO_PROBLEM;
    text_free(&problem);
    draft_add_text(draft, solution);
    if (!draft->trace.step_count)
        return fail(error, "expected a solution; to search for one, use `prism --file %s`",
                    intake->path);
    draft_end(draft, answer_finder_for(solution));
    return true;
}

/* Text from a terminal or a web page comes with colour codes and no-break spaces. */
bool read_prose(Intake *intake, const char *text, Error *error)
{
    Text plain = {0};
    while (*text) {
        size_t code = string_starts(text, "\x1B[") ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (code && text[code] == 'm') {
            text += code + 1;
            continue;
        }
        uint32_t character = utf8_next(&text);
        utf8_add(&plain, character == 0xA0 ? ' ' : character);
    }
    bool ok = read_words(intake, string_skip_space(text_string(&plain)), error);
    text_free(&plain);
    return ok;
}
