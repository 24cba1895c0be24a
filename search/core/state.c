#include "search/core/state.h"

#include "search/core/votes.h"

static void apply_limits(State *state)
{
    tree_set_limits(&state->tree, (uint32_t)state->options.depth,
                    (uint32_t)state->options.max_expansions);
}

State state_new(void)
{
    State state = {.options = options_initial()};
    apply_limits(&state);
    return state;
}

void state_free(State *state)
{
    tree_free(&state->tree);
    memory_free(&state->memory);
    ledger_free(&state->ledger);
    annex_free(&state->annex);
    VEC_FREE(&state->open);
    VEC_FREE(&state->undo);
    VEC_FREE(&state->redo);
    VEC_FREE(&state->breakpoints);
    votes_free(state);
}

size_t state_detach(State *state)
{
    votes_detach(state);
    return tree_detach(&state->tree) + memory_detach(&state->memory) +
           ledger_detach(&state->ledger) + annex_detach(&state->annex) + VEC_DETACH(&state->open) +
           VEC_DETACH(&state->undo) + VEC_DETACH(&state->redo) + VEC_DETACH(&state->breakpoints);
}

State state_copy(const State *state)
{
    State copy = *state;
    state_detach(&copy);
    return copy;
}

const Rollout *state_rollout(const State *state, RolloutId id)
{
    VEC_EACH(rollout, &state->open)
        if (rollout->id == id)
            return rollout;
    return NULL;
}

NodeId state_start(const State *state)
{
    NodeId base = state->annex.base;
    while (tree_inherited_prunes(&state->tree, base))
        base = tree_node(&state->tree, base)->parent;
    return tree_is_within(&state->tree, base, state->focus) ? base : state->focus;
}

const char *state_problem(const State *state)
{
    return tree_node(&state->tree, NODE_ROOT)->text;
}

const char *state_template(const State *state, TemplateId id)
{
    return state->templates[id] ? state->templates[id] : template_table[id].text;
}

bool state_uses_entry(const State *state, const Entry *entry)
{
    bool on = entry->kind == KIND_FALLACY ? state->options.fallacies : state->options.heuristics;
    bool own = entry->origin == ORIGIN_USER ||
               (entry->origin == ORIGIN_REFLECTION && state->options.contrast > 0);
    return !entry->forgotten && entry->status != STATUS_MUTED && (on || (own && !entry->lent));
}

const Event *state_last_edit(const State *state)
{
    for (size_t i = state->undo.count; i--;)
        if (state->undo.at[i].type == EVENT_EDIT)
            return &state->undo.at[i];
    return NULL;
}

const Event *state_last_undo(const State *state, size_t *count)
{
    const EventList *redo = &state->redo;
    if (!redo->count || redo->at[redo->count - 1].type != EVENT_UNDO)
        return NULL;
    const Event *undo = &redo->at[redo->count - 1];
    for (*count = 0; *count + 1 < redo->count && undo[-1 - (ptrdiff_t)*count].type != EVENT_UNDO;)
        ++*count;
    return undo;
}

const Breakpoint *state_breakpoint(const State *state, int64_t number)
{
    VEC_EACH(breakpoint, &state->breakpoints)
        if (breakpoint->number == number)
            return breakpoint;
    return NULL;
}

/* The event that takes back an undoable one, which is yet to be applied. */
static Event inverse_of(const State *state, const Event *event)
{
    Event inverse = *event;
    Error never;
    inverse.undoable = inverse.redoable = false;
    switch (event->type) {
    case EVENT_SET:
        inverse.text = options_text(&state->options, option_find(event->name, &never));
        return inverse;
    case EVENT_TEMPLATE:
        inverse.text = state->templates[template_find(event->name, &never)->id];
        return inverse;
    case EVENT_FOCUS:
        inverse.node = state->focus;
        return inverse;
    case EVENT_SCORE:
        inverse.value = node_user_score(&state->tree, tree_node(&state->tree, event->node));
        return inverse;
    case EVENT_NODE: /* ids are never reused, so a step can only be pruned */
        return (Event){EVENT_PRUNE, .node = event->node, .prune.by = PRUNE_USER};
    case EVENT_FORGET:
        return (Event){EVENT_RECALL, .entry = event->entry};
    case EVENT_REVISE:
        return entry_wording(memory_entry(&state->memory, event->entry));
    case EVENT_MERGE:
        return (Event){EVENT_UNMATCH, .node = event->node, .entry = event->entry, .taught = true};
    case EVENT_UNMATCH:
        return (Event){EVENT_MERGE, .node = event->node, .entry = event->entry, .reason = "redone",
                       .value = memory_entry(&state->memory, event->entry)->bias};
    case EVENT_PRUNE:
        return (Event){EVENT_RESTORE, .node = event->node, .prune.by = event->prune.by};
    case EVENT_RESTORE:
        inverse = (Event){EVENT_PRUNE, .node = event->node, .prune.by = event->prune.by};
        if (event->prune.by == PRUNE_TWIN)
            inverse.prune.twin = tree_node(&state->tree, event->node)->twin;
        return inverse;
    default:
        return (Event){EVENT_FORGET, .entry = event->entry, .reason = "undone"};
    }
}

