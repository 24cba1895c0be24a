/* States built by hand. Every event passes state_check(), and no text is copied. */
#pragma once

#include "search/core/state.h"

State sample_state(const char *domain, const char *problem);
void sample_apply(State *state, Event event);
void sample_set(State *state, const char *name, const char *value);

/* These add a node that has been evaluated. An answer has no reward yet. */
NodeId sample_step(State *state, NodeId parent, const char *text);
NodeId sample_answer(State *state, NodeId parent, const char *answer);

void sample_score(State *state, NodeId id, double score);
void sample_reward(State *state, NodeId id, double reward);
void sample_prune(State *state, NodeId id, PruneReason by);
void sample_restore(State *state, NodeId id, PruneReason by);

/* Begins a rollout at a node, and leaves it open. */
RolloutId sample_select(State *state, NodeId id);
/* A whole rollout that ends at a node. */
void sample_visit(State *state, NodeId id, double reward);
/* Counts one expansion, by a rollout that backs up nothing. */
void sample_expand(State *state, NodeId id, bool complete);

void assert_same_state(const State *a, const State *b);

/* A new file in `folder`. The caller frees the path. */
char *sample_file(const char *folder, const char *name, const char *bytes, size_t length);
