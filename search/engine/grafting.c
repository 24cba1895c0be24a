/* Steps from another tool's file become nodes. Its figures are kept beside ours, never among them.
 */
#include "search/engine/inside.h"

#include "search/base/words.h"

#include <math.h>
#include <stdio.h>

/* Room to search on below the deepest imported step. */
enum { DEPTH_TO_SPARE = 4 };

/* Ids are stored plus one, since 0 is the root and also what the map gives for a stranger. */
static NodeId node_for(const Engine *engine, uint64_t id)
{
    return id == GRAFT_ROOT ? NODE_ROOT : map_get(&engine->grafted, id) - 1;
}

static void keep_room_below(Engine *engine, NodeId parent)
{
    int64_t needed = node_of(engine, parent)->depth + 1 + DEPTH_TO_SPARE;
    char depth[24];
    if (needed <= engine->state.options.depth || engine->state.options.depth == TREE_MAX_DEPTH)
        return;
    snprintf(depth, sizeof depth, "%d", (int)MIN_OF(needed + DEPTH_TO_SPARE, TREE_MAX_DEPTH));
    emit(engine, (Event){EVENT_SET, .name = "depth", .text = depth});
}

static bool add_node(Engine *engine, const Graft *graft, NodeId *id, Error *error)
{
    NodeId parent = node_for(engine, graft->parent);
    if (parent == NODE_NONE || node_of(engine, parent)->depth >= TREE_MAX_DEPTH)
        return fail(error, "a step has no parent, or is deeper than the limit of %d",
                    TREE_MAX_DEPTH);
    if ((int64_t)engine->state.tree.nodes.count >= engine->state.options.limit_nodes)
        return fail(error, "the tree has more nodes than limit-nodes");
    keep_room_below(engine, parent);

    const char *text = graft->text ? graft->text : "";
    *id = (NodeId)engine->state.tree.nodes.count;
    map_put(&engine->grafted, graft->id, *id + 1);
    emit(engine, (Event){EVENT_NODE, .node = *id, .text = text,
                         .made = {parent, AUTHOR_IMPORT, words_key(text),
                                  graft->answer ? END_ANSWER : END_NONE, graft->answer,
                                  answer_class(engine, graft->answer)}});
    for (uint32_t sample = 1; sample < graft->samples; sample++)
        emit(engine, (Event){EVENT_REPEAT, .node = *id});
    return true;
}

static double figure(bool known, double number)
{
    return known && isfinite(number) ? number : NAN;
}

static void annotate(Engine *engine, NodeId id, const Graft *graft)
{
    const Node *node = node_of(engine, id);
    bool reworded = id != NODE_ROOT && graft->text && !string_equal(graft->text, node->text);
    if (reworded || graft->has_visits || graft->has_value || graft->has_score)
        emit(engine, (Event){EVENT_GIVEN, .node = id, .text = reworded ? graft->text : NULL,
                             .given = {figure(graft->has_visits, (double)graft->visits),
                                       figure(graft->has_value, graft->value),
                                       figure(graft->has_score, graft->score)}});
    if (id != NODE_ROOT && graft->answer && !string_equal(graft->answer, node->answer))
        emit(engine, (Event){EVENT_ANSWER, .node = id, .made.answer = graft->answer,
                             .made.class = answer_class(engine, graft->answer)});
    if (graft->label)
        emit(engine,
             (Event){EVENT_LABEL, .node = id, .reason = graft->reason, .label = graft->label});
}

/* Only a follower outlives an engine, and it numbers its steps from 1 in the order of arrival. */
static void recall_grafts(Engine *engine)
{
    uint64_t count = 0;
    for (NodeId id = 1; id < engine->state.tree.nodes.count; id++)
        if (node_of(engine, id)->author == AUTHOR_IMPORT)
            map_put(&engine->grafted, ++count, id + 1);
}

bool grafting_obey(Engine *engine, const Command *command, Text *report, Error *error)
{
    if (!engine->grafted.count)
        recall_grafts(engine);
    if (command->text)
        emit(engine, (Event){EVENT_GOLD, .text = command->text});
    VEC_EACH(graft, &command->grafts) {
        NodeId id = node_for(engine, graft->id);
        if (id == NODE_NONE && !add_node(engine, graft, &id, error))
            return false;
        annotate(engine, id, graft);
    }
    return true;
}
