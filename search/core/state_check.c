/* What stands between a session file and state_apply(), which trusts its events. */
#include "search/core/schema.h"
#include "search/core/state.h"

/* The id that the next thing of a field's kind will get; 0 if the field is no id. */
static size_t next_id(const State *state, FieldType type)
{
    switch (type) {
    case FIELD_NODE:
        return state->tree.nodes.count;
    case FIELD_ROLLOUT:
        return state->rollouts + (size_t)1;
    case FIELD_ENTRY:
        return state->memory.entries.count + 1;
    case FIELD_CALL:
        return state->ledger.calls.count + 1;
    default:
        return 0;
    }
}

static bool check_ids(const State *state, const Event *event, Error *error)
{
    for (const Field *field = schemas[event->type].fields; field->name; field++) {
        size_t next = next_id(state, field->type);
        if (!next)
            continue;
        uint32_t id = FIELD_OF(const uint32_t, event, field);
        if (field->use == FIELD_FRESH) {
            if (id != next)
                return fail(error, "%s %u is out of order; expected %zu", field->name, id, next);
        } else if (id || field->use == FIELD_REQUIRED) {
            if (id >= next || (!id && field->type != FIELD_NODE))
                return fail(error, "there is no %s %u", field->name, id);
            if (field->type == FIELD_ROLLOUT && !state_rollout(state, id))
                return fail(error, "rollout %u has ended", id);
        }
    }
    return true;
}

static bool check_node(const State *state, const Event *event, Error *error)
{
    if (tree_node(&state->tree, event->made.parent)->depth >= TREE_MAX_DEPTH)
        return fail(error, "the tree is deeper than the limit of %d", TREE_MAX_DEPTH);
    if (tree_node(&state->tree, event->made.parent)->end != END_NONE &&
        event->made.author != AUTHOR_IMPORT)
        return fail(error, "node %u ends its trajectory", event->made.parent);
    if (event->made.class && !tree_node(&state->tree, event->made.class)->answer)
        return fail(error, "node %u has no answer to share", event->made.class);
    bool answers = event->made.end == END_ANSWER || event->made.end == END_SOLVED;
    if (answers != (event->made.answer != NULL))
        return fail(error, "`end` and `answer` disagree");
    return true;
}

bool state_check(const State *state, const Event *event, Error *error)
{
    if ((event->type == EVENT_START) != (state->tree.nodes.count == 0))
        return fail(error, "`start` must be the first event, and come only once");
    if (!check_ids(state, event, error))
        return false;
    if ((event->undoable || event->redoable || event->type == EVENT_UNDO) &&
        !state_last_edit(state))
        return fail(error, "no edit has begun");

    Options scratch;
    size_t count;
    switch (event->type) {
    case EVENT_SET:
        scratch = state->options;
        return options_set(&scratch, event->name, event->text, error);
    case EVENT_TEMPLATE:
        return template_find(event->name, error) != NULL;
    case EVENT_EXPAND:
    case EVENT_EVALUATE:
    case EVENT_BACKUP:
    case EVENT_ABANDON:
        return state_rollout(state, event->rollout)->node == event->node ||
               fail(error, "rollout %u is not at node %u", event->rollout, event->node);
    case EVENT_REWARD:
        return tree_node(&state->tree, event->node)->reward == SCORE_NONE ||
               fail(error, "node %u has its reward already", event->node);
    case EVENT_NODE:
        return check_node(state, event, error);
    case EVENT_ANSWER:
        if (event->made.class && !tree_node(&state->tree, event->made.class)->answer)
            return fail(error, "node %u has no answer to share", event->made.class);
        return event->node != NODE_ROOT || fail(error, "the root cannot be an answer");
    case EVENT_CHECK:
        return (tree_node(&state->tree, event->node)->answer && event->check.from != event->node &&
                tree_is_within(&state->tree, event->node, event->check.from)) ||
               fail(error, "node %u is no answer below node %u", event->node, event->check.from);
    case EVENT_PLAN:
        return (tree_node(&state->tree, event->plan.step)->parent == event->node &&
                tree_is_within(&state->tree, event->plan.end, event->plan.step)) ||
               fail(error, "the plan does not start at node %u", event->node);
    case EVENT_BREAK:
        return event->number == state->breakpoints_made + 1 ||
               fail(error, "the breakpoint is out of order");
    case EVENT_UNBREAK:
        return state_breakpoint(state, event->number) || fail(error, "there is no such breakpoint");
    case EVENT_REDO:
        return state_last_undo(state, &count) || fail(error, "there is nothing to redo");
    case EVENT_ENTRY:
    case EVENT_REVISE:
        return event->learnt.status <= STATUS_MUTED || fail(error, "only a bank has that status");
    case EVENT_UNMATCH:
        return note_about(&state->tree, tree_node(&state->tree, event->node),
                          event->taught ? NOTE_TAUGHT : NOTE_MATCH, event->entry) ||
               fail(error, "entry %u has not touched node %u", event->entry, event->node);
    case EVENT_FORGET:
    case EVENT_RECALL:
        return memory_entry(&state->memory, event->entry)->forgotten ==
                   (event->type == EVENT_RECALL) ||
               fail(error, "entry %u is like that already", event->entry);
    case EVENT_PRUNE:
    case EVENT_RESTORE:
        if (event->node == NODE_ROOT)
            return fail(error, "the root cannot be pruned");
        bool pruned = node_pruned_by(tree_node(&state->tree, event->node), event->prune.by);
        if (pruned == (event->type == EVENT_PRUNE))
            return fail(error, "node %u is %s pruned", event->node, pruned ? "already" : "not");
        return true;
    default:
        return true;
    }
}
