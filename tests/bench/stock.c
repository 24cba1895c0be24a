#include "tests/bench/stock.h"

#include "search/base/words.h"
#include "sessions/import/import.h"

#include <glob.h>
#include <math.h>
#include <string.h>

enum { SHORTEST = 30, LONGEST = 600, HELD_OUT = 20 /* one in so many */ };
enum { MADE_PROBLEMS = 2000, MADE_STEPS = 10, VOCABULARY = 30000, TOPIC_WORDS = 12 };

/* Adds a step on one line, unless it has come before or is of an unusual length. */
static void add_step(Stock *stock, Steps *steps, const char *step)
{
    Text line = {0};
    words_add_line(&line, step, TEXT_LIMIT);
    uint64_t key = words_key(text_string(&line));
    if (line.length >= SHORTEST && line.length <= LONGEST && !map_get(&stock->keys, key)) {
        map_put(&stock->keys, key, true);
        VEC_PUSH(steps, text_take(&line));
    }
    text_free(&line);
}

static void deal_step(Stock *stock, uint64_t problem, const char *step)
{
    if (problem % HELD_OUT == 0)
        add_step(stock, &stock->foreign, step);
    else
        add_step(stock, words_key(step) % HELD_OUT ? &stock->stored : &stock->familiar, step);
}

static bool read_traces(Stock *stock, const char *path, Error *error)
{
    Import *import = import_read(path, NULL, error);
    if (!import)
        return false;
    for (size_t i = 0; i < import_count(import); i++) {
        const Trace *trace = import_item(import, i)->trace;
        for (size_t j = 0; trace && j < trace->step_count; j++)
            deal_step(stock, words_key(trace->problem), trace->steps[j]);
    }
    import_free(import);
    return true;
}

static bool read_folder(Stock *stock, const char *folder, Error *error)
{
    char *pattern = string_format("%s/*.json*", folder);
    glob_t files = {0};
    bool ok = glob(pattern, 0, NULL, &files) == 0 || fail(error, "no traces in %s", folder);
    for (size_t i = 0; ok && i < files.gl_pathc; i++)
        ok = read_traces(stock, files.gl_pathv[i], error);
    globfree(&files);
    free(pattern);
    return ok;
}

/* The word of rank r comes about 1/r as often as the first. */
static void add_zipfian_word(Text *text, Random *random)
{
    for (int rank = (int)pow(VOCABULARY, random_unit(random)); rank; rank /= 20)
        text_addf(text, "%c%c", "bcdfghjklmnprstvwxyz"[rank % 20], "aeiou"[rank % 5]);
    text_add_char(text, ' ');
}

/* A third of a step's words are drawn from a few that belong to its problem. */
static void make_steps(Stock *stock)
{
    Text step = {0};
    for (uint64_t problem = 0; problem < MADE_PROBLEMS; problem++) {
        for (int i = 0; i < MADE_STEPS; i++, text_clear(&step)) {
            for (uint32_t words = 10 + random_below(&stock->random, 30); words; words--) {
                Random topic = {.seed = 1, problem, random_below(&stock->random, TOPIC_WORDS)};
                add_zipfian_word(&step, words % 3 ? &stock->random : &topic);
            }
            deal_step(stock, problem, step.data);
        }
    }
    text_free(&step);
}

static void shuffle(Steps *steps, Random *random)
{
    for (size_t i = steps->count; i > 1; i--) {
        char **other = &steps->at[random_below(random, (uint32_t)i)], *step = *other;
        *other = steps->at[i - 1];
        steps->at[i - 1] = step;
    }
}

bool stock_read(Stock *stock, const char *folder, Error *error)
{
    if (!folder)
        make_steps(stock);
    else if (!read_folder(stock, folder, error))
        return false;
    shuffle(&stock->familiar, &stock->random);
    shuffle(&stock->foreign, &stock->random);
    return true;
}

/* The first digit of a number stays, so that small numbers stay as common as they were. */
static void add_renumbered(Text *text, const char *start, const char *end, Random *random)
{
    for (const char *at = start; at < end; at++) {
        if (is_digit(*at) && at > start && is_digit(at[-1]))
            text_addf(text, "%u", random_below(random, 10));
        else
            text_add_char(text, *at);
    }
}

static const char *middle_of(const char *step)
{
    return strchrnul(step + strlen(step) / 2, ' ');
}

void stock_pad(Stock *stock, size_t count)
{
    Steps *stored = &stock->stored;
    Text text = {0};
    for (uint32_t real = (uint32_t)stored->count; stored->count < count; text_clear(&text)) {
        const char *head = stored->at[random_below(&stock->random, real)];
        const char *tail = stored->at[random_below(&stock->random, real)];
        add_renumbered(&text, head, middle_of(head), &stock->random);
        add_renumbered(&text, middle_of(tail), strchr(tail, '\0'), &stock->random);
        add_step(stock, stored, text_string(&text));
    }
    text_free(&text);
}

static void steps_free(Steps *steps)
{
    VEC_EACH(step, steps)
        free(*step);
    VEC_FREE(steps);
}

void stock_free(Stock *stock)
{
    steps_free(&stock->stored);
    steps_free(&stock->familiar);
    steps_free(&stock->foreign);
    map_free(&stock->keys);
}
