/* How events change the tree. */
#include "search/core/tree.h"

#include "search/base/text.h"
#include "search/core/trail.h"

#include <math.h>

/* Every change to a node goes through this. */
static Node *node_at(Tree *tree, NodeId id)
{
    if (tree->trail)
        trail_keep_node(tree, id);
    return &tree->nodes.at[id];
}

static bool should_be_closed(const Tree *tree, const Node *node)
{
    if (node->prunes)
        return true;
    if (node->end != END_NONE)
        return node->reward != SCORE_NONE;
    return node_is_spent(tree, node) && node->open_children == 0;
}

/* Brings `closed` up to date at a node, and above it for as long as that changes anything. */
static void update_closed(Tree *tree, NodeId id)
{
    while (tree_node(tree, id)->closed != should_be_closed(tree, tree_node(tree, id))) {
        Node *node = node_at(tree, id);
        node->closed = !node->closed;
        if ((id = node->parent) == NODE_NONE)
            return;
        node_at(tree, id)->open_children += node->closed ? -1U : 1U;
    }
}

static void add_totals(Tree *tree, NodeId id, int64_t visits, int64_t rewards)
{
    while (id != NODE_NONE) {
        Node *node = node_at(tree, id);
        node->visits = (uint32_t)(node->visits + visits);
        node->rewards += rewards;
        id = node_pruned_by(node, PRUNE_USER) ? NODE_NONE : node->parent;
    }
}

static Node *add_node(Tree *tree, NodeId parent, const char *text)
{
    VEC_PUSH(&tree->nodes, (Node){
                               .text = text,
                               .parent = parent,
                               .first_child = NODE_NONE,
                               .last_child = NODE_NONE,
                               .next_sibling = NODE_NONE,
                               .twin = NODE_NONE,
                               .class = NODE_NONE,
                               .samples = 1,
                               .score = SCORE_NONE,
                               .reward = SCORE_NONE,
                           });
    return &tree->nodes.at[tree->nodes.count - 1];
}

static void link_child(Tree *tree, NodeId id)
{
    Node *node = node_at(tree, id), *parent = node_at(tree, node->parent);
    if (parent->last_child == NODE_NONE)
        parent->first_child = id;
    else
        node_at(tree, parent->last_child)->next_sibling = id;
    parent->last_child = id;

    node->depth = parent->depth + 1;
    tree->deepest = MAX_OF(tree->deepest, node->depth);
    for (NodeId above = node->parent; above != NODE_NONE; above = tree_node(tree, above)->parent)
        node_at(tree, above)->descendants++;

    node->closed = should_be_closed(tree, node);
    parent->open_children += !node->closed;
    update_closed(tree, node->parent);
}

static void set_answer(Tree *tree, Node *node, const Event *event)
{
    if (!node->answer)
        VEC_PUSH(&tree->answers, event->node);
    node->answer = event->made.answer;
    node->class = event->made.class ? event->made.class : event->node;
}

static void add_step(Tree *tree, const Event *event)
{
    Node *node = add_node(tree, event->made.parent, event->text);
    node->key = event->made.key;
    node->rollout = event->rollout;
    node->call = event->call;
    node->end = (uint8_t)event->made.end;
    node->action = (uint8_t)event->made.action;
    if (node->end >= END_SOLVED)
        node->reward = node->end == END_DEAD ? 0 : SCORE_ONE;
    node->author = (uint8_t)event->made.author;
    if (event->made.answer)
        set_answer(tree, node, event);
    link_child(tree, event->node);
}

static void add_note(Tree *tree, NoteType type, const Event *event)
{
    Node *node = node_at(tree, event->node);
    VEC_PUSH(&tree->notes, (Note){.source = event->name,
                                  .reason = event->reason,
                                  .type = (uint8_t)type,
                                  .partial = type == NOTE_SCORE && event->partial,
                                  .value = event->value,
                                  .entry = event->entry,
                                  .previous = node->last_note});
    node->last_note = (uint32_t)tree->notes.count;
}

static void drop_note(Tree *tree, Node *node, const Note *note)
{
    uint32_t *link = &node->last_note;
    while (&tree->notes.at[*link - 1] != note) {
        trail_keep_note(tree, *link - 1);
        link = &tree->notes.at[*link - 1].previous;
    }
    *link = note->previous;
}

static void set_pruned(Tree *tree, NodeId id, PruneReason reason, bool pruned)
{
    Node *node = node_at(tree, id);
    if (node_pruned_by(node, reason) == pruned)
        return;
    node->prunes ^= (uint8_t)(1U << reason);
    if (reason == PRUNE_USER) {
        int64_t sign = pruned ? -1 : 1;
        add_totals(tree, node->parent, sign * node->visits, sign * node->rewards);
    }
    /* A twin is closed before any scorer sees it, as is a new step that matches a rule. */
    bool unseen = reason == PRUNE_TWIN || (reason == PRUNE_RULE && node->score == SCORE_NONE);
    if (unseen && !pruned && node->first_child == NODE_NONE)
        node->evaluated = false;
    update_closed(tree, id);
}

