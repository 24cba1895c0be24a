#include "search/answers/equations.h"
#include "search/prm/scorers.h"

static void score(const State *state, NodeId id, Opinion *opinion)
{
    if (equations_check(tree_node(&state->tree, id)->text, &opinion->reason) != EQUATIONS_FALSE)
        return;
    opinion->value = 0;
    opinion->certain = true;
}

const Scorer arith_scorer = {
    .name = "arith",
    .help = "checks each stated equation exactly; scores a false one 0, and has no other opinion",
    .suits = IN_ANY,
    .score = score,
};
