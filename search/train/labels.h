/* Training labels for the steps of a finished tree, as in ReST-MCTS*.
 *
 *     root 0 ── a 1/3 ── b 2/3 ── c 1     A step on the way to a correct leaf is right, and its
 *        │        │        └ x 1/2        value climbs by an equal share of what is left. One
 *        │        └ x 1/9                 that leads only to wrong leaves (x) falls by the share
 *        └ x 0                            that its last right ancestor climbed by.
 *
 * Unfinished branches, and trees with no correct leaf, get none. What people have said of a step
 * comes first: the user's scores, edits and fallacies, and the labels of an imported file. */
#pragma once

#include "search/core/domain.h"

typedef enum { SIDE_UNKNOWN, SIDE_RIGHT, SIDE_WRONG } Side;

typedef struct {
    Side side;
    double value; /* the progress so far, from 0 to 1; NAN if nothing tells */
    bool stated;  /* a person gave the side */
    bool by_user; /* and that was the user, not a file's labeller */
} StepLabel;

/* One for each node, by id; the caller frees them. `answer` is the correct one, or NULL if that is
 * unknown or the domain checks its own. */
NEVER_NULL StepLabel *labels_derive(const State *state, const Domain *domain, const char *answer);

/* The same without a file's labels, which may have been made from its gold answers. */
NEVER_NULL StepLabel *labels_derive_blind(const State *state, const Domain *domain,
                                          const char *answer);

/* Two children of one node. */
typedef struct {
    NodeId chosen, rejected;
} StepPair;

typedef VEC(StepPair) PairList;

typedef enum {
    PAIRING_SIDES, /* a right step with a wrong one */
    PAIRING_PAPER, /* a value of 0.8 or more with one of 0.2 or less, which siblings seldom have */
} Pairing;

/* Every step that has a partner is in some pair, and the pairs are no more than the steps. */
void labels_pair(const Tree *tree, const StepLabel *labels, Pairing pairing, PairList *pairs);
