/* Texts for a large bank, and steps to look up that are not among them. */
#pragma once

#include "search/base/error.h"
#include "search/base/map.h"
#include "search/base/random.h"
#include "search/base/text.h"

typedef VEC(char *) Steps;

typedef struct {
    Steps stored;   /* for the bank */
    Steps familiar; /* held out, though other steps of their problems are stored */
    Steps foreign;  /* held out with their whole problems */
    Map keys;       /* words_key() of every text so far, so that none comes twice */
    Random random;
} Stock;

/* Takes the steps of every file of traces in `folder`; with NULL, makes steps of Zipfian words.
 * The held-out steps are shuffled. */
bool stock_read(Stock *stock, const char *folder, Error *error);

/* Makes up `count` stored texts from halves of the real ones, with new numbers. */
void stock_pad(Stock *stock, size_t count);

void stock_free(Stock *stock);
