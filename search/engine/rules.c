/* What entries do to the tree. When one changes, its old matches are taken back and its new ones
 * made. Those events are not themselves undoable: undoing the change comes back here. */
#include "search/engine/inside.h"

#include "search/cards/entries.h"
#include "search/core/suspect.h"

Event rules_wording(const Engine *engine, const Card *card)
{
    bool firm = card->origin == ORIGIN_USER && card->matcher != MATCHER_LIKENESS;
    double pull = card->effect != EFFECT_BIAS ? 0 : firm ? ADVICE_BIAS : engine->state.options.bias;
    return (Event){
        EVENT_REVISE, .text = card->text,
        .value = score_from_real(card->kind == KIND_FALLACY ? -pull : pull),
        .learnt = {card->kind, .matcher = card->matcher, .effect = card->effect, .cue = card->cue,
                   .key = card->key, .status = card->status,
                   .match = card->matcher == MATCHER_LIKENESS ? card_example(card) : card->match}};
}

/* A fallible scorer's verdict from another search may reopen, as one from this search may. */
static PruneReason reason_for(const Entry *entry)
{
    if (entry->lent && entry->status == STATUS_CANDIDATE && entry->matcher == MATCHER_STEP)
        return PRUNE_SCORER;
    return entry->lent || entry->match ? PRUNE_RULE : PRUNE_FALLACY;
}

void rules_match(Engine *engine, NodeId id, const Entry *entry)
{
    const Node *node = node_of(engine, id);
    const Note *touch = memory_touch(&engine->state.tree, node, entry->id);
    bool biases_its_own = touch && touch->type == NOTE_TAUGHT && entry->origin == ORIGIN_USER &&
                          entry->effect == EFFECT_BIAS;
    if (!state_uses_entry(&engine->state, entry) || (touch && !biases_its_own))
        return;
    emit(engine, (Event){EVENT_MATCH, .node = id, .entry = entry->id, .value = entry->bias});
    if (entry->effect == EFFECT_PRUNE && !node_pruned_by(node, reason_for(entry)))
        emit(engine, (Event){EVENT_PRUNE, .node = id, .prune.by = reason_for(entry)});
}

void rules_report_spent(Engine *engine, NodeId id, const Entry *entry)
{
    char *reason = string_format("the regular expression of %c%u took too long, and will match "
                                 "nothing more",
                                 entry_letter(entry), entry->id);
    emit(engine, (Event){EVENT_ERROR, .node = id, .name = RULE_SOURCE, .reason = reason});
    free(reason);
}

void rules_match_all(Engine *engine, NodeId id)
{
    if (!engine->rules.count)
        return;
    Probe probe = probe_of(&engine->state, engine->domain, id);
    for (size_t i = engine->rules.count; i--;) {
        Rule *rule = &engine->rules.at[i];
        const Entry *entry = memory_entry(&engine->state.memory, rule->entry);
        PatternResult result = sought_match(&rule->sought, &probe);
        if (result == PATTERN_MATCHES) {
            rules_match(engine, id, entry);
        } else if (result == PATTERN_GAVE_UP) {
            rules_report_spent(engine, id, entry);
            sought_free(&rule->sought);
            VEC_REMOVE(&engine->rules, rule);
        }
    }
}

void rules_free(Engine *engine)
{
    VEC_EACH(rule, &engine->rules)
        sought_free(&rule->sought);
    VEC_FREE(&engine->rules);
}

/* A rule from a session file may be nonsense; that one matches nothing. */
void rules_load(Engine *engine)
{
    rules_free(engine);
    VEC_EACH(id, &engine->state.memory.live) {
        const Entry *entry = memory_entry(&engine->state.memory, *id);
        if (!entry->match || entry->lent || entry->status == STATUS_MUTED)
            continue;
        Card card = card_from_entry(&engine->state, entry, NULL);
        Rule rule = {*id};
        Error ignored;
        sought_make(&rule.sought, &card, &ignored);
        VEC_PUSH(&engine->rules, rule);
        card_free(&card);
    }
}

static void retract(Engine *engine, const Entry *before)
{
    const Tree *tree = &engine->state.tree;
    PruneReason by = reason_for(before);
    for (NodeId id = 1; id < tree->nodes.count; id++) {
        const Node *node = tree_node(tree, id);
        if (!note_about(tree, node, NOTE_MATCH, before->id))
            continue;
        while (note_about(tree, node, NOTE_MATCH, before->id))
            emit(engine, (Event){EVENT_UNMATCH, .node = id, .entry = before->id});
        if (before->effect == EFFECT_PRUNE && node_pruned_by(node, by) &&
            !note_about(tree, node, NOTE_TAUGHT, before->id) &&
            !node_condemner(&engine->state, node))
            emit(engine, (Event){EVENT_RESTORE, .node = id, .prune.by = by});
    }
}

static void apply(Engine *engine, const Entry *entry)
{
    Card card = card_from_entry(&engine->state, entry, NULL);
    NodeList hits = {0};
    Error error;
    if (!card_hits(&card, &engine->state, engine->domain, &hits, &error))
        rules_report_spent(engine, NODE_ROOT, entry);
    VEC_EACH(id, &hits)
        rules_match(engine, *id, entry);
    if (hits.count && entry->effect == EFFECT_PRUNE)
        edit_after_prunes(engine, (Event){0});
    VEC_FREE(&hits);
    card_free(&card);
}

static bool acts_alike(const State *state, const Entry *a, const Entry *b)
{
    return state_uses_entry(state, a) == state_uses_entry(state, b) && a->matcher == b->matcher &&
           a->effect == b->effect && a->bias == b->bias && a->key == b->key &&
           string_equal(a->match, b->match);
}

void rules_reconcile(Engine *engine, EntryId id, const Entry *before)
{
    const Entry *entry = memory_entry(&engine->state.memory, id);
    rules_load(engine);
    if (before && acts_alike(&engine->state, before, entry))
        return;
    if (before)
        retract(engine, before);
    if (state_uses_entry(&engine->state, entry))
        apply(engine, entry);
}
