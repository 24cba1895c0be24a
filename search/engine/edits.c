/* The user's changes. Each is an EVENT_EDIT and then undoable events, whose inverses the state
 * keeps. Undo appends those inverses, so the search done in between stays. */
#include "search/engine/inside.h"

#include "search/base/words.h"

enum { LABEL_BYTES = 60 };

void edit_begin(Engine *engine, const char *format, ...)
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

void edit_emit(Engine *engine, Event event)
{
    event.undoable = true;
    emit(engine, event);
}

/* Stops the work under the steps that the user or a rule has pruned, and reopens the states that
 * were closed only because those subtrees had reached them first. */
void edit_after_prunes(Engine *engine, Event cause)
{
    const Tree *tree = &engine->state.tree;
    for (size_t i = 0; i < engine->walks.count;) {
        NodeId id = engine->walks.at[i].node;
        bool barred = tree_is_barred(tree, id);
        if (barred)
            walks_abandon(engine, id, "its path was pruned");
        i = barred ? 0 : i + 1;
    }
    for (NodeId id = 1; id < tree->nodes.count; id++) {
        const Node *node = tree_node(tree, id);
        if (node_pruned_by(node, PRUNE_TWIN) && tree_is_barred(tree, node->twin))
            emit(engine, (Event){EVENT_RESTORE, cause.undoable, cause.redoable, .node = id,
                                 .prune.by = PRUNE_TWIN, .reason = "its twin was pruned"});
    }
}

static void after_prune(Engine *engine, NodeId pruned, Event cause)
{
    walks_abandon(engine, pruned, "its path was pruned");
    edit_after_prunes(engine, cause);
}

void edit_withdraw(Engine *engine, NodeId id)
{
    edit_emit(engine, (Event){EVENT_PRUNE, .node = id, .prune.by = PRUNE_USER});
    after_prune(engine, id, (Event){.undoable = true});
}

void edit_unfocus(Engine *engine, NodeId id)
{
    NodeId focus = engine->state.focus;
    if (tree_is_within(&engine->state.tree, focus, id))
        return;
    while (!tree_is_within(&engine->state.tree, id, focus))
        focus = node_of(engine, focus)->parent;
    if (focus != engine->state.focus)
        edit_emit(engine, (Event){EVENT_FOCUS, .node = focus});
}

bool edit_check_step(NodeId id, Error *error)
{
    if (id == NODE_ROOT)
        return fail(error, "#0 is the problem itself; choose a step");
    return true;
}

bool edit_check_unpruned(const Engine *engine, NodeId id, Error *error)
{
    return !tree_inherited_prunes(&engine->state.tree, id) ||
           fail(error, "#%u is pruned; restore it first", id);
}

bool edit_check_depth(const Engine *engine, NodeId parent, Error *error)
{
    return node_of(engine, parent)->depth < engine->state.options.depth ||
           fail(error, "#%u is at the depth limit; `set depth N` raises it", parent);
}

bool edit_prune(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeId id = command->node;
    if (!edit_check_step(id, error))
        return false;
    if (node_pruned_by(node_of(engine, id), PRUNE_USER))
        return fail(error, "you have pruned #%u already; `restore %u` puts it back", id, id);
    edit_begin(engine, "prune %u", id);
    edit_withdraw(engine, id);
    uint32_t visits = node_of(engine, id)->visits;
    text_addf(report, "pruned #%u", id);
    if (visits)
        text_addf(report, " and withdrew its %u visit%s", visits, plural(visits));
    return true;
}

/* The user's own prune goes first and alone, so that `restore` is the exact inverse of `prune`. */
bool edit_restore(Engine *engine, const Command *command, Text *report, Error *error)
{
    NodeId id = command->node, above = id;
    if (!edit_check_step(id, error))
        return false;
    while (above != NODE_ROOT && !node_of(engine, above)->prunes)
        above = node_of(engine, above)->parent;
    if (above == NODE_ROOT)
        return fail(error, "#%u is not pruned", id);
    if (node_pruned_by(node_of(engine, above), PRUNE_STALE) &&
        !node_pruned_by(node_of(engine, above), PRUNE_USER))
        return fail(error, "#%u is out of date, and cannot be restored", above);
    if (above != id)
        return fail(error, "#%u is under the pruned #%u; `restore %u` puts both back", id, above,
                    above);

    edit_begin(engine, "restore %u", id);
    edit_unfocus(engine, id);
    for (PruneReason by = 0; by < PRUNE_REASON_COUNT; by++) {
        if (!node_pruned_by(node_of(engine, id), by))
            continue;
        edit_emit(engine, (Event){EVENT_RESTORE, .node = id, .prune.by = by});
        if (by == PRUNE_USER)
            break;
    }
    text_addf(report, "restored #%u", id);
    if (node_of(engine, id)->prunes)
        text_add(report, ", which the search had pruned too; restore it again to overrule that");
    return true;
}

