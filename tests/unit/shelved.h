/* For tests of a lookup: a bank in a scratch folder, and a shelf's answers as text. */
#pragma once

#include "sessions/bank/bank.h"
#include "sessions/bank/lookup.h"

typedef struct {
    char *folder, *path;
    Bank *bank;
    bool batching;
    Endpoint *embedder;
    Lookup *lookup;
    Reach reach;
    Text answer;
    Error error;
} Shelved;

/* `url` is that of an embedder, or NULL. The problem in reach is "pears". */
Shelved shelved_open(const char *url);
void shelved_reopen(Shelved *shelved); /* as a later search would */
void shelved_close(Shelved *shelved);

/* A fallacy's text, and then its other fields and their values by turns. */
#define FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Stores a new card; or, with a number, changes that one, but for its text. */
void shelved_put(Shelved *shelved, int64_t number, const char *const *fields);
void shelve_many(Shelved *shelved, int count, const char *const *fields);
#define shelve(shelved, ...) shelved_put(shelved, 0, FIELDS(__VA_ARGS__))
#define reshelve(shelved, number, ...) shelved_put(shelved, number, FIELDS("", __VA_ARGS__))

/* The cards' numbers in the order found, as "1 4", with "!" before a spent one; or the error. */
const char *shelved_match(Shelved *shelved, const char *step, bool likeness);
const char *shelved_probe(Shelved *shelved, const Probe *probe, bool likeness);
const char *shelved_cues(Shelved *shelved, const char *text, size_t most);
