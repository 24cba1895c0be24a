/* What the memories, and the rest of the tree, already know of a new step. */
#include "search/engine/inside.h"

#include "search/core/suspect.h"

static void match_key(Engine *engine, NodeId id, Matcher matcher, uint64_t key)
{
    const Memory *memory = &engine->state.memory;
    for (const Entry *entry = memory_find(memory, matcher, key); entry;
         entry = memory_find_next(memory, entry))
        rules_match(engine, id, entry);
}

/* Only the likest entry counts, and never one from the step's own path: a step that merely echoes
 * the one before it has earned nothing. */
static void match_likeness(Engine *engine, NodeId id)
{
    const State *state = &engine->state;
    const Entry *likest = NULL;
    double highest = ALIKE;
    WordSet step = {0}, lesson = {0};
    words_collect(&step, node_of(engine, id)->text);
    VEC_EACH(live, &state->memory.live) {
        const Entry *entry = memory_entry(&state->memory, *live);
        if (entry->matcher != MATCHER_LIKENESS || entry->match || entry->lent ||
            tree_is_within(&state->tree, id, entry->node) ||
            tree_inherited_prunes(&state->tree, entry->node))
            continue;
        words_collect(&lesson, entry->text);
        double likeness = words_likeness(&step, &lesson);
        if (likeness >= highest) {
            likest = entry;
            highest = likeness;
        }
    }
    if (likest && likest->effect != EFFECT_PRUNE)
        rules_match(engine, id, likest);
    VEC_FREE(&step);
    VEC_FREE(&lesson);
}

/* The node that stands for this one's state: the first to reach it that neither the user nor a rule
 * has pruned. */
static NodeId first_to_reach(Engine *engine, NodeId id)
{
    const Node *node = node_of(engine, id);
    if (engine->domain->sort != IN_PUZZLES || node->end != END_NONE)
        return id;
    NodeId first = map_get(&engine->firsts, node->key);
    if (first && !tree_is_barred(&engine->state.tree, first))
        return first;
    map_put(&engine->firsts, node->key, id);
    return id;
}

/* States are noted only while transpositions are on, so this may have many to catch up on. */
void recall_states(Engine *engine)
{
    while (engine->state.options.transpositions &&
           engine->noted + 1 < engine->state.tree.nodes.count)
        first_to_reach(engine, ++engine->noted);
}

void recall_step(Engine *engine, NodeId id)
{
    match_key(engine, id, MATCHER_ANYWHERE, node_of(engine, id)->key);
    if (node_of(engine, id)->prunes)
        return;
    bool reopened = node_of(engine, id)->twin != NODE_NONE;
    NodeId first =
        engine->state.options.transpositions && !reopened ? first_to_reach(engine, id) : id;
    if (first != id) {
        emit(engine, (Event){EVENT_PRUNE, .node = id, .prune = {PRUNE_TWIN, first}});
        return;
    }
    Patterns patterns = {0};
    if (engine->domain->patterns && engine->state.memory.live.count)
        patterns = engine->domain->patterns(&engine->state, id);
    for (size_t i = 0; i < patterns.count; i++)
        match_key(engine, id, MATCHER_PATTERN, patterns.keys[i]);
    if (engine->domain->ask)
        match_likeness(engine, id);
}

/* The model has made a known mistake again. The node is pruned already; this counts the hit. */
void recall_repeat(Engine *engine, NodeId id)
{
    const Entry *entry = node_condemner(&engine->state, node_of(engine, id));
    if (entry && node_of(engine, id)->prunes)
        emit(engine, (Event){EVENT_MATCH, .node = id, .entry = entry->id});
}

/* A scorer can be wrong. With nothing else left and no answer, its best reject gets a chance. */
bool recall_reopen(Engine *engine, NodeId within)
{
    const Tree *tree = &engine->state.tree;
    while (tree_node(tree, within)->closed) {
        VEC_EACH(id, &tree->answers)
            if (tree_is_within(tree, *id, within) && !tree_inherited_prunes(tree, *id))
                return false;
        NodeId best = NODE_NONE;
        for (NodeId id = 1; id < tree->nodes.count; id++) {
            const Node *node = tree_node(tree, id);
            if (node->prunes == 1U << PRUNE_SCORER &&
                (best == NODE_NONE || node->score > tree_node(tree, best)->score) &&
                tree_is_within(tree, id, within) && !tree_inherited_prunes(tree, node->parent))
                best = id;
        }
        if (best == NODE_NONE)
            return false;
        emit(engine, (Event){EVENT_RESTORE, .node = best, .prune.by = PRUNE_SCORER,
                             .reason = "nothing else is left, and the scorer may be wrong"});
    }
    return true;
}
