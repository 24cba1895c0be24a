/* The edits that put the user's own words into the search: steps, scores and memory entries. */
#include "search/engine/inside.h"

#include "search/base/words.h"
#include "search/cards/entries.h"

static bool check_room(const Engine *engine, NodeId parent, const Step *step, Error *error)
{
    const Node *node = node_of(engine, parent);
    NodeId same = tree_child_with_key(&engine->state.tree, parent, step->key);
    if (node->end != END_NONE)
        return fail(error, "#%u ends its trajectory; `edit` puts a step beside it", parent);
    if (!edit_check_depth(engine, parent, error))
        return false;
    if (same != NODE_NONE)
        return fail(error, "that step is there already, as #%u%s", same,
                    node_of(engine, same)->prunes ? "; `restore` reopens it" : "");
    return true;
}

bool write_step(Engine *engine, const Command *command, Text *report, Error *error)
{
    bool beside = command->type == COMMAND_EDIT;
    if (beside && !edit_check_step(command->node, error))
        return false;
    NodeId parent = beside ? node_of(engine, command->node)->parent : command->node;
    NodeId id = (NodeId)engine->state.tree.nodes.count;
    Step step = {0};
    bool ok = engine->domain->accept(&engine->state, parent, command->text, &step, error) &&
              check_room(engine, parent, &step, error);
    if (ok) {
        const char *answer = step.answer.length ? step.answer.data : NULL;
        edit_begin(engine, "%s %u %s", beside ? "edit" : "add", command->node, step.text.data);
        edit_emit(engine, (Event){EVENT_NODE, .node = id, .text = step.text.data,
                                  .made = {parent, AUTHOR_USER, step.key, step.end, answer,
                                           answer_class(engine, answer)}});
        edit_unfocus(engine, id);
        text_addf(report, "added #%u under #%u", id, parent);
        if (tree_inherited_prunes(&engine->state.tree, parent))
            text_add(report, ", which is pruned");
        else if (step.end == END_NONE)
            text_addf(report, "; `visit %u` searches on from it", id);
    }
    step_free(&step);
    return ok;
}

/* A score above tau-neg also overrules a prune for a low one. */
bool write_score(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeId id = command->node;
    Score score = (Score)command->count;
    if (!edit_check_step(id, error))
        return false;
    edit_begin(engine, "score %u %g", id, score_to_real(score));
    edit_emit(engine, (Event){EVENT_SCORE, .node = id, .name = USER_SCORER, .value = score});
    text_addf(report, "#%u scores %g", id, score_to_real(score));
    if (score > score_from_real(engine->state.options.tau_neg) &&
        node_pruned_by(node_of(engine, id), PRUNE_SCORER)) {
        edit_emit(engine, (Event){EVENT_RESTORE, .node = id, .prune.by = PRUNE_SCORER});
        text_add(report, ", and is no longer pruned for its score");
    }
    return true;
}

bool write_heuristic(Engine *engine, const Command *command, Text *report, Error *error)
{
    Text lesson = {0};
    Advice advice = {0};
    words_add_line(&lesson, command->text, SIZE_MAX);
    if (!lesson.length)
        return fail(error, "a heuristic needs some text");
    Event entry = {EVENT_ENTRY, .undoable = true, .text = lesson.data,
                   .learnt = {KIND_HEURISTIC, ORIGIN_USER, MATCHER_NONE, EFFECT_CUE, .cue = true}};
    bool understood =
        engine->domain->understand && engine->domain->understand(lesson.data, &advice);
    if (understood) {
        entry.learnt.matcher = MATCHER_PATTERN;
        entry.learnt.effect = EFFECT_BIAS;
        entry.learnt.key = advice.pattern;
        entry.value = score_from_real(advice.against ? -ADVICE_BIAS : ADVICE_BIAS);
    }
    edit_begin(engine, "inject %s", lesson.data);
    text_addf(report, "H%u ", manager_file(engine, entry));
    if (understood)
        text_addf(report, "now %s a step that %s", advice.against ? "discourages" : "favours",
                  text_string(&advice.meaning));
    else if (engine->domain->ask)
        text_add(report, "goes into every later prompt for a step");
    else
        text_addf(report, "is kept, but has no effect: %s", text_string(&advice.meaning));
    text_free(&lesson);
    text_free(&advice.meaning);
    return true;
}

/* An entry's own step is pruned as if by hand, and any others by the entry. */
static EntryId file_card(Engine *engine, const Card *card, NodeId id)
{
    Event event = rules_wording(engine, card);
    event.type = EVENT_ENTRY;
    event.undoable = true;
    event.node = id;
    event.learnt.origin = ORIGIN_USER;
    EntryId entry = manager_file(engine, event);
    if (id != NODE_ROOT && card->effect == EFFECT_PRUNE &&
        !node_pruned_by(node_of(engine, id), PRUNE_USER))
        edit_withdraw(engine, id);
    rules_reconcile(engine, entry, NULL);
    return entry;
}

bool write_fallacy(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeId id = command->node;
    if (!edit_check_step(id, error))
        return false;

    bool explained = command->text && *command->text;
    char *lesson =
        explained ? alloc_string(command->text) : learn_lesson(node_of(engine, id), NULL);
    Card card = card_from_step(&engine->state, id, NULL);
    card.cue = explained || !node_of(engine, id)->answer;
    bool ok = card_set(&card, "text", lesson, error);
    if (ok) {
        edit_begin(engine, "fallacy %u", id);
        text_addf(report, "filed #%u as fallacy F%u, and pruned it", id,
                  file_card(engine, &card, id));
    }
    card_free(&card);
    free(lesson);
    return ok;
}

bool write_card(Engine *engine, const Command *command, Text *report, Error *error)
{
    const Card *card = command->cards.at;
    NodeList hits = {0};
    bool ok =
        card_check(card, error) && card_hits(card, &engine->state, engine->domain, &hits, error);
    VEC_FREE(&hits);
    if (!ok)
        return false;

    edit_begin(engine, "%s", command->text);
    EntryId id = file_card(engine, card, command->node);
    text_addf(report, "filed %c%u", entry_letter(memory_entry(&engine->state.memory, id)), id);
    if (command->node != NODE_ROOT && card->effect == EFFECT_PRUNE)
        text_addf(report, " and pruned #%u", command->node);
    revise_tell_of_hits(engine, id, report);
    return true;
}
