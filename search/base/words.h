/* Comparing pieces of prose, and guessing what a mistyped name meant. */
#pragma once

#include "search/base/text.h"

/* A hash that ignores spacing and markup, but no digit or operator. It ignores letter case too,
 * except in what may be a variable or a unit. */
uint64_t words_key(const char *text);
uint64_t words_caseless_key(const char *text);

/* The distinct words and numbers of a text, as sorted hashes. */
typedef VEC(uint64_t) WordSet;

void words_collect(WordSet *set, const char *text);

/* From 0 (no word shared) to 1 (the same words): Dice's coefficient. */
double words_likeness(const WordSet *a, const WordSet *b);

/* Adds `string` with each run of white space as one space, cut to about `limit` bytes. */
void words_add_line(Text *text, const char *string, size_t limit);

/* Set `typed`, offer each known name, and read `best`: NULL if none is near. */
typedef struct {
    const char *typed, *best;
    size_t distance;
} Guess;

void guess_consider(Guess *guess, const char *name);
