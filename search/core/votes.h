/* The vote among the answers reached. Each sample that ends in an answer is one vote, visits are
 * none, and a trajectory with a pruned step has no say. */
#pragma once

#include "search/core/state.h"

/* One class of equivalent answers. */
typedef struct {
    NodeId class;
    NodeId best; /* the end of its best trajectory */
    uint32_t votes;
    uint32_t independent; /* scored votes, counting once those of one family: see Kinship */
    int64_t weight;       /* the votes, each times the least score on its path */
    Score merit;          /* what ranks it before its weight does, unless choose=votes */
    bool exact;           /* the domain has checked it */
} Candidate;

typedef struct {
    VEC(Candidate) candidates; /* the leader first */
    uint32_t votes;
    int64_t weight;
} Tally;

/* It lasts until the next event. Asking again is free, and a new answer seldom needs a recount. */
const Tally *votes_tally(const State *state);

/* The last step of the final answer's trajectory, or NODE_NONE if there is no answer. */
NodeId votes_winner(const State *state);

/* Whether there is an exact solution, or a lead of `settle` independent votes. */
bool votes_settled(const State *state);

/* With choose=verified, what the trajectory that ends at a node has to show: its reward times its
 * answer's share of the votes, or SCORE_NONE unless the verifier has reached the same answer. */
Score votes_merit(const State *state, const Tally *tally, NodeId id);

/* The share of the votes that agree with a node's answer. */
Score votes_share(const State *state, NodeId id);

/* Counting costs time, so it is done only after an event for which this holds. */
bool votes_may_move(const State *state, const Event *event);

/* Whether `event`, just applied, put a new answer in the lead. `*leader` is the caller's record of
 * the leading class, 0 at first; `*winner` is as votes_winner() has it. */
bool votes_leader_changed(const State *state, const Event *event, NodeId *leader, NodeId *winner);

/* For state.c alone. */
void votes_apply(State *state, const Event *event);
void votes_detach(State *state);
void votes_free(State *state);
