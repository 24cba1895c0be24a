/* The user's changes to entries that exist: editing, muting, forgetting and merging them. */
#include "search/engine/inside.h"

#include "search/cards/verdict.h"

static const Entry *entry_of(const Engine *engine, const Card *card)
{
    return memory_entry(&engine->state.memory, (EntryId)card->number);
}

static bool check_entries(const Engine *engine, const CardList *cards, Error *error)
{
    VEC_EACH(card, cards)
        if (entry_of(engine, card)->forgotten)
            return fail(error, "%c%u has been forgotten", entry_letter(entry_of(engine, card)),
                        entry_of(engine, card)->id);
    return true;
}

void revise_tell_of_hits(const Engine *engine, EntryId id, Text *report)
{
    const State *state = &engine->state;
    const Entry *entry = memory_entry(&state->memory, id);
    NodeList hits = {0};
    for (NodeId each = 1; entry->hits && each < state->tree.nodes.count; each++)
        if (note_about(&state->tree, tree_node(&state->tree, each), NOTE_MATCH, id))
            VEC_PUSH(&hits, each);
    if (entry->matcher != MATCHER_NONE)
        text_addf(report, "; it %s %zu %sstep%s here",
                  entry->effect == EFFECT_PRUNE ? "prunes" : "matches", hits.count,
                  entry->node && entry->effect == EFFECT_PRUNE ? "other " : "", plural(hits.count));

    size_t promising = 0;
    Verdict *verdicts = verdicts_find(state, &hits);
    VEC_EACH(hit, &hits)
        promising += entry->kind == KIND_FALLACY && verdicts[*hit] >= VERDICT_LEADING;
    if (promising)
        text_addf(report, ", %zu of them on a correct path; `undo` takes it back", promising);
    free(verdicts);
    VEC_FREE(&hits);
}

static void forget(Engine *engine, Entry before, const char *reason)
{
    edit_emit(engine, (Event){EVENT_FORGET, .entry = before.id, .reason = reason});
    rules_reconcile(engine, before.id, &before);
}

/* A lent entry becomes the search's own, or the bank would put it back as it was. */
static void revise(Engine *engine, Entry before, const Card *card)
{
    Event event = rules_wording(engine, card);
    event.entry = before.id;
    if (card->kind == before.kind && card->effect == before.effect)
        event.value = before.bias;
    edit_emit(engine, event);
    rules_reconcile(engine, before.id, &before);
}

bool revise_entries(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeList hits = {0};
    bool ok = check_entries(engine, &command->cards, error);
    VEC_EACH(card, &command->cards)
        ok = ok && (card->status >= STATUS_MUTED ||
                    card_hits(card, &engine->state, engine->domain, &hits, error));
    VEC_FREE(&hits);
    if (!ok)
        return false;

    edit_begin(engine, "%s", command->text);
    VEC_EACH(card, &command->cards) {
        if (card->status > STATUS_MUTED)
            forget(engine, *entry_of(engine, card), "you forgot it");
        else
            revise(engine, *entry_of(engine, card), card);
    }
    const Entry *entry = entry_of(engine, command->cards.at);
    bool acts = state_uses_entry(&engine->state, entry);
    if (command->cards.count == 1 && acts)
        revise_tell_of_hits(engine, entry->id, report);
    if (command->cards.count == 1 && node_of(engine, entry->node)->prunes &&
        !(acts && entry->effect == EFFECT_PRUNE))
        text_addf(report, "; #%u stays pruned until you `restore %u`", entry->node, entry->node);
    return true;
}

/* What a step's own prune does outlasts its entry, but what a rule does would be lost. */
static bool check_merge(const Entry *first, const Entry *other, Error *error)
{
    if (other->kind != first->kind)
        return fail(error, "a heuristic and a fallacy cannot merge; `flip` one of them first");
    if (other->effect == EFFECT_PRUNE && other->matcher >= MATCHER_PHRASE &&
        (other->matcher != first->matcher || !string_equal(other->match, first->match)))
        return fail(error, "the rule of F%u would be lost; name it first, or forget it", other->id);
    return true;
}

bool revise_by_merging(Engine *engine, const Command *command, Text *report, Error *error)
{
    const Tree *tree = &engine->state.tree;
    const Card *cards = command->cards.at;
    const Entry *first = entry_of(engine, cards);
    if (!check_entries(engine, &command->cards, error))
        return false;
    for (size_t i = 1; i < command->cards.count; i++)
        if (!check_merge(first, entry_of(engine, &cards[i]), error))
            return false;

    edit_begin(engine, "%s", command->text);
    for (size_t i = 1; i < command->cards.count; i++) {
        for (NodeId id = 1; id < tree->nodes.count; id++)
            if (note_about(tree, tree_node(tree, id), NOTE_TAUGHT, (EntryId)cards[i].number))
                edit_emit(engine, (Event){EVENT_MERGE, .node = id, .entry = first->id,
                                          .value = first->bias, .reason = "you merged them"});
        forget(engine, *entry_of(engine, &cards[i]), "you merged it into another");
    }
    return true;
}
