#include "sessions/bank/terms.h"

#include "search/base/hash.h"
#include "search/base/words.h"
#include "sessions/bank/inside.h"

#include <math.h>
#include <string.h>

enum { MOST_TERMS = 256 }; /* later words of a long text are ignored */

typedef struct Term {
    uint64_t hash;
    char *quoted;
    int64_t postings; /* as far as they were counted */
    double estimate, weight;
} Term;

typedef struct {
    const char *start, *end;
    uint64_t hash; /* blind to letter case */
} Word;

/* Moves to the next word from `word->end` on, if there is one. */
static bool next_word(Word *word)
{
    const char *at = word->end;
    while (*at && !is_wordy(*at))
        at++;
    for (*word = (Word){at, at}; is_wordy(*word->end); word->end++)
        word->hash = hash_mix(word->hash, (unsigned char)to_lower(*word->end));
    return word->end > word->start;
}

/* The index keeps no counts, and fts5vocab would read every posting of "the" to make one. So a
 * common word is taken to be as dense in all the cards as in the oldest. */
static void count_postings(Bank *bank, Term *term, int64_t budget, int64_t cards)
{
    Row *row = sql_query(bank,
                         "SELECT count(*), max(number) FROM"
                         " (SELECT rowid AS number FROM words WHERE words MATCH ? LIMIT ?)",
                         STR(term->quoted), INT(budget + 1));
    term->postings = sql_next(bank, row) ? row_integer(row, 0) : 0;
    double share = 1;
    if (term->postings > budget && row_integer(row, 1) > 0)
        share = (double)row_integer(row, 1) / (double)cards;
    term->estimate = (double)term->postings / share;
    term->weight = fmax(log(((double)cards - term->estimate + 0.5) / (term->estimate + 0.5)), 1e-6);
}

static int compare_terms(const void *a, const void *b)
{
    const Term *x = a, *y = b;
    if (x->estimate != y->estimate)
        return x->estimate < y->estimate ? -1 : 1;
    return strcmp(x->quoted, y->quoted);
}

Terms terms_of(Bank *bank, const char *text, int64_t budget)
{
    Terms terms = {0};
    int64_t cards = sql_run(bank, "SELECT max(number) FROM cards");
    for (Word word = {.end = text}; terms.list.count < MOST_TERMS && next_word(&word);) {
        if (map_get(&terms.places, word.hash))
            continue;
        map_put(&terms.places, word.hash, true);
        Term term = {word.hash,
                     string_format("\"%.*s\"", (int)(word.end - word.start), word.start)};
        count_postings(bank, &term, budget, cards);
        VEC_PUSH(&terms.list, term);
    }
    if (terms.list.count)
        qsort(terms.list.at, terms.list.count, sizeof *terms.list.at, compare_terms);
    for (uint32_t i = 0; i < terms.list.count; i++)
        map_put(&terms.places, terms.list.at[i].hash, i + 1);
    return terms;
}

void terms_free(Terms *terms)
{
    VEC_EACH(term, &terms->list)
        free(term->quoted);
    VEC_FREE(&terms->list);
    map_free(&terms->places);
}

void terms_ask(const Terms *terms, int64_t budget, Text *query)
{
    VEC_EACH(term, &terms->list) {
        budget -= term->postings;
        if (term->postings && (budget >= 0 || !query->length))
            text_addf(query, "%s%s", query->length ? " OR " : "", term->quoted);
    }
}

size_t terms_length(const char *text)
{
    size_t length = 0;
    for (Word word = {.end = text}; next_word(&word);)
        length++;
    return length;
}

double terms_score(const Terms *terms, const char *text, double bulk)
{
    const double k1 = 1.2, b = 0.75;
    int uses[MOST_TERMS + 1] = {0}; /* by place, so the first counts all other words */
    for (Word word = {.end = text}; next_word(&word);)
        uses[map_get(&terms->places, word.hash)]++;
    double score = 0;
    for (size_t i = 0; i < terms->list.count; i++)
        score += terms->list.at[i].weight * uses[i + 1] * (k1 + 1) /
                 (uses[i + 1] + k1 * (1 - b + b * bulk));
    return score;
}
