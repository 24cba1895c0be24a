/* What a step teaches: a high score makes a heuristic, a low one a fallacy and a prune, and a
 * puzzle's endings prove states dead or solvable. */
#include "search/engine/inside.h"

#include "search/base/words.h"

/* The lesson is the reason where there is one, and else the step. The caller frees it. */
char *learn_lesson(const Node *node, const char *reason)
{
    Text lesson = {0};
    words_add_line(&lesson, reason && *reason ? reason : node->text, LESSON_BYTES);
    return text_take(&lesson);
}

static void file_step(Engine *engine, NodeId id, Kind kind, const Opinion *opinion)
{
    const Node *node = node_of(engine, id);
    char *lesson = learn_lesson(node, kind == KIND_FALLACY ? opinion->reason.data : NULL);
    /* A final answer is never a cue, or the votes would stop being independent. */
    Event entry = {EVENT_ENTRY, .node = id, .text = lesson,
                   .learnt = {kind, ORIGIN_SEARCH, MATCHER_LIKENESS, EFFECT_BIAS,
                              .cue = !node->answer, .key = node->key}};
    if (kind == KIND_FALLACY) {
        /* Two moves may reach one puzzle state, so there a bad move says nothing of the state. */
        bool anywhere = opinion->certain && !engine->domain->exact;
        entry.learnt.matcher = anywhere ? MATCHER_ANYWHERE : MATCHER_STEP;
        entry.learnt.key = anywhere ? node->key : memory_step_key(node);
        entry.learnt.effect = EFFECT_PRUNE;
        /* A model that is shown a wrong step tends to copy it, so only a reason is a cue. */
        entry.learnt.cue &= opinion->reason.length > 0;
    }
    manager_file(engine, entry);
    free(lesson);
}

/* A pattern only ever biases: `3 3 8 8` needs the fraction that is usually a mistake. */
static void file(Engine *engine, NodeId id, Kind kind, const Opinion *opinion)
{
    if (opinion->lesson)
        manager_file(engine, (Event){EVENT_ENTRY, .node = id, .text = opinion->lesson,
                                     .learnt = {kind, ORIGIN_SEARCH, MATCHER_PATTERN, EFFECT_BIAS,
                                                .cue = true, .key = opinion->pattern}});
    else if (engine->domain->ask)
        file_step(engine, id, kind, opinion);
}

void learn_from_score(Engine *engine, NodeId id, const Opinion *opinion)
{
    const Options *options = &engine->state.options;
    const Node *node = node_of(engine, id);
    if (opinion->value <= score_from_real(options->tau_neg)) {
        if (!options->fallacies)
            return;
        bool certain = opinion->certain || node->end == END_DEAD;
        file(engine, id, KIND_FALLACY, opinion);
        if (!node->prunes)
            emit(engine, (Event){EVENT_PRUNE, .node = id,
                                 .prune.by = certain ? PRUNE_FALLACY : PRUNE_SCORER});
    } else if (opinion->value >= score_from_real(options->tau_pos)) {
        if (options->heuristics && !node->answer)
            file(engine, id, KIND_HEURISTIC, opinion);
    }
}

static const Entry *known_state(const Engine *engine, const Node *node, Kind kind)
{
    const Entry *entry = memory_find(&engine->state.memory, MATCHER_ANYWHERE, node->key);
    return entry && entry->kind == kind ? entry : NULL;
}

/* Every move has been tried and each is dead. A scorer's prune, or the user's, proves nothing. */
static bool is_proven_dead(const Engine *engine, NodeId id)
{
    if (!node_of(engine, id)->complete)
        return false;
    CHILD_EACH(child, &engine->state.tree, id) {
        const Node *node = node_of(engine, child);
        if (node->end != END_DEAD && !known_state(engine, node, KIND_FALLACY))
            return false;
    }
    return true;
}

static void file_state(Engine *engine, NodeId id, Kind kind)
{
    Text lesson = {0};
    engine->domain->describe_state(&engine->state, id, kind == KIND_HEURISTIC, &lesson);
    manager_file(engine, (Event){EVENT_ENTRY, .node = id, .text = text_string(&lesson),
                                 .learnt = {kind, ORIGIN_SEARCH, MATCHER_ANYWHERE,
                                            kind == KIND_FALLACY ? EFFECT_PRUNE : EFFECT_BIAS,
                                            .key = node_of(engine, id)->key}});
    text_free(&lesson);
}

void learn_from_ending(Engine *engine, NodeId id)
{
    const Options *options = &engine->state.options;
    Kind kind = node_of(engine, id)->end == END_SOLVED ? KIND_HEURISTIC : KIND_FALLACY;
    bool wanted = kind == KIND_FALLACY ? options->fallacies : options->heuristics;
    if (!engine->domain->describe_state || !wanted)
        return;
    for (id = node_of(engine, id)->parent; id != NODE_ROOT; id = node_of(engine, id)->parent) {
        if (id == NODE_NONE || (kind == KIND_FALLACY && !is_proven_dead(engine, id)))
            return;
        if (!known_state(engine, node_of(engine, id), kind))
            file_state(engine, id, kind);
    }
}
