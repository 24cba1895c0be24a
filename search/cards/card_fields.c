/* A card's fields as a person types them, and the rules that they must keep together. */
#include "search/cards/card.h"

#include "search/base/utf8.h"
#include "search/cards/general.h"
#include "search/cards/match.h"

#include <string.h>
#include <strings.h>

enum { TAG_BYTES = 64 };

const char *const card_fields[] = {"kind", "text",    "status", "scope",  "problem",
                                   "cue",  "matcher", "match",  "effect", NULL};

const char *card_get(const Card *card, const char *field)
{
    const char *const values[] = {
        kind_names[card->kind],
        card->text,
        status_names[card->status],
        card->scope,
        card->problem,
        card->cue ? "yes" : "no",
        matcher_names[card->matcher],
        card->match,
        effect_names[card->effect],
    };
    int index = string_index(card_fields, field);
    return index >= 0 && values[index] ? values[index] : "";
}

Effect card_strongest_effect(const Card *card)
{
    if (card->matcher == MATCHER_NONE)
        return EFFECT_CUE;
    bool vague = card->matcher == MATCHER_LIKENESS || card->matcher == MATCHER_PATTERN;
    return vague || card->kind == KIND_HEURISTIC ? EFFECT_BIAS : EFFECT_PRUNE;
}

bool card_choice(const char *field, const char *const *names, const char *value, unsigned *choice,
                 Error *error)
{
    int index = string_index_caseless(names, value);
    if (index >= 0) {
        *choice = (unsigned)index;
        return true;
    }
    Text list = {0};
    text_add_choices(&list, names);
    fail(error, "%s must be %s, not `%s`", field, text_string(&list), value);
    text_free(&list);
    return false;
}

bool tag_check(const char *tag, Error *error)
{
    bool plain = *tag && strlen(tag) <= TAG_BYTES;
    for (const char *at = tag; *at; at++)
        plain &= is_wordy(*at) || strchr("-_./+", *at);
    return plain || fail(error, "`%s` cannot be a tag; use one short word, such as rates", tag);
}

char *scope_parse(const char *typed, Error *error)
{
    Text scope = {0};
    bool tagged = strncasecmp(typed, SCOPE_TAG, strlen(SCOPE_TAG)) == 0;
    typed += tagged ? strlen(SCOPE_TAG) : 0;
    if (!tag_check(typed, error))
        return NULL;
    if (tagged || (strcasecmp(typed, SCOPE_ALL) != 0 && strcasecmp(typed, SCOPE_PROBLEM) != 0))
        text_add(&scope, SCOPE_TAG);
    while (*typed)
        text_add_char(&scope, to_lower(*typed++));
    return text_take(&scope);
}

static bool set_string(char **member, const char *value)
{
    Text valid = {0};
    utf8_add_valid(&valid, value);
    free(*member);
    *member = *value ? text_take(&valid) : NULL;
    text_free(&valid);
    return true;
}

/* A key means something else under each matcher. */
static void set_matcher(Card *card, Matcher matcher)
{
    if (matcher == card->matcher)
        return;
    bool strongest = card->effect >= card_strongest_effect(card);
    card->matcher = matcher;
    card->key = 0;
    if (strongest || card->effect > card_strongest_effect(card))
        card->effect = card_strongest_effect(card);
    if (matcher == MATCHER_NONE)
        set_string(&card->match, "");
}

/* `word` is the value on one line, with no space round it. */
static bool set_word(Card *card, const char *field, const char *word, Error *error)
{
    static const char *const answers[] = {"no", "yes", "false", "true", "off",
                                          "on", "0",   "1",     NULL};
    unsigned choice;
    char *scope;
    if (!strcasecmp(field, "text"))
        return *word ? set_string(&card->text, word) : fail(error, "an entry needs some text");
    if (!strcasecmp(field, "status"))
        return card_choice("status", status_names, word, &card->status, error);
    if (!strcasecmp(field, "effect"))
        return card_choice("effect", effect_names, word, &card->effect, error);
    if (!strcasecmp(field, "scope")) {
        if (!(scope = scope_parse(word, error)))
            return false;
        set_string(&card->scope, scope);
        free(scope);
    } else if (!strcasecmp(field, "kind")) {
        if (!card_choice("kind", kind_names, word, &card->kind, error))
            return false;
        card->effect = MIN_OF(card->effect, card_strongest_effect(card));
    } else if (!strcasecmp(field, "matcher")) {
        if (!card_choice("matcher", matcher_names, word, &choice, error))
            return false;
        set_matcher(card, choice);
    } else if (!strcasecmp(field, "cue")) {
        if (!card_choice("cue", answers, word, &choice, error))
            return fail(error, "cue must be yes or no, not `%s`", word);
        card->cue = choice % 2;
    } else {
        return fail(error,
                    "an entry has no field `%s`; there are kind, text, status, scope, "
                    "problem, cue, matcher, match and effect",
                    field);
    }
    return true;
}

