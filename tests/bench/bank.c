/* Measures a bank of 100,000 entries: `bank FILE [TRACES]`, where FILE is made if it is missing,
 * and TRACES is a folder. Times are of this thread's processor, and are to be read as ratios. */
#include "sessions/bank/inside.h"
#include "sessions/bank/likeness.h"
#include "sessions/bank/lookup.h"
#include "tests/bench/stock.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ENTRIES = 100000, PROBLEMS = 100, QUERIES = 150, SHORTLIST = 32, SCREENFUL = 50, RUNS = 20 };

/* Of each thousand entries, this many are exact, or those or rules; the rest match by likeness. */
enum { EXACT = 20, EXACT_OR_PHRASE = 40, PLANTED = 41 };

static Error error;

static void require(bool ok)
{
    if (ok)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit((int)error.kind);
}

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static char *problem_of(size_t index)
{
    return string_format("Problem %zu", index / 1000 % PROBLEMS);
}

static void set(Card *card, const char *field, const char *value)
{
    require(card_set(card, field, value, &error));
}

static void plant(Card *card, size_t index, const char *text)
{
    char *problem = problem_of(index), *regex = string_format("\\bcase\\s+%zu\\b", index);
    if (index % 1000 < EXACT) {
        set(card, "problem", problem);
        set(card, "scope", SCOPE_PROBLEM);
        card->matcher = MATCHER_ANYWHERE;
        card->match = alloc_string(text);
    } else if (index % 1000 < EXACT_OR_PHRASE) {
        set(card, "phrase", text);
    } else {
        set(card, "regex", regex);
    }
    free(problem);
    free(regex);
}

static void fill(Bank *bank, const Steps *texts)
{
    double began = now_ms();
    require(bank_begin(bank, "fill", &error));
    for (size_t i = 0; i < ENTRIES; i++) {
        Card card = card_new(i % 3 ? KIND_FALLACY : KIND_HEURISTIC);
        set(&card, "text", texts->at[i]);
        if (i % 1000 < PLANTED)
            plant(&card, i, texts->at[i]);
        else
            card.matcher = MATCHER_LIKENESS;
        card.effect = card_strongest_effect(&card);
        require(bank_put(bank, &card, "added", &error));
        card_free(&card);
    }
    require(bank_end(bank, true, NULL, &error));
    printf("Filling the bank took %.0f s.\n", (now_ms() - began) / 1000);
}

/* Every distinct word, as the index's tokeniser finds them. */
static void ask_for_all(Text *query, const char *text)
{
    Text word = {0};
    for (; *text; text += *text != '\0', text_clear(&word)) {
        text_add_char(&word, '"');
        for (; is_letter(*text) || is_digit(*text) || *text & 0x80; text++)
            text_add_char(&word, to_lower(*text));
        text_add_char(&word, '"');
        if (word.length > 2 && !strstr(text_string(query), word.data))
            text_addf(query, "%s%s", query->length ? " OR " : "", word.data);
    }
    text_free(&word);
}

/* The query to beat. */
static int64_t top_hit(Bank *bank, const char *text)
{
    Text query = {0};
    ask_for_all(&query, text);
    require(bank_enter(bank, &error));
    int64_t top =
        sql_run(bank, "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words) LIMIT 1",
                STR(query.length ? query.data : "\"\""));
    require(bank_leave(bank, &error));
    text_free(&query);
    return top;
}

typedef struct {
    int64_t budget;
    double ms;
    int kept, first;
} Trial;

static void try_budget(Trial *trial, Bank *bank, const char *text, int64_t top)
{
    NumberList numbers = {0};
    double began = now_ms();
    Likeness likeness = {text, .most = SHORTLIST, .budget = trial->budget};
    require(likeness_shortlist(bank, &likeness, &numbers, &error));
    trial->ms += now_ms() - began;
    VEC_EACH(number, &numbers)
        trial->kept += *number == top;
    trial->first += numbers.count && numbers.at[0] == top;
    VEC_FREE(&numbers);
}

static void compare(Bank *bank, const char *title, char **queries, Trial *trials)
{
    double all_ms = 0;
    for (size_t i = 0; i < QUERIES; i++) {
        double began = now_ms();
        int64_t top = top_hit(bank, queries[i]);
        all_ms += now_ms() - began;
        for (Trial *trial = trials; trial->budget; trial++)
            try_budget(trial, bank, queries[i], top);
    }
    printf("\n%s: all words take %.1f ms\n", title, all_ms / QUERIES);
    printf("  postings     ms  of that  its top hit is kept  is first\n");
    for (const Trial *trial = trials; trial->budget; trial++)
        printf("  %8d %6.1f %8.3f %19.0f%% %8.0f%%\n", (int)trial->budget, trial->ms / QUERIES,
               trial->ms / all_ms, 100.0 * trial->kept / QUERIES, 100.0 * trial->first / QUERIES);
}

