#include "render/sieve.h"

#include "search/core/votes.h"

void sieve_fill(Sieve *sieve, const State *state, Condition *condition)
{
    NodeId leader = votes_winner(state);
    sieve->count = 0;
    for (NodeId id = 0; id < state->tree.nodes.count; id++) {
        bool matches = id != NODE_ROOT && condition_holds(condition, state, id, leader);
        VEC_PUSH(sieve, matches ? SIFTED_MATCH : SIFTED_OUT);
        for (NodeId above = id; matches && above != NODE_ROOT;) {
            above = tree_node(&state->tree, above)->parent;
            matches = sieve->at[above] == SIFTED_OUT;
            sieve->at[above] = MAX_OF(sieve->at[above], SIFTED_ON_THE_WAY);
        }
    }
}
