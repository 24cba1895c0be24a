#include "search/base/words.h"

#include "search/base/hash.h"
#include "search/base/utf8.h"

#include <string.h>

/* Stars that stand round a phrase, rather than for a power between two operands. */
static bool is_bold(const char *start, const char *at)
{
    if (at[0] != '*' || at[1] != '*')
        return false;
    bool free_before = at == start || is_space(at[-1]), free_after = !at[2] || is_space(at[2]);
    return free_before != free_after || strchr(".,:", at[2]);
}

static bool is_dressing(const char *at)
{
    return is_space(*at) || strchr(",$`\"\\", *at) || (*at == '.' && !is_digit(at[1]));
}

/* A lone letter may be a variable, and a short word after a number a unit: 5 mW is not 5 MW. */
static bool is_symbol(const char *start, const char *word)
{
    enum { LONGEST_UNIT = 3 };
    size_t length = 0;
    while (is_letter(word[length]))
        length++;
    while (word > start && word[-1] == ' ')
        word--;
    return length == 1 || (length <= LONGEST_UNIT && word > start && is_digit(word[-1]));
}

static uint64_t key_of(const char *text, bool heed_symbols)
{
    uint64_t key = 0;
    bool cased = false;
    char last = 0, gap = 0; /* whatever is dropped between two digits still keeps them apart */
    for (const char *at = text; *at; at++) {
        bool bold = is_bold(text, at);
        if (bold || is_dressing(at)) {
            gap = !gap && *at == ',' ? ',' : ' ';
            at += bold;
            continue;
        }
        if (gap && is_digit(last) && is_digit(*at))
            key = hash_mix(key, (unsigned char)gap);
        if (is_letter(*at) && (gap || !is_letter(last)))
            cased = heed_symbols && is_symbol(text, at);
        last = cased ? *at : to_lower(*at);
        key = hash_mix(key, (unsigned char)last);
        gap = 0;
    }
    return key;
}

uint64_t words_key(const char *text)
{
    return key_of(text, true);
}

uint64_t words_caseless_key(const char *text)
{
    return key_of(text, false);
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

void words_collect(WordSet *set, const char *text)
{
    set->count = 0;
    while (*text) {
        uint64_t word = 0;
        for (; is_wordy(*text); text++)
            word = hash_mix(word, (unsigned char)to_lower(*text));
        if (word)
            VEC_PUSH(set, word);
        else if (*text)
            text++;
    }
    if (!set->count)
        return;
    qsort(set->at, set->count, sizeof *set->at, compare_hashes);
    size_t distinct = 1;
    for (size_t i = 1; i < set->count; i++)
        if (set->at[i] != set->at[distinct - 1])
            set->at[distinct++] = set->at[i];
    set->count = distinct;
}

double words_likeness(const WordSet *a, const WordSet *b)
{
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = compare_hashes(&a->at[i], &b->at[j]);
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return shared ? 2.0 * (double)shared / (double)(a->count + b->count) : 0;
}

char *words_without_numbers(const char *text)
{
    char *plain = alloc_string(text);
    for (char *at = plain; *at; at++)
        if (is_digit(*at))
            *at = ' ';
    return plain;
}

void words_add_line(Text *text, const char *string, size_t limit)
{
    string = string_skip_space(string);
    const char *end = string + utf8_prefix(string, limit);
    for (const char *at = string; at < end; at++) {
        if (!is_space(*at))
            text_add_char(text, *at);
        else if (at[1] && !is_space(at[1]))
            text_add_char(text, ' ');
    }
    if (*string_skip_space(end))
        text_add(text, "...");
}
