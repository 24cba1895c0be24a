#include "search/core/grafter.h"

#include "search/base/words.h"

#include <math.h>
#include <stdio.h>

/* Room to search on below the deepest imported step. */
enum { DEPTH_TO_SPARE = 4 };

static void record(const Grafter *grafter, Event event)
{
    grafter->record(grafter->context, event);
}

/* Ids are stored plus one, since 0 is the root and also what the map gives for a stranger. */
static NodeId node_for(const Grafter *grafter, uint64_t id)
{
    return id == GRAFT_ROOT ? NODE_ROOT : map_get(grafter->nodes, id) - 1;
}

static void keep_room_below(const Grafter *grafter, NodeId parent)
{
    const Tree *tree = &grafter->state->tree;
    int64_t needed = tree_node(tree, parent)->depth + 1 + DEPTH_TO_SPARE;
    char depth[24];
    if (needed <= grafter->state->options.depth || grafter->state->options.depth == TREE_MAX_DEPTH)
        return;
    snprintf(depth, sizeof depth, "%d", (int)MIN_OF(needed + DEPTH_TO_SPARE, TREE_MAX_DEPTH));
    record(grafter, (Event){EVENT_SET, .name = "depth", .text = depth});
}

static bool add_node(const Grafter *grafter, const Graft *graft, NodeId *id, Error *error)
{
    const Tree *tree = &grafter->state->tree;
    NodeId parent = node_for(grafter, graft->parent);
    if (parent == NODE_NONE || tree_node(tree, parent)->depth >= TREE_MAX_DEPTH)
        return fail(error, "a step has no parent, or is deeper than the limit of %d",
                    TREE_MAX_DEPTH);
    if ((int64_t)tree->nodes.count >= grafter->state->options.limit_nodes)
        return fail(error, "the tree has more nodes than limit-nodes");
    keep_room_below(grafter, parent);

    const char *text = graft->text ? graft->text : "";
    *id = (NodeId)tree->nodes.count;
    map_put(grafter->nodes, graft->id, *id + 1);
    record(grafter, (Event){EVENT_NODE, .node = *id, .text = text,
                            .made = {parent, AUTHOR_IMPORT, words_key(text),
                                     graft->answer ? END_ANSWER : END_NONE, graft->answer,
                                     domain_answer_class(grafter->domain, tree, graft->answer)}});
    for (uint32_t sample = 1; sample < graft->samples; sample++)
        record(grafter, (Event){EVENT_REPEAT, .node = *id});
    return true;
}

static double figure(bool known, double number)
{
    return known && isfinite(number) ? number : NAN;
}

static void annotate(const Grafter *grafter, NodeId id, const Graft *graft)
{
    const Tree *tree = &grafter->state->tree;
    const Node *node = tree_node(tree, id);
    bool reworded = id != NODE_ROOT && graft->text && !string_equal(graft->text, node->text);
    if (reworded || graft->has_visits || graft->has_value || graft->has_score)
        record(grafter, (Event){EVENT_GIVEN, .node = id, .text = reworded ? graft->text : NULL,
                                .given = {figure(graft->has_visits, (double)graft->visits),
                                          figure(graft->has_value, graft->value),
                                          figure(graft->has_score, graft->score)}});
    if (id != NODE_ROOT && graft->answer && !string_equal(graft->answer, node->answer))
        record(grafter,
               (Event){EVENT_ANSWER, .node = id, .made.answer = graft->answer,
                       .made.class = domain_answer_class(grafter->domain, tree, graft->answer)});
    if (graft->label)
        record(grafter,
               (Event){EVENT_LABEL, .node = id, .reason = graft->reason, .label = graft->label});
}

bool grafter_add(const Grafter *grafter, const GraftList *grafts, const char *gold, Error *error)
{
    if (gold)
        record(grafter, (Event){EVENT_GOLD, .text = gold});
    VEC_EACH(graft, grafts) {
        NodeId id = node_for(grafter, graft->id);
        if (id == NODE_NONE && !add_node(grafter, graft, &id, error))
            return false;
        annotate(grafter, id, graft);
    }
    return true;
}
