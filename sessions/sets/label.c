/* Which option of a multiple-choice problem an answer names. */
#include "sessions/sets/inside.h"

#include "search/answers/answer.h"

#include <string.h>
#include <strings.h>

#define OPENERS " \t\n([{*$\"'`"
#define CLOSERS " \t\n)]}*$\"'`.:"

static const char *skip_lead_in(const char *at)
{
    const char *const *leads =
        NAMES("answer:", "option ", "choice ", "\\boxed{", "\\text{", "\\textbf{", "\\mathrm{");
    for (const char *const *lead = leads; *lead;) {
        at += strspn(at, OPENERS);
        size_t length = strlen(*lead);
        bool found = !strncasecmp(at, *lead, length);
        at += found ? length : 0;
        lead = found ? leads : lead + 1;
    }
    return at;
}

/* As in "(A) and (C)". */
static bool goes_on_to_another(const char *rest)
{
    rest += strspn(rest, ", ");
    rest += string_starts(rest, "and ") ? 4 : string_starts(rest, "or ") ? 3 : 0;
    return rest[0] == '(' && is_letter(rest[1]) && rest[2] == ')';
}

/* "C", "(c)", "option C", "C) text" or "C. text", but not "A cell" or "(a)(b)". */
int set_option_by_letter(const ChoiceList *options, const char *answer)
{
    const char *letter = skip_lead_in(answer);
    int place = to_lower(*letter) - 'a';
    if (!is_letter(*letter) || place >= (int)options->count)
        return -1;
    const char *rest = letter + 1 + strspn(letter + 1, CLOSERS);
    bool marked = strchr(").:", letter[1]) && is_space(rest[-1]) && !goes_on_to_another(rest);
    bool quoted = is_space(letter[1]) && !strcasecmp(rest + strspn(rest, "- "), options->at[place]);
    return !*rest || marked || quoted ? place : -1;
}

static bool same_sentence(const char *a, const char *b)
{
    size_t length = strlen(a) - string_ends(a, ".");
    return length == strlen(b) - string_ends(b, ".") && !strncasecmp(a, b, length);
}

/* Nothing is found if different options are alike. */
static int find_alike(const ChoiceList *options, const char *answer,
                      bool (*alike)(const char *, const char *))
{
    int found = -1;
    for (int i = (int)options->count - 1; i >= 0; i--) {
        if (!alike(options->at[i], answer))
            continue;
        if (found >= 0 && !string_equal(options->at[found], options->at[i]))
            return -1;
        found = i;
    }
    return found;
}

int set_option_by_text(const ChoiceList *options, const char *answer)
{
    int found = choices_find(options, answer);
    if (found < 0)
        found = find_alike(options, answer, same_sentence);
    return found < 0 ? find_alike(options, answer, answer_equal) : found;
}

/* "E. coli" is an option's text before it is a letter. A lone capital is the reverse, since that is
 * what the problem calls its options. */
char *set_item_label(const SetItem *item, const char *answer)
{
    int exact = choices_find(&item->choices, answer);
    int option = set_option_by_letter(&item->choices, answer);
    if (exact >= 0 && (option < 0 || answer[1] || *answer != 'A' + option))
        option = exact;
    if (option < 0)
        option = set_option_by_text(&item->choices, answer);
    return option < 0 ? alloc_string(answer) : string_format("%c", 'A' + option);
}
