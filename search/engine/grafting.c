/* Steps from another tool's file join the search. */
#include "search/engine/inside.h"

#include "search/core/grafter.h"

static void record(void *engine, Event event)
{
    emit(engine, event);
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
    Grafter grafter = {engine->domain, &engine->state, &engine->grafted, record, engine};
    return grafter_add(&grafter, &command->grafts, command->text, error);
}