/* A playout's expansions are not worth one, nor is an evaluation in which nothing was said. */
static bool is_a_frame(const Tree *tree, const Event *move, NodeId leaf)
{
    if (move->type != EVENT_EVALUATE)
        return move->type != EVENT_EXPAND || move->node == leaf;
    CHILD_EACH(child, tree, move->node) {
        const Node *node = tree_node(tree, child);
        if (node->rollout == move->rollout && (node->score != SCORE_NONE || node->prunes))
            return true;
    }
    return false;
}

static void move_rollout(State *state, const Event *event)
{
    state->last_move = *event;
    state->last_leaf =
        event->type == EVENT_SELECT ? event->node : state_rollout(state, event->rollout)->leaf;
    state->at_frame = is_a_frame(&state->tree, event, state->last_leaf);
    if (event->type == EVENT_SELECT) {
        VEC_PUSH(&state->open, (Rollout){++state->rollouts, event->node, event->node, PHASE_SELECT,
                                         event->agent});
        tree_add_load(&state->tree, event->node, 1);
        return;
    }
    Rollout *rollout = &state->open.at[state_rollout(state, event->rollout) - state->open.at];
    if (event->type == EVENT_EXPAND || event->type == EVENT_EVALUATE) {
        rollout->done = event->type == EVENT_EXPAND ? PHASE_EXPAND : PHASE_EVALUATE;
        return;
    }
    tree_add_load(&state->tree, rollout->node, -1);
    if (event->type == EVENT_DESCEND) {
        *rollout = (Rollout){rollout->id, event->node, rollout->leaf, PHASE_SELECT, rollout->agent};
        tree_add_load(&state->tree, event->node, 1);
    } else {
        VEC_REMOVE(&state->open, rollout);
    }
}

static void apply_own(State *state, const Event *event)
{
    Error never;
    switch (event->type) {
    case EVENT_START:
        state->domain = event->name;
        break;
    case EVENT_SET:
        options_set(&state->options, event->name, event->text, &never);
        apply_limits(state);
        break;
    case EVENT_TEMPLATE:
        state->templates[template_find(event->name, &never)->id] = event->text;
        break;
    case EVENT_STOP:
        state->stopped = event->stop.why;
        state->stop_reason = event->reason;
        state->ms = event->stop.ms;
        break;
    case EVENT_SELECT:
        state->stopped = STOP_PAUSED;
        state->stop_reason = NULL;
        move_rollout(state, event);
        break;
    case EVENT_EXPAND:
    case EVENT_EVALUATE:
    case EVENT_DESCEND:
    case EVENT_BACKUP:
    case EVENT_ABANDON:
        move_rollout(state, event);
        break;
    case EVENT_REPLY:
        state->ms = event->paper.ms;
        break;
    case EVENT_FOCUS:
        state->focus = event->node;
        break;
    case EVENT_GOLD:
        state->gold = event->text;
        break;
    case EVENT_BREAK:
        VEC_PUSH(&state->breakpoints, (Breakpoint){++state->breakpoints_made, event->text});
        break;
    case EVENT_UNBREAK:
        VEC_REMOVE(&state->breakpoints, (Breakpoint *)state_breakpoint(state, event->number));
        break;
    default:
        break;
    }
}

/* Keeps the two stacks. This comes first, since an inverse needs the state as it was. */
static void track_edits(State *state, const Event *event)
{
    size_t count = 0;
    if (event->undoable || event->redoable) {
        Event inverse = inverse_of(state, event);
        VEC_PUSH(event->undoable ? &state->undo : &state->redo, inverse);
    } else if (event->type == EVENT_UNDO) {
        state->undo.count = (size_t)(state_last_edit(state) - state->undo.at);
        VEC_PUSH(&state->redo, *event);
    } else if (event->type == EVENT_EDIT || event->type == EVENT_REDO) {
        bool redone = event->type == EVENT_REDO && state_last_undo(state, &count);
        state->redo.count = redone ? state->redo.count - count - 1 : 0;
        VEC_PUSH(&state->undo, (Event){EVENT_EDIT, .text = event->text});
    }
}

void state_apply(State *state, const Event *event)
{
    track_edits(state, event);
    tree_apply(&state->tree, event);
    memory_apply(&state->memory, &state->tree, event);
    ledger_apply(&state->ledger, event);
    annex_apply(&state->annex, &state->tree, event,
                event->type == EVENT_BACKUP ? state_rollout(state, event->rollout)->agent : 0,
                state->rollouts);
    apply_own(state, event);
    votes_apply(state, event);
}
