#include "search/base/guess.h"

#include "search/base/text.h"

#include <string.h>

enum { LONGEST_NAME = 31 };

/* Levenshtein's distance, keeping one row of the table. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b), row[LONGEST_NAME + 1];
    if (length > LONGEST_NAME || strlen(a) > LONGEST_NAME)
        return SIZE_MAX;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = diagonal + (to_lower(*a) != b[j - 1]);
            diagonal = row[j];
            row[j] = MIN_OF(replace, MIN_OF(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void guess_consider(Guess *guess, const char *name)
{
    size_t distance = edit_distance(guess->typed, name);
    size_t allowed = strlen(name) > 3 ? 2 : strlen(name) > 1;
    if (distance <= allowed && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}
