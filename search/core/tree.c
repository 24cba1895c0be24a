/* Questions about the tree. What changes it is in tree_apply.c. */
#include "search/core/tree.h"

#include "search/base/text.h"

#include <math.h>

const Figures *node_given(const Tree *tree, const Node *node)
{
    return node->given ? &tree->givens.at[node->given - 1] : NULL;
}

Figures node_figures(const Tree *tree, const Node *node)
{
    Figures figures = node->given ? *node_given(tree, node) : (Figures){NAN, NAN, NAN};
    /* The root has no author of its own, and goes with its first step. */
    bool is_root = node->parent == NODE_NONE && node->first_child != NODE_NONE;
    Author author = is_root ? tree_node(tree, node->first_child)->author : node->author;
    if (node->visits || (author != AUTHOR_IMPORT && !node->given)) {
        figures.visits = node->visits;
        figures.value = node->visits ? node_mean(node) : NAN;
    }
    if (node->score != SCORE_NONE)
        figures.score = score_to_real(node->score);
    return figures;
}

Score node_user_score(const Tree *tree, const Node *node)
{
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note))
        if (note->type == NOTE_SCORE && string_equal(note->source, USER_SCORER))
            return note->value;
    return SCORE_NONE;
}

bool node_is_spent(const Tree *tree, const Node *node)
{
    return node->end != END_NONE || node->complete || node->action == ACTION_FINISH ||
           node->depth >= tree->depth ||
           (tree->max_expansions && node->expansions >= tree->max_expansions);
}

static const Note *note_at(const Tree *tree, uint32_t number)
{
    return number ? &tree->notes.at[number - 1] : NULL;
}

const Note *note_last(const Tree *tree, const Node *node)
{
    return note_at(tree, node->last_note);
}

const Note *note_previous(const Tree *tree, const Note *note)
{
    return note_at(tree, note->previous);
}

const Note *note_about(const Tree *tree, const Node *node, NoteType type, EntryId entry)
{
    const Note *note = note_last(tree, node);
    while (note && (note->type != type || note->entry != entry))
        note = note_previous(tree, note);
    return note;
}

NodeId tree_child_with_key(const Tree *tree, NodeId parent, uint64_t key)
{
    CHILD_EACH(child, tree, parent)
        if (tree_node(tree, child)->key == key)
            return child;
    return NODE_NONE;
}

bool tree_is_within(const Tree *tree, NodeId id, NodeId ancestor)
{
    while (id > ancestor)
        id = tree_node(tree, id)->parent;
    return id == ancestor;
}

unsigned tree_inherited_prunes(const Tree *tree, NodeId id)
{
    unsigned prunes = 0;
    for (; id != NODE_NONE; id = tree_node(tree, id)->parent)
        prunes |= tree_node(tree, id)->prunes;
    return prunes;
}

bool tree_is_barred(const Tree *tree, NodeId id)
{
    return tree_inherited_prunes(tree, id) & (1U << PRUNE_USER | 1U << PRUNE_RULE);
}

Score tree_least_score(const Tree *tree, NodeId id)
{
    Score least = SCORE_NONE;
    for (; id != NODE_NONE; id = tree_node(tree, id)->parent)
        least = score_least(least, tree_node(tree, id)->score);
    return least;
}

void tree_path(const Tree *tree, NodeId id, NodeList *path)
{
    path->count = path->capacity = tree_node(tree, id)->depth + 1U;
    path->at = alloc_resize(path->at, path->count, sizeof *path->at);
    for (size_t i = path->count; i--; id = tree_node(tree, id)->parent)
        path->at[i] = id;
}

void tree_solution(const Tree *tree, NodeId id, NodeList *path)
{
    tree_path(tree, id, path);
    for (size_t i = path->count; i-- > 2;)
        if (tree_node(tree, path->at[i])->action == ACTION_REANSWER)
            VEC_REMOVE(path, &path->at[--i]);
}

NodeId tree_step_towards(const Tree *tree, NodeId parent, NodeId id)
{
    while (id != NODE_NONE && tree_node(tree, id)->parent != parent)
        id = tree_node(tree, id)->parent;
    return id;
}

NodeId tree_next(const Tree *tree, NodeId id, bool skip)
{
    if (!skip && tree_node(tree, id)->first_child != NODE_NONE)
        return tree_node(tree, id)->first_child;
    for (; id != NODE_NONE; id = tree_node(tree, id)->parent)
        if (tree_node(tree, id)->next_sibling != NODE_NONE)
            return tree_node(tree, id)->next_sibling;
    return NODE_NONE;
}

void tree_free(Tree *tree)
{
    VEC_FREE(&tree->nodes);
    VEC_FREE(&tree->notes);
    VEC_FREE(&tree->givens);
    VEC_FREE(&tree->answers);
}

size_t tree_detach(Tree *tree)
{
    return VEC_DETACH(&tree->nodes) + VEC_DETACH(&tree->notes) + VEC_DETACH(&tree->givens) +
           VEC_DETACH(&tree->answers);
}
