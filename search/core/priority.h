/* What selection sees at a node. The engine and the screen both ask here, so the numbers shown are
 * the numbers used. */
#pragma once

#include "search/core/state.h"

/* A child's priority among its siblings, as terms that add up. */
typedef struct {
    double value;   /* Q; before its first visit, its score */
    double explore; /* c * sqrt(ln(parent_visits) / visits) */
    double memory;  /* from the entries that matched it */
    double pending; /* virtual loss: what Q would lose if its open rollouts all earned 0 */
    double regret;  /* less `reflection` times its reflection loss */
    double total;   /* infinite for a child with neither a visit nor a score: it goes first */
    uint32_t visits, parent_visits; /* as counted in `explore`: with open rollouts, at least 1 */
} Priority;

Priority priority_of(const State *state, NodeId child);

/* L: how far a step's Q trails its siblings', as the mean of max(0, Q' - Q) over those that have
 * been visited. NAN if it has no visit, or they have none. */
double priority_loss(const Tree *tree, NodeId id);

/* Whether a rollout arriving here would expand the node rather than pass through it. A node earns
 * about sqrt(N) expansions, and another whenever it has no open child. The other rules of
 * selection have their own say, here and below. */
bool priority_widens(const State *state, NodeId id);

/* The child that selection takes next, or NODE_NONE if each is closed or waiting on another
 * rollout. Ties go to the older child, so that a seed fixes the search. */
NodeId priority_best_child(const State *state, NodeId parent);

/* Where selection ends if it starts from `id`; NODE_NONE if it would have to wait. */
NodeId priority_leaf(const State *state, NodeId id);

/* The same rule, asked what it would do: with another c, or before a rollout that has just been
 * sent to `discount` (or NODE_NONE) came to count against that path. */
typedef struct {
    double c;
    NodeId discount;
} Sight;

Priority priority_seen(const State *state, NodeId child, Sight sight);

/* Whether a rollout would find work at a node or below it, with no other to wait for. */
bool priority_can_take(const State *state, NodeId id, Sight sight);

/* The child that selection goes on to, or NODE_NONE if it stops at `parent`. */
NodeId priority_choice(const State *state, NodeId parent, Sight sight);
