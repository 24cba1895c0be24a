#include "search/core/suspect.h"

#define SUSPICIOUS_DROP 0.3

bool node_meets_fallacy(const State *state, const Node *node, EntryId entry)
{
    const Tree *tree = &state->tree;
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note)) {
        const Entry *noted = memory_noted(&state->memory, note);
        if (noted && noted->kind == KIND_FALLACY && (!entry || noted->id == entry))
            return true;
    }
    return false;
}

const Entry *node_condemner(const State *state, const Node *node)
{
    const Tree *tree = &state->tree;
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note)) {
        const Entry *noted = memory_noted(&state->memory, note);
        if (noted && noted->effect == EFFECT_PRUNE && state_uses_entry(state, noted))
            return noted;
    }
    return NULL;
}

/* Another tool's score counts only if it is on our scale. */
static double score_of(const Tree *tree, NodeId id)
{
    double score = node_figures(tree, tree_node(tree, id)).score;
    return score >= 0 && score <= 1 ? score : -1;
}

const char *node_suspicion(const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    if (id == NODE_ROOT)
        return NULL;
    double score = score_of(&state->tree, id);
    if (node->label == LABEL_WRONG)
        return "it is labelled wrong";
    if (score >= 0 && score <= state->options.tau_neg)
        return "its score is low";
    if (score >= 0 && score_of(&state->tree, node->parent) - score >= SUSPICIOUS_DROP)
        return "its score is well below its parent's";
    if (node_meets_fallacy(state, node, 0))
        return "it matches a fallacy";
    return node->erred ? "a call about it failed" : NULL;
}
