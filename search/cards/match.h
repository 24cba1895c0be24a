/* What a card matches. The bank's indexes, a search and a preview all keep to these rules. */
#pragma once

#include "search/base/pattern.h"
#include "search/base/words.h"
#include "search/cards/card.h"
#include "search/core/domain.h"

/* The share of words from which two texts count as alike. */
#define ALIKE 0.6

/* Which cards bear on a search. */
typedef struct {
    const char *problem;
    const char *const *tags; /* NULL after the last; may itself be NULL */
    bool candidates;         /* they count too, as under --learn */
} Reach;

/* Whether a card's status and scope let it act. */
bool card_is_in_reach(const Card *card, const Reach *reach);

/* A step, as the matchers see it. */
typedef struct {
    const char *text;
    uint64_t problem; /* its problem_key() */
    uint64_t after;   /* the steps before it: see probe_key_after() */
    uint64_t state;   /* of a puzzle; else 0 */
    Patterns patterns;
} Probe;

/* Adds a step to the key of those before it. The key of no steps is 0. */
uint64_t probe_key_after(uint64_t before, const char *step);

/* It points into `state`. */
Probe probe_of(const State *state, const Domain *domain, NodeId id);

/* A card whose matcher is exact (pattern, step, anywhere) matches a probe if its key is among the
 * probe's. Those of `step` and `anywhere` include the problem, so they match in no other. */
enum { PROBE_MOST_KEYS = 3 + COUNT_OF(((Patterns *)0)->keys) };
size_t probe_keys(const Probe *probe, uint64_t keys[PROBE_MOST_KEYS]);
uint64_t card_exact_key(const Card *card); /* 0 for any other matcher */

/* What MATCHER_LIKENESS compares a step with. */
static inline const char *card_example(const Card *card)
{
    return card->match ? card->match : card->text;
}

/* The pattern of a MATCHER_PHRASE or a MATCHER_REGEX, or NULL. A phrase matches whole words and
 * whole numbers, however they are spaced. */
Pattern *rule_compile(Matcher matcher, const char *match, Error *error);

/* What a card looks for, made ready for many steps. */
typedef struct {
    uint64_t key;
    WordSet example, step;
    Pattern *pattern;
} Sought;

/* Free it even on failure, when it matches nothing. */
bool sought_make(Sought *sought, const Card *card, Error *error);
PatternResult sought_match(Sought *sought, const Probe *probe);
void sought_free(Sought *sought);

/* Adds the steps of a tree that a card matches, whatever its status and scope. It fails, with none
 * added, if a regular expression gives up or the whole takes more than a moment. */
bool card_hits(const Card *card, const State *state, const Domain *domain, NodeList *hits,
               Error *error);