/* The budget is chosen from the first queries of each sort, and reported on the next. */
static void measure_likeness(Bank *bank, const char *sort, const Steps *steps)
{
    require(steps->count / 2 >= QUERIES || fail(&error, "too few steps in those traces"));
    printf("\nSteps of problems that are %s, %d for each table", sort, QUERIES);
    compare(bank, "To tune", steps->at, (Trial[]){{2500}, {5000}, {7500}, {10000}, {0}});
    compare(bank, "To report (targets: at most 0.2, at least 70% kept)", steps->at + QUERIES,
            (Trial[]){{LIKENESS_BUDGET}, {0}});
}

/* Whether a step of that problem matches that card. */
static bool finds(Shelf shelf, const char *problem, const char *step, bool likeness, int64_t number)
{
    CardList found = {0}, spent = {0};
    Probe probe = {step, problem_key(problem)};
    require(
        shelf.match(shelf.context, &(Reach){problem}, &probe, likeness, &found, &spent, &error));
    bool has = false;
    VEC_EACH(card, &found)
        has |= card->number == number;
    cards_free(&found);
    cards_free(&spent);
    return has;
}

static int count_misses(Shelf shelf, const Steps *texts)
{
    int missed = 0, planted = 0;
    double began = now_ms();
    for (size_t i = 0; i < ENTRIES; i++) {
        if (i % 1000 >= PLANTED)
            continue;
        char *problem = problem_of(i);
        char *step = i % 1000 < EXACT ? alloc_string(texts->at[i])
                                      : string_format("So: %s  (case %zu)", texts->at[i], i);
        missed += !finds(shelf, problem, step, false, (int64_t)i + 1);
        planted++;
        free(problem);
        free(step);
    }
    printf("\nExact matches and rules: %d of %d missed, at %.2f ms a step\n", missed, planted,
           (now_ms() - began) / planted);
    return missed;
}

static void time_search(Shelf shelf, const Steps *steps)
{
    double began = now_ms();
    for (size_t i = 0; i < QUERIES; i++)
        finds(shelf, "Another problem", steps->at[i], true, 0);
    double matched = now_ms();
    CardList cues = {0};
    for (size_t i = 0; i < QUERIES; i++, cards_free(&cues))
        require(shelf.cues(shelf.context, &(Reach){"Another"}, steps->at[i], 8, &cues, &error));
    printf("As a search asks: %.1f ms to match a step in every way, %.1f ms for 8 cues\n",
           (matched - began) / QUERIES, (now_ms() - matched) / QUERIES);
}

/* All that is needed to start a search and show the first screen of the Memory view. */
static double time_start(const char *path)
{
    double began = now_ms();
    for (int run = 0; run < RUNS; run++) {
        Census census;
        NumberList numbers = {0};
        Bank *bank = bank_open(path, "bench", &error);
        require(bank && bank_census(bank, &(Reach){"Problem 1"}, &census, &error) &&
                bank_select(bank, &(Selection){0}, &numbers, &error));
        for (size_t i = 0; i < MIN_OF(numbers.count, SCREENFUL); i++) {
            Card card;
            require(bank_get(bank, numbers.at[i], &card, &error));
            card_free(&card);
        }
        VEC_FREE(&numbers);
        bank_close(bank);
    }
    return (now_ms() - began) / RUNS;
}

static void measure_start(const char *path)
{
    char *none = string_format("%s.none", path);
    double full = time_start(path), empty = time_start(none);
    printf("Opening, counting, listing and reading a screenful: %.1f ms; when empty, %.1f ms "
           "(%.0f times as long)\n",
           full, empty, full / empty);
    free(none);
}

int main(int count, char **arguments)
{
    require(count == 2 || count == 3 || fail(&error, "usage: bank FILE [TRACES]"));
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *path = arguments[1], *traces = arguments[2];
    Stock stock = {0};
    require(stock_read(&stock, traces, &error));
    require(stock.stored.count >= 1000 || fail(&error, "too few steps in those traces"));
    printf("%d entries, from %zu steps %s.\n", ENTRIES, stock.stored.count,
           traces ? "of real traces" : "of Zipfian words");
    stock_pad(&stock, ENTRIES);

    Census census;
    Bank *bank = bank_open(path, "bench", &error);
    require(bank && bank_census(bank, NULL, &census, &error));
    if (!census.entries)
        fill(bank, &stock.stored);
    measure_likeness(bank, "in the bank", &stock.familiar);
    measure_likeness(bank, "new to it", &stock.foreign);
    bank_close(bank);

    Lookup *lookup = lookup_new(path, NULL, NULL);
    int missed = count_misses(lookup_shelf(lookup), &stock.stored);
    time_search(lookup_shelf(lookup), &stock.familiar);
    lookup_free(lookup);
    measure_start(path);
    stock_free(&stock);
    return missed != 0;
}
