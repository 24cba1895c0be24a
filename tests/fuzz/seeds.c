/* Reading a target's seeds, and changing them. */
#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static Text read_whole(const char *path)
{
    Text bytes = {0};
    char chunk[4096];
    FILE *file = fopen(path, "r");
    HOLDS(file);
    text_add(&bytes, "");
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file));)
        text_add_bytes(&bytes, chunk, count);
    fclose(file);
    return bytes;
}

static void add_seeds(Seeds *seeds, const char *path)
{
    static const char parting[] = "\n%%\n";
    Text file = read_whole(path);
    for (const char *at = file.data, *end = at + file.length; at < end;) {
        const char *next = memmem(at, (size_t)(end - at), parting, strlen(parting));
        Text seed = {0};
        text_add_bytes(&seed, at, (size_t)((next ? next : end) - at));
        VEC_PUSH(seeds, seed);
        at = next ? next + strlen(parting) : end;
    }
    text_free(&file);
}

Seeds seeds_read(const Target *target)
{
    Seeds seeds = {0};
    char *own = string_format("tests/fuzz/seeds/%s.txt", target->name);
    add_seeds(&seeds, own);
    free(own);
    if (target->files) {
        glob_t found;
        HOLDS(glob(target->files, GLOB_BRACE, NULL, &found) == 0);
        for (size_t i = 0; i < found.gl_pathc; i++)
            add_seeds(&seeds, found.gl_pathv[i]);
        globfree(&found);
    }
    return seeds;
}

void seeds_free(Seeds *seeds)
{
    VEC_EACH(seed, seeds)
        text_free(seed);
    VEC_FREE(seeds);
}

typedef struct {
    const char *start, *end;
} Piece;

typedef bool Class(char c);

static bool is_in_line(char c)
{
    return c != '\n';
}

static bool is_in_word(char c)
{
    return is_letter(c) || c == '_';
}

static bool is_in_value(char c)
{
    return c != ',' && c != ':' && c != '}' && c != ']' && c != '\n';
}

/* The run of that class at a random place, or the first after it. It may be empty. */
static Piece pick(const Text *text, Class *is_in, Random *random)
{
    const char *end = text->data + text->length;
    const char *at = text->data + random_below(random, (uint32_t)text->length + 1);
    while (at < end && !is_in(*at))
        at++;
    Piece piece = {at, at};
    while (piece.start > text->data && is_in(piece.start[-1]))
        piece.start--;
    while (piece.end < end && is_in(*piece.end))
        piece.end++;
    return piece;
}

static Piece piece_of(const char *string)
{
    return (Piece){string, string + strlen(string)};
}

/* `new` may point into `text`. */
static void replace(Text *text, Piece old, Piece new, uint32_t times)
{
    Text changed = {0};
    text_add_bytes(&changed, text->data, (size_t)(old.start - text->data));
    while (times--)
        text_add_bytes(&changed, new.start, (size_t)(new.end - new.start));
    text_add_bytes(&changed, old.end, (size_t)(text->data + text->length - old.end));
    text_free(text);
    *text = changed;
}

#define ONE_OF(strings, random) piece_of((strings)[random_below(random, COUNT_OF(strings))])

/* clang-format off */
static const char *const numbers[] = {
    "0", "1", "2", "3", "5", "8", "-1", "0.5", "255", "1000", "65536", "2147483647", "4294967295",
    "9007199254740992", "9223372036854775807", "99999999999999999999", "1e308", "1e999", "1e-320",
};
static const char *const values[] = {
    "null", "true", "-1", "1e99", "\"\"", "\" \"", "[]", "{}", "[[0]]", "[\"\"]", "[{}]",
    "\"\\u001b[2J\"", "\"\\ud800\"", "\"</script>\"",
};
static const char *const marks[] = {
    "\"", "'", "\\", "{", "}", "[", "]", "(", ")", "<", ">", ",", ";", ":", "=", "-", "/", "^", ".",
    /* NOLINTNEXTLINE(misc-misleading-bidirectional): one that is left open is the point */
    "$", "%", "*", "#", " ", "\t", "\n", "\r", "\x1B", "\xFF", "\xE2", "\u202E", "\u0301", "\u4E2D",
};
/* clang-format on */

static void change_lines(Text *input, const Text *donor, Random *random)
{
    Piece line = pick(input, is_in_line, random), other = pick(donor, is_in_line, random);
    line.end += *line.end == '\n';
    other.end += *other.end == '\n';
    if (random_below(random, 2))
        replace(input, line, line, 2 * random_below(random, 2));
    else
        replace(input, (Piece){line.start, line.start}, other, 1);
}

void mutate(Text *input, const Seeds *seeds, Random *random)
{
    const Text *donor =
        random_below(random, 2) ? input : &seeds->at[random_below(random, (uint32_t)seeds->count)];
    const char *at = input->data + random_below(random, (uint32_t)input->length + 1);
    const char *end = input->data + input->length;
    Class *class = (Class *[]){is_digit, is_in_word, is_in_value}[random_below(random, 3)];
    Piece some = {at, at + random_below(random, (uint32_t)MIN_OF(end - at, 12) + 1)};
    Piece old = pick(input, class, random);
    uint32_t way = random_below(random, 16);
    if (way < 4)
        replace(input, old, pick(donor, class, random), 1);
    else if (way < 7)
        replace(input, pick(input, is_digit, random), ONE_OF(numbers, random), 1);
    else if (way < 9)
        replace(input, pick(input, is_in_value, random), ONE_OF(values, random), 1);
    else if (way < 12)
        change_lines(input, donor, random);
    else if (way < 14)
        replace(input, (Piece){at, at + (way % 2 && at < end)}, ONE_OF(marks, random), 1);
    else if (way < 15)
        replace(input, some, some, random_below(random, 2) ? 0 : 100);
    else
        replace(input, (Piece){at, end}, some, 0);
}
