#include "search/core/trail.h"

Trail trail_begin(const Tree *tree)
{
    return (Trail){.was = *tree};
}

void trail_keep_node(const Tree *tree, NodeId id)
{
    Trail *trail = tree->trail;
    if (!trail || id >= trail->was.nodes.count || map_get(&trail->kept, id))
        return;
    map_put(&trail->kept, id, 1);
    VEC_PUSH(&trail->nodes, (OldNode){id, tree->nodes.at[id]});
}

void trail_keep_note(const Tree *tree, uint32_t index)
{
    if (tree->trail && index < tree->trail->was.notes.count)
        VEC_PUSH(&tree->trail->notes, (OldNote){index, tree->notes.at[index]});
}

void trail_keep_given(const Tree *tree, uint32_t index)
{
    if (tree->trail && index < tree->trail->was.givens.count)
        VEC_PUSH(&tree->trail->givens, (OldGiven){index, tree->givens.at[index]});
}

void trail_end(Trail *trail)
{
    map_free(&trail->kept);
}

void trail_follow_back(const Trail *trail, Tree *tree)
{
    /* An item that was overwritten twice may be here twice, and the oldest must win. */
    for (size_t i = trail->nodes.count; i--;)
        tree->nodes.at[trail->nodes.at[i].index] = trail->nodes.at[i].was;
    for (size_t i = trail->notes.count; i--;)
        tree->notes.at[trail->notes.at[i].index] = trail->notes.at[i].was;
    for (size_t i = trail->givens.count; i--;)
        tree->givens.at[trail->givens.at[i].index] = trail->givens.at[i].was;

    Tree now = *tree;
    now.nodes.count = trail->was.nodes.count;
    now.notes.count = trail->was.notes.count;
    now.givens.count = trail->was.givens.count;
    now.answers.count = trail->was.answers.count;
    *tree = trail->was;
    tree->nodes = now.nodes;
    tree->notes = now.notes;
    tree->givens = now.givens;
    tree->answers = now.answers;
}

void trail_free(Trail *trail)
{
    trail_end(trail);
    VEC_FREE(&trail->nodes);
    VEC_FREE(&trail->notes);
    VEC_FREE(&trail->givens);
}
