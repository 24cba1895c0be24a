/* What only some methods have: retrieved passages, checks of answers, debates, changes in the world
 * and a learnt prior. There is little of each, so most are kept as the events that told of them. */
#pragma once

#include "search/core/tree.h"

enum { MOST_AGENTS = 9 };

typedef VEC(Event) EventList;

/* A rollout that an agent has backed up, below where the search now stands. */
typedef struct {
    uint32_t agent;
    NodeId end;
    Score reward;
} Outing;

/* How much the prior favours the steps that show one of the domain's patterns. */
typedef struct {
    uint64_t key;
    const char *name;
    double logit;
} Weight;

typedef struct {
    EventList events; /* oldest first */
    size_t round;     /* where those since the last commit begin */
    NodeId base;      /* the step that was last committed to; at first, the root */
    RolloutId based;  /* how many rollouts had begun by then */
    VEC(Outing) outings;
    VEC(Weight) prior;
} Annex;

/* Each event of one type about one node. */
#define ANNEX_EACH(event, annex, kind, id) \
    VEC_EACH(event, &(annex)->events)      \
        if ((event)->type == (kind) && (event)->node == (id))

/* What the verifier made of the trajectory that ends at a node; or NULL. */
const Event *annex_verdict(const Annex *annex, NodeId id);

/* How many votes a step has in the round that begins at `round`. */
uint32_t annex_votes(const Annex *annex, size_t round, NodeId step);

double annex_weight(const Annex *annex, uint64_t key);

void annex_free(Annex *annex);
size_t annex_detach(Annex *annex); /* see state_detach() */

/* For state_apply() alone. `agent` is that of the event's rollout, and `rollouts` have begun. */
void annex_apply(Annex *annex, const Tree *tree, const Event *event, uint32_t agent,
                 RolloutId rollouts);