/* A child that the user pruned may have lost its scorer's call, so it stays to be evaluated. */
static void mark_evaluated(Tree *tree, NodeId id, RolloutId rollout)
{
    node_at(tree, id)->evaluated = true;
    CHILD_EACH(child, tree, id) {
        const Node *node = tree_node(tree, child);
        if (node->rollout == rollout && !node_pruned_by(node, PRUNE_USER))
            node_at(tree, child)->evaluated = true;
    }
}

static void update_score(const Tree *tree, Node *node)
{
    node->score = node_user_score(tree, node);
    if (node->score != SCORE_NONE)
        return;
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note))
        if (note->type == NOTE_SCORE && !note->partial && !string_equal(note->source, USER_SCORER))
            node->score = score_least(node->score, note->value);
}

/* An update changes only what it names. */
static void set_given(Tree *tree, Node *node, const Event *event)
{
    if (!node->given) {
        VEC_PUSH(&tree->givens, (Figures){NAN, NAN, NAN});
        node->given = (uint32_t)tree->givens.count;
    }
    trail_keep_given(tree, node->given - 1);
    Figures *given = &tree->givens.at[node->given - 1];
    given->visits = isnan(event->given.visits) ? given->visits : event->given.visits;
    given->value = isnan(event->given.value) ? given->value : event->given.value;
    given->score = isnan(event->given.score) ? given->score : event->given.score;
    tree->most_given = fmax(tree->most_given, given->visits);
    node->text = event->text ? event->text : node->text;
}

/* All that was learnt below a node is forgotten, and its steps give way to new ones. */
static void start_afresh(Tree *tree, NodeId id)
{
    Node *node = node_at(tree, id);
    add_totals(tree, id, -(int64_t)node->visits, -node->rewards);
    node->expansions = 0;
    node->complete = false;
    CHILD_EACH(child, tree, id)
        set_pruned(tree, child, PRUNE_STALE, true);
    for (NodeId below = node->first_child; below != NODE_NONE && tree_is_within(tree, below, id);
         below = tree_next(tree, below, false)) {
        node_at(tree, below)->visits = 0;
        node_at(tree, below)->rewards = 0;
    }
    update_closed(tree, id);
}

static void change_node(Tree *tree, Node *node, const Event *event)
{
    switch (event->type) {
    case EVENT_EXPAND:
        node->expansions++;
        node->complete |= event->expand.complete;
        update_closed(tree, event->node);
        break;
    case EVENT_EVALUATE:
        mark_evaluated(tree, event->node, event->rollout);
        break;
    case EVENT_BACKUP:
        add_totals(tree, event->node, 1, event->value);
        break;
    case EVENT_WORLD:
        start_afresh(tree, event->node);
        break;
    case EVENT_REPEAT:
        node->samples++;
        break;
    case EVENT_SCORE:
        add_note(tree, NOTE_SCORE, event);
        update_score(tree, node);
        tree->scored |= node->score != SCORE_NONE;
        break;
    case EVENT_GIVEN:
        set_given(tree, node, event);
        break;
    case EVENT_LABEL:
        node->label = (uint8_t)event->label;
        if (event->reason)
            add_note(tree, NOTE_LABEL, event);
        break;
    case EVENT_ANSWER:
        node->end = event->made.end == END_SOLVED ? END_SOLVED : END_ANSWER;
        set_answer(tree, node, event);
        update_closed(tree, event->node);
        break;
    case EVENT_ERROR:
        node->erred = true;
        add_note(tree, NOTE_ERROR, event);
        break;
    case EVENT_MATCH:
        add_note(tree, NOTE_MATCH, event);
        break;
    case EVENT_UNMATCH:
        drop_note(tree, node,
                  note_about(tree, node, event->taught ? NOTE_TAUGHT : NOTE_MATCH, event->entry));
        break;
    case EVENT_ENTRY:
    case EVENT_MERGE:
        if (event->node != NODE_ROOT)
            add_note(tree, NOTE_TAUGHT, event);
        break;
    case EVENT_REWARD:
        node->reward = event->value;
        update_closed(tree, event->node);
        break;
    case EVENT_PRUNE:
        if (event->prune.by == PRUNE_TWIN)
            node->twin = event->prune.twin;
        set_pruned(tree, event->node, event->prune.by, true);
        break;
    case EVENT_RESTORE:
        set_pruned(tree, event->node, event->prune.by, false);
        break;
    default:
        break;
    }
}

void tree_apply(Tree *tree, const Event *event)
{
    if (event->type == EVENT_START)
        add_node(tree, NODE_NONE, event->text)->evaluated = true;
    else if (event->type == EVENT_NODE)
        add_step(tree, event);
    else
        change_node(tree, node_at(tree, event->node), event);
}

void tree_add_load(Tree *tree, NodeId id, int change)
{
    for (; id != NODE_NONE; id = tree_node(tree, id)->parent)
        node_at(tree, id)->load += (uint32_t)change;
}

void tree_set_limits(Tree *tree, uint32_t depth, uint32_t max_expansions)
{
    if (tree->depth == depth && tree->max_expansions == max_expansions)
        return;
    tree->depth = depth;
    tree->max_expansions = max_expansions;
    for (size_t id = tree->nodes.count; id--;)
        update_closed(tree, (NodeId)id);
}