/* Prunes whatever branches off the way to a node, and starts selection there from now on. */
bool edit_only(Engine *engine, const Command *command, Text *report, Error *error)
{
    const Tree *tree = &engine->state.tree;
    NodeId id = command->node;
    if (!edit_check_unpruned(engine, id, error))
        return false;
    edit_begin(engine, "only %u", id);
    edit_emit(engine, (Event){EVENT_FOCUS, .node = id});
    uint32_t pruned = 0;
    for (NodeId on_path = id; on_path != NODE_ROOT; on_path = tree_node(tree, on_path)->parent) {
        CHILD_EACH(other, tree, tree_node(tree, on_path)->parent) {
            if (other == on_path || node_pruned_by(tree_node(tree, other), PRUNE_USER))
                continue;
            edit_withdraw(engine, other);
            pruned++;
        }
    }
    walks_abandon_outside(engine, id);
    if (state_start(&engine->state) != id)
        text_addf(report,
                  "the search has committed to #%u, and goes on from there; prune it to go back",
                  state_start(&engine->state));
    else if (id == NODE_ROOT)
        text_add(report, "the search starts from the root again; what was pruned stays so");
    else
        text_addf(report, "searching only under #%u; pruned %u other branch%s", id, pruned,
                  pruned == 1 ? "" : "es");
    return true;
}

bool edit_set(Engine *engine, const Command *command, Text *report, Error *error)
{
    SettingList settings = {0};
    VEC_PUSH(&settings, (Setting){"method", engine->state.options.method});
    if (!settings_add(&settings, engine->domain, (Setting){command->name, command->text}, error)) {
        VEC_FREE(&settings);
        return false;
    }
    VEC_REMOVE(&settings, settings.at);
    edit_begin(engine, "set %s %s", command->name, command->text);
    VEC_EACH(setting, &settings) {
        edit_emit(engine, (Event){EVENT_SET, .name = setting->name, .text = setting->value});
        text_addf(report, "%s%s is %s", report->length ? ", " : "", setting->name, setting->value);
    }
    VEC_FREE(&settings);
    confirm_reconsider(engine);
    return true;
}

bool edit_template(Engine *engine, const Command *command, Text *report, Error *error)
{
    const Template *row = template_find(command->name, error);
    if (!row || !template_accepts(row, command->text, error))
        return false;
    edit_begin(engine, "template %s", row->name);
    edit_emit(engine, (Event){EVENT_TEMPLATE, .name = row->name, .text = command->text});
    text_addf(report, "replaced the %s template", row->name);
    return true;
}

/* Emits an event from one of the two stacks, unless the search has overtaken it. A twin that has
 * grown since it reopened stays open, or the states under it would be searched nowhere. */
static void replay(Engine *engine, Event event, bool undoing)
{
    Error overtaken;
    event.redoable = undoing;
    event.undoable = !undoing;
    bool prunes = event.type == EVENT_PRUNE;
    if (!state_check(&engine->state, &event, &overtaken) ||
        (prunes && event.prune.by == PRUNE_TWIN && node_of(engine, event.node)->descendants))
        return;
    Entry before = event.entry ? *memory_entry(&engine->state.memory, event.entry) : (Entry){0};
    emit(engine, event);
    if (event.entry)
        rules_reconcile(engine, event.entry, &before);
    else if (prunes && event.prune.by == PRUNE_USER)
        after_prune(engine, event.node, event);
    else if (prunes)
        walks_abandon(engine, event.node, "its path was pruned");
}

bool edit_undo(Engine *engine, const Command *command, Text *report, Error *error)
{
    const State *state = &engine->state;
    const Event *edit = state_last_edit(state);
    if (!edit)
        return fail(error, "there is nothing to undo");
    walks_tidy(engine);
    for (const Event *inverse = state->undo.at + state->undo.count; --inverse > edit;)
        replay(engine, *inverse, true);
    text_addf(report, "undid `%s`", edit->text);
    emit(engine, (Event){EVENT_UNDO, .text = edit->text});
    return true;
}

bool edit_redo(Engine *engine, const Command *command, Text *report, Error *error)
{
    size_t count;
    const Event *undo = state_last_undo(&engine->state, &count);
    if (!undo)
        return fail(error, "there is nothing to redo");
    EventList events = {0};
    for (size_t i = 1; i <= count; i++)
        VEC_PUSH(&events, *(undo - i));
    walks_tidy(engine);
    text_addf(report, "redid `%s`", undo->text);
    emit(engine, (Event){EVENT_REDO, .text = undo->text});
    VEC_EACH(event, &events)
        replay(engine, *event, false);
    VEC_FREE(&events);
    return true;
}
