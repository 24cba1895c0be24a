/* The user's changes. Each is an EVENT_EDIT and then undoable events, whose inverses the state
 * keeps. Undo appends those inverses, so the search done in between stays. */
#include "search/engine/inside.h"

#include "search/base/words.h"

/* How hard the user's advice pulls on a domain that has no prompt to put it in. */
#define ADVICE_BIAS 0.3

enum { LABEL_BYTES = 60 };

PRINTF_LIKE(2) static void begin_edit(Engine *engine, const char *format, ...)
{
    Text command = {0}, label = {0};
    va_list args;
    va_start(args, format);
    text_addv(&command, format, args);
    va_end(args);
    words_add_line(&label, text_string(&command), LABEL_BYTES);
    walks_tidy(engine);
    emit(engine, (Event){EVENT_EDIT, .text = text_string(&label)});
    text_free(&command);
    text_free(&label);
}

static void emit_undoable(Engine *engine, Event event)
{
    event.undoable = true;
    emit(engine, event);
}

/* Stops the work under a step that the user has pruned, and reopens the states that were closed
 * only because that subtree had reached them first. */
static void after_prune(Engine *engine, NodeId pruned, bool undoable)
{
    const Tree *tree = &engine->state.tree;
    walks_abandon(engine, pruned, "its path was pruned");
    for (NodeId id = 1; id < tree->nodes.count; id++) {
        const Node *node = tree_node(tree, id);
        if (node_pruned_by(node, PRUNE_TWIN) && tree_is_within(tree, node->twin, pruned))
            emit(engine, (Event){EVENT_RESTORE, undoable, .node = id, .prune.by = PRUNE_TWIN,
                                 .reason = "its twin was pruned"});
    }
}

static void prune_for_user(Engine *engine, NodeId id)
{
    emit_undoable(engine, (Event){EVENT_PRUNE, .node = id, .prune.by = PRUNE_USER});
    after_prune(engine, id, true);
}

static bool check_step(const Engine *engine, NodeId id, Error *error)
{
    if (id >= engine->state.tree.nodes.count)
        return fail(error, "no node %u; `tree` lists them", id);
    if (id == NODE_ROOT)
        return fail(error, "#0 is the problem itself; choose a step");
    return true;
}

static bool prune(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeId id = command->node;
    if (!check_step(engine, id, error))
        return false;
    if (node_pruned_by(node_of(engine, id), PRUNE_USER))
        return fail(error, "you have pruned #%u already; `restore %u` puts it back", id, id);
    begin_edit(engine, "prune %u", id);
    prune_for_user(engine, id);
    uint32_t visits = node_of(engine, id)->visits;
    text_addf(report, "pruned #%u and withdrew its %u visit%s", id, visits, plural(visits));
    return true;
}

/* The user's own prune goes first and alone, so that `restore` is the exact inverse of `prune`. */
static bool restore(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeId id = command->node, above = id;
    if (!check_step(engine, id, error))
        return false;
    while (above != NODE_ROOT && !node_of(engine, above)->prunes)
        above = node_of(engine, above)->parent;
    if (above == NODE_ROOT)
        return fail(error, "#%u is not pruned", id);
    if (above != id)
        return fail(error, "#%u is under the pruned #%u; `restore %u` puts both back", id, above,
                    above);

    begin_edit(engine, "restore %u", id);
    for (PruneReason by = 0; by < PRUNE_REASON_COUNT; by++) {
        if (!node_pruned_by(node_of(engine, id), by))
            continue;
        emit_undoable(engine, (Event){EVENT_RESTORE, .node = id, .prune.by = by});
        if (by == PRUNE_USER)
            break;
    }
    text_addf(report, "restored #%u", id);
    if (node_of(engine, id)->prunes)
        text_add(report, ", which the search had pruned too; restore it again to overrule that");
    return true;
}

static bool inject(Engine *engine, const Command *command, Text *report, Error *error)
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
    begin_edit(engine, "inject %s", lesson.data);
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

static bool fallacy(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeId id = command->node;
    if (!check_step(engine, id, error))
        return false;
    const Node *node = node_of(engine, id);
    bool explained = command->text && *command->text;
    char *lesson = explained ? alloc_string(command->text) : learn_lesson(node, NULL);
    begin_edit(engine, "fallacy %u", id);
    EntryId entry =
        manager_file(engine, (Event){EVENT_ENTRY, .undoable = true, .node = id, .text = lesson,
                                     .learnt = {KIND_FALLACY, ORIGIN_USER, MATCHER_STEP,
                                                EFFECT_PRUNE, .cue = explained || !node->answer,
                                                .key = memory_step_key(node)}});
    if (!node_pruned_by(node, PRUNE_USER))
        prune_for_user(engine, id);
    text_addf(report, "filed #%u as fallacy F%u, and pruned it", id, entry);
    free(lesson);
    return true;
}

static bool set(Engine *engine, const Command *command, Text *report, Error *error)
{
    SettingList settings = {0};
    if (!settings_add(&settings, engine->domain, (Setting){command->name, command->text}, error))
        return false;
    begin_edit(engine, "set %s %s", command->name, command->text);
    VEC_EACH(setting, &settings) {
        emit_undoable(engine, (Event){EVENT_SET, .name = setting->name, .text = setting->value});
        text_addf(report, "%s%s is %s", report->length ? ", " : "", setting->name, setting->value);
    }
    VEC_FREE(&settings);
    return true;
}

static bool template(Engine *engine, const Command *command, Text *report, Error *error)
{
    const Template *row = template_find(command->name, error);
    if (!row || !template_accepts(row, command->text, error))
        return false;
    begin_edit(engine, "template %s", row->name);
    emit_undoable(engine, (Event){EVENT_TEMPLATE, .name = row->name, .text = command->text});
    text_addf(report, "replaced the %s template", row->name);
    return true;
}

static bool undo(Engine *engine, const Command *command, Text *report, Error *error)
{
    const State *state = &engine->state;
    const Event *edit = state_last_edit(state);
    if (!edit)
        return fail(error, "there is nothing to undo");
    walks_tidy(engine);
    for (const Event *inverse = state->undo.at + state->undo.count; --inverse > edit;) {
        Error overtaken; /* the search has made the same change since */
        if (!state_check(state, inverse, &overtaken))
            continue;
        if (inverse->type == EVENT_PRUNE && inverse->prune.by == PRUNE_TWIN &&
            node_of(engine, inverse->node)->descendants)
            continue;
        emit(engine, *inverse);
        if (inverse->type == EVENT_PRUNE && inverse->prune.by == PRUNE_USER)
            after_prune(engine, inverse->node, false);
        else if (inverse->type == EVENT_PRUNE)
            walks_abandon(engine, inverse->node, "its path was pruned");
    }
    text_addf(report, "undid `%s`", edit->text);
    emit(engine, (Event){EVENT_UNDO, .text = edit->text});
    return true;
}

bool edit_obey(Engine *engine, const Command *command, Text *report, Error *error)
{
    static bool (*const edits[])(Engine *, const Command *, Text *, Error *) = {
        [COMMAND_PRUNE] = prune,     [COMMAND_RESTORE] = restore, [COMMAND_INJECT] = inject,
        [COMMAND_FALLACY] = fallacy, [COMMAND_SET] = set,         [COMMAND_TEMPLATE] = template,
        [COMMAND_UNDO] = undo,
    };
    return edits[command->type](engine, command, report, error);
}
