/* Retrieval. The query is the latest step and then the problem, and no path is shown a passage
 * twice, so each retrieval along it brings something new. */
#include "search/engine/inside.h"

#include "search/base/words.h"

enum { PASSAGE_BYTES = 1000 };

/* Counts the passages shown on the way to a node, or with a `text`, those that are the same. */
static size_t count_shown(const State *state, NodeId id, const char *text)
{
    size_t count = 0;
    VEC_EACH(event, &state->annex.events)
        count += event->type == EVENT_PASSAGE && event->node != NODE_ROOT &&
                 tree_is_within(&state->tree, id, event->node) &&
                 (!text || string_equal(event->text, text));
    return count;
}

bool retrieve_passages(Engine *engine, NodeId parent, PassageList *passages)
{
    const State *state = &engine->state;
    const Corpus *corpus = &engine->setup.corpus;
    size_t wanted = (size_t)state->options.passages;
    char *query = string_format("%s\n%s", parent == NODE_ROOT ? "" : node_of(engine, parent)->text,
                                state_problem(state));
    PassageList found = {0};
    Error error;
    if (corpus->search &&
        !corpus->search(corpus->context, query, wanted + count_shown(state, parent, NULL), &found,
                        &error))
        emit(engine,
             (Event){EVENT_ERROR, .node = parent, .name = "corpus", .reason = error.message});
    else if (!found.count && parent == NODE_ROOT)
        emit(engine, (Event){EVENT_ERROR, .node = parent, .name = "corpus",
                             .reason = "no passage shares a word with the problem"});

    VEC_EACH(passage, &found) {
        Text clipped = {0};
        words_add_line(&clipped, passage->text, PASSAGE_BYTES);
        if (passages->count < wanted && !count_shown(state, parent, text_string(&clipped)))
            VEC_PUSH(passages, (Passage){alloc_string(passage->source), text_take(&clipped)});
        text_free(&clipped);
    }
    passages_free(&found);
    free(query);
    return passages->count;
}
