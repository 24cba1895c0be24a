/* Comparing pieces of prose. */
#pragma once

#include "search/base/text.h"

/* Whether a byte is part of a word or a number. SQLite's ascii tokeniser has the same rule. */
static inline bool is_wordy(char c)
{
    return is_letter(c) || is_digit(c) || (c & 0x80);
}

/* A hash that ignores spacing and markup, but no digit or operator. It ignores letter case too,
 * except in what may be a variable or a unit. */
uint64_t words_key(const char *text);
uint64_t words_caseless_key(const char *text);

/* The distinct words and numbers of a text, as sorted hashes. */
typedef VEC(uint64_t) WordSet;

void words_collect(WordSet *set, const char *text);

/* From 0 (no word shared) to 1 (the same words): Dice's coefficient. */
double words_likeness(const WordSet *a, const WordSet *b);

/* A copy with a space for each digit, which the caller frees. */
NEVER_NULL char *words_without_numbers(const char *text);

/* Adds `string` with each run of white space as one space, cut to about `limit` bytes. */
void words_add_line(Text *text, const char *string, size_t limit);
