#include "search/cards/selection.h"

#include <string.h>
#include <strings.h>

const char *const sort_names[] = {"id", "hits", "seen", "right", "changed", "text", NULL};

static bool take_filter(Selection *selection, const char *name, const char *value, Error *error)
{
    const struct {
        const char *name, *const *names;
        unsigned *set;
    } sets[] = {
        {"kind", kind_names, &selection->kinds},
        {"status", status_names, &selection->statuses},
        {"origin", origin_names, &selection->origins},
        {"matcher", matcher_names, &selection->matchers},
        {"effect", effect_names, &selection->effects},
        {"doubt", doubt_names, &selection->doubts},
    };
    unsigned choice;
    if (!strcasecmp(name, "doubt") && !strcasecmp(value, "any")) {
        selection->doubts |= 1U << DOUBT_CONFLICT | 1U << DOUBT_MISFIRES | 1U << DOUBT_RIVAL;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (strcasecmp(name, sets[i].name) != 0)
            continue;
        if (!card_choice(name, sets[i].names, value, &choice, error))
            return false;
        *sets[i].set |= 1U << choice;
        return true;
    }
    if (!strcasecmp(name, "sort"))
        return card_choice("sort", sort_names, value, &selection->sort, error);
    if (!strcasecmp(name, "author")) {
        free(selection->author);
        selection->author = alloc_string(value);
        return true;
    }
    if (strcasecmp(name, "scope") != 0 && strcasecmp(name, "tag") != 0)
        return fail(error,
                    "no filter `%s:`; there are kind, status, scope, origin, matcher, "
                    "effect, doubt, author and sort",
                    name);
    free(selection->scope);
    return (selection->scope = scope_parse(value, error)) != NULL;
}

bool selection_parse(Selection *selection, const char *query, Error *error)
{
    bool ok = true;
    while (ok && *(query = string_skip_space(query))) {
        char *term = alloc_substring(query, strcspn(query, " \t\r\n")), *colon = strchr(term, ':');
        query += strlen(term);
        if (!colon || !colon[1] || !is_letter(*term)) {
            VEC_PUSH(&selection->words, term);
            continue;
        }
        *colon = '\0';
        ok = take_filter(selection, term, colon + 1, error);
        free(term);
    }
    return ok;
}

void selection_free(Selection *selection)
{
    VEC_EACH(word, &selection->words)
        free(*word);
    VEC_FREE(&selection->words);
    free(selection->scope);
    free(selection->author);
    *selection = (Selection){0};
}

static bool starts_a_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if (at == text || !(is_letter(at[-1]) || is_digit(at[-1])))
            return true;
    return false;
}

static bool allows(unsigned set, unsigned value)
{
    return !set || set >> value & 1;
}

bool selection_passes(const Selection *selection, const Card *card)
{
    VEC_EACH(word, &selection->words)
        if (!starts_a_word(card->text, *word) && !starts_a_word(card_get(card, "match"), *word))
            return false;
    return allows(selection->kinds, card->kind) && allows(selection->statuses, card->status) &&
           allows(selection->origins, card->origin) && allows(selection->matchers, card->matcher) &&
           allows(selection->effects, card->effect) && allows(selection->doubts, card->doubt) &&
           (!selection->scope || string_equal(selection->scope, card->scope)) &&
           (!selection->author || string_equal(selection->author, card->author));
}

static int64_t weight(Sort sort, const Card *card)
{
    const int64_t weights[] = {
        [SORT_ID] = -card->number,       [SORT_HITS] = card->record.hits,
        [SORT_SEEN] = card->record.seen, [SORT_RIGHT] = card->record.right,
        [SORT_CHANGED] = card->number,   [SORT_TEXT] = 0,
    };
    return weights[sort];
}

int selection_compare(const Selection *selection, const Card *a, const Card *b)
{
    int64_t first = weight(selection->sort, a), second = weight(selection->sort, b);
    int order = selection->sort == SORT_TEXT ? strcasecmp(a->text, b->text)
                                             : (first < second) - (first > second);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}