bool card_set(Card *card, const char *field, const char *value, Error *error)
{
    static const char *const shorthands[] = {
        [MATCHER_LIKENESS] = "like", [MATCHER_PHRASE] = "phrase", [MATCHER_REGEX] = "regex"};
    if (strlen(value) > TEXT_LIMIT)
        return fail(error, "the %s is longer than the limit of %d MiB", field, TEXT_LIMIT >> 20);
    for (Matcher matcher = 0; matcher < COUNT_OF(shorthands); matcher++) {
        if (shorthands[matcher] && !strcasecmp(field, shorthands[matcher])) {
            set_matcher(card, matcher);
            field = "match";
        }
    }
    if (!strcasecmp(field, "match"))
        return set_string(&card->match, value);
    if (!strcasecmp(field, "problem"))
        return set_string(&card->problem, value);

    Text word = {0};
    words_add_line(&word, value, SIZE_MAX);
    bool ok = set_word(card, field, text_string(&word), error);
    text_free(&word);
    return ok;
}

static bool check_matcher(const Card *card, Error *error)
{
    const char *name = matcher_names[card->matcher];
    switch (card->matcher) {
    case MATCHER_NONE:
        if (card->match)
            return fail(error, "it has something to match, but no matcher; choose likeness, "
                               "phrase or regex");
        return card->cue || fail(error, "with no matcher and no cue it would do nothing; mute it");
    case MATCHER_LIKENESS:
        return true;
    case MATCHER_PATTERN:
        return card->key || fail(error, "only a puzzle can name a pattern; use a phrase or regex");
    case MATCHER_STEP:
    case MATCHER_ANYWHERE:
        if (!card->problem)
            return fail(error,
                        "the matcher `%s` holds for one problem, and this entry names none; "
                        "use a phrase or regex",
                        name);
        return card->match || (card->matcher == MATCHER_ANYWHERE && card->key) ||
               fail(error, "the matcher `%s` needs a step to match", name);
    default:
        if (!card->match)
            return fail(error, "the matcher `%s` needs something to match", name);
        Pattern *pattern = rule_compile(card->matcher, card->match, error);
        bool compiled = pattern != NULL;
        pattern_free(pattern);
        return compiled;
    }
}

bool card_fail_for_leak(const char *fact, Error *error)
{
    return fail(error,
                "its lesson holds `%s` from one problem, so it cannot go into others' prompts; "
                "reword it, or keep it for that problem",
                fact);
}

static bool check_scope(const Card *card, Error *error)
{
    if (string_equal(card->scope, SCOPE_PROBLEM))
        return card->problem || fail(error, "its scope is one problem, but it names none");
    if (!card->problem || !card->cue)
        return true;
    Text fact = {0};
    bool leaks =
        lesson_leaks(card->text, card->problem, &fact) ||
        (card->evidence.count && lesson_leaks(card->text, card->evidence.at[0].step, &fact));
    if (leaks)
        card_fail_for_leak(fact.data, error);
    text_free(&fact);
    return !leaks;
}

bool card_check(const Card *card, Error *error)
{
    if (!card->text || !*card->text)
        return fail(error, "an entry needs some text");
    if (card->effect > card_strongest_effect(card))
        return fail(error, "%s",
                    card->matcher == MATCHER_NONE ? "with no matcher it can only be a cue; give it "
                                                    "a phrase, a regex or a step to be like"
                    : card->kind == KIND_HEURISTIC
                        ? "a heuristic cannot prune"
                        : "only an exact match or a rule may prune, since a right step can look "
                          "just like a wrong one");
    return check_matcher(card, error) && check_scope(card, error);
}
