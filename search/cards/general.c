#include "search/cards/general.h"

#include "search/base/words.h"

#include <string.h>

/* Words that often open a sentence, where a capital is no sign of a name. */
static const char openers[] =
    " a add after all always an and answer apply area as assume at average avoid be because before "
    "both but by calculate check combine compare compute consider convert count determine divide "
    "do does don during each every express factor final finally find first for from given he hence "
    "her here his how however i identify if in instead is it its keep let list make multiply never "
    "next no not note now of on once only or read remember rewrite round second set she simplify "
    "since so solve start step substitute subtract sum suppose take that the their then there "
    "therefore these they this thus to total try use using verify we what when where which while "
    "who with work write you ";

/* "One" and "two" are too much a part of plain speech to count. */
static const char *const numerals[][2] = {
    {"three", "3"},     {"four", "4"},     {"five", "5"},       {"six", "6"},
    {"seven", "7"},     {"eight", "8"},    {"nine", "9"},       {"ten", "10"},
    {"eleven", "11"},   {"twelve", "12"},  {"thirteen", "13"},  {"fourteen", "14"},
    {"fifteen", "15"},  {"sixteen", "16"}, {"seventeen", "17"}, {"eighteen", "18"},
    {"nineteen", "19"}, {"twenty", "20"},  {"thirty", "30"},    {"forty", "40"},
    {"fifty", "50"},    {"sixty", "60"},   {"seventy", "70"},   {"eighty", "80"},
    {"ninety", "90"},
};

typedef struct {
    const char *start;
    size_t length;
    bool opens; /* a sentence */
} Word;

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* Moves `word`, which starts as the empty word before a text, to the next word or number. */
static bool next_word(Word *word)
{
    const char *at = word->start + word->length;
    word->opens = !word->length;
    for (; *at && !is_wordy(*at); at++)
        word->opens |= strchr(".?!:\n", *at) != NULL;
    word->start = at;
    if (is_digit(*at))
        while (is_digit(*at) || ((*at == '.' || *at == ',') && is_digit(at[1])))
            at++;
    else
        while (is_letter(*at) || (*at & 0x80 && !string_starts(at, "’")))
            at++;
    at += *at && at == word->start ? strlen("’") : 0;
    word->length = (size_t)(at - word->start);
    return word->length > 0;
}

/* In lower case, and a number in plain digits. */
static void spell(Text *text, Word word)
{
    text_clear(text);
    for (size_t i = 0; i < word.length; i++)
        if (word.start[i] != ',')
            text_add_char(text, to_lower(word.start[i]));
    for (size_t i = 0; i < COUNT_OF(numerals); i++) {
        if (string_equal(text->data, numerals[i][0])) {
            text_clear(text);
            text_add(text, numerals[i][1]);
        }
    }
}

static bool is_opener(const char *spelt)
{
    char *spaced = string_format(" %s ", spelt);
    bool found = strstr(openers, spaced);
    free(spaced);
    return found;
}

/* A name always has its capital in the source. If that may be only because it opens a sentence,
 * the lesson must give it one too. */
static bool is_fact_of(Word word, const char *source)
{
    Text sought = {0}, spelt = {0};
    bool found = false, named = is_capital(*word.start), lowered = false;
    spell(&sought, word);
    for (Word other = {source}; next_word(&other);) {
        spell(&spelt, other);
        if (!string_equal(spelt.data, sought.data))
            continue;
        found = true;
        named |= !other.opens;
        lowered |= !is_capital(*other.start);
    }
    found = found && (is_digit(*sought.data) ||
                      (named && !lowered && word.length > 1 && !is_opener(sought.data)));
    text_free(&sought);
    text_free(&spelt);
    return found;
}

bool lesson_leaks(const char *lesson, const char *source, Text *fact)
{
    for (Word word = {lesson}; source && next_word(&word);) {
        if (is_fact_of(word, source)) {
            text_add_bytes(fact, word.start, word.length);
            return true;
        }
    }
    return false;
}
