/* A bank's phrases and regular expressions, held in memory, since no index can answer for them. */
#pragma once

#include "sessions/bank/bank.h"

#include <stdatomic.h>

/* The milliseconds of work that one step may take. Past `calm`, a rule that needs more than `brief`
 * is retired; past `most`, so is every regular expression that has not had its turn. */
typedef struct {
    int64_t calm, brief, most;
} RulePace;

#define RULEBOOK_USUAL_PACE ((RulePace){.calm = 1000, .brief = 5, .most = 3000})

/* With all else zero, it has no rules. */
typedef struct {
    RulePace pace;
    VEC(struct Rule) list;
    bool has_news; /* a retired rule has not yet been reported */
} Rulebook;

/* Reads all the rules that can act anywhere. Those that are as they were stay compiled, or
 * retired. On failure nothing changes. */
bool rulebook_load(Rulebook *rules, Bank *bank, Error *error);
void rulebook_free(Rulebook *rules);

/* Adds the cards in reach that match, and those newly retired. Fails only if `*stop` gets set. */
bool rulebook_match(Rulebook *rules, const Reach *reach, const char *text, const atomic_bool *stop,
                    CardList *found, CardList *spent, Error *error);
