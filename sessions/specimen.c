#include "sessions/specimen.h"

#include "search/core/grafter.h"
#include "search/core/schema.h"
#include "search/domains/reasoning/reasoning.h"
#include "search/engine/catalog.h"
#include "sessions/sets/set.h"

static void record(void *context, Event event)
{
    Specimen *specimen = context;
    event_keep(&event, &specimen->arena);
    state_apply(&specimen->state, &event);
}

bool specimen_replay(Specimen *specimen, const char *path, History *history, Error *error)
{
    *specimen = (Specimen){state_new()};
    Replay replay = {&specimen->state, &specimen->arena, history};
    if (!replay_file(path, &replay, error))
        return false;
    specimen->torn = replay.torn;
    specimen->domain = domain_find(specimen->state.domain, error);
    return specimen->domain || fail(error, "%s: %s", path, error->message);
}

bool specimen_import(Specimen *specimen, const Import *import, size_t index, Error *error)
{
    const Item *item = import_item(import, index);
    *specimen = (Specimen){state_new(), &reasoning_domain};
    GraftList grafts = {0};
    Map nodes = {0};
    Grafter grafter = {specimen->domain, &specimen->state, &nodes, record, specimen};
    import_tree(import, index, &grafts);
    record(specimen, (Event){EVENT_START, .name = specimen->domain->name, .text = item->problem});
    bool ok = grafter_add(&grafter, &grafts, item->gold, error) ||
              fail(error, "item %s: %s", item->id, error->message);
    map_free(&nodes);
    grafts_free(&grafts);
    return ok;
}

void specimen_set_gold(Specimen *specimen, const char *gold)
{
    record(specimen, (Event){EVENT_GOLD, .text = gold});
}

void specimen_letter_answers(Specimen *specimen)
{
    const Tree *tree = &specimen->state.tree;
    SetItem item = {0};
    choices_from_lines(state_problem(&specimen->state), &item.choices);
    for (NodeId id = 1; item.choices.count && id < tree->nodes.count; id++) {
        const char *answer = tree_node(tree, id)->answer;
        char *letter = answer ? set_item_label(&item, answer) : NULL;
        if (!string_equal(letter, answer))
            record(specimen,
                   (Event){EVENT_ANSWER, .node = id, .made.answer = letter,
                           .made.class = domain_answer_class(specimen->domain, tree, letter)});
        free(letter);
    }
    choices_free_list(&item.choices);
}

void specimen_free(Specimen *specimen)
{
    state_free(&specimen->state);
    arena_free(&specimen->arena);
}
