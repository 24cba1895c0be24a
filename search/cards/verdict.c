#include "search/cards/verdict.h"

#include "search/answers/answer.h"
#include "search/answers/equations.h"
#include "search/core/votes.h"

const char *const verdict_names[] = {"unknown", "wrong", "leading", "right", NULL};

static void raise_to(Verdict *verdict, Verdict other)
{
    *verdict = MAX_OF(*verdict, other);
}

static Verdict of_ending(const State *state, const Node *node, NodeId leader)
{
    if (node->end == END_SOLVED)
        return VERDICT_RIGHT;
    if (node->answer && state->gold)
        return answer_equal(node->answer, state->gold) ? VERDICT_RIGHT : VERDICT_WRONG;
    if (node->answer && node->class == leader)
        return VERDICT_LEADING;
    return node->end == END_DEAD ? VERDICT_WRONG : VERDICT_UNKNOWN;
}

Verdict *verdicts_find(const State *state, const NodeList *steps)
{
    const Tree *tree = &state->tree;
    Verdict *verdicts = alloc_zeroed(tree->nodes.count, sizeof *verdicts);
    NodeId winner = votes_winner(state);
    NodeId leader = winner == NODE_NONE ? NODE_NONE : tree_node(tree, winner)->class;
    bool *labelled_below = alloc_zeroed(tree->nodes.count, sizeof *labelled_below);

    /* Children come first. A wrong ending says nothing of the steps before a labelled mistake,
     * nor does a puzzle's dead end of a state that has other moves. */
    for (NodeId id = (NodeId)tree->nodes.count; --id > NODE_ROOT;) {
        const Node *node = tree_node(tree, id);
        raise_to(&verdicts[id], of_ending(state, node, leader));
        if (verdicts[id] == VERDICT_WRONG && labelled_below[id])
            verdicts[id] = VERDICT_UNKNOWN;
        if (verdicts[id] != VERDICT_WRONG || state->gold)
            raise_to(&verdicts[node->parent], verdicts[id]);
        labelled_below[node->parent] |= labelled_below[id] || node->label == LABEL_WRONG;
        if (node->label == LABEL_RIGHT || node->label == LABEL_WRONG)
            verdicts[id] = node->label == LABEL_RIGHT ? VERDICT_RIGHT : VERDICT_WRONG;
    }
    free(labelled_below);

    Text reason = {0};
    VEC_EACH(id, steps)
        if (tree_node(tree, *id)->label != LABEL_RIGHT &&
            equations_check(tree_node(tree, *id)->text, &reason) == EQUATIONS_FALSE)
            verdicts[*id] = VERDICT_WRONG;
    text_free(&reason);
    return verdicts;
}
