/* One rollout, as a small state machine:
 *
 *   select --> expand --> evaluate --> select the best new step --> ... --> back up
 *
 * A phase that needs a model adds jobs, and is finished on the first turn after the last of them.
 */
#include "search/engine/inside.h"

#include "search/core/beam.h"
#include "search/core/priority.h"

Walk *walk_of(const Engine *engine, RolloutId rollout)
{
    VEC_EACH(walk, &engine->walks)
        if (walk->id == rollout)
            return walk;
    return NULL;
}

static bool is_at_horizon(const Engine *engine, const Node *node)
{
    const State *state = &engine->state;
    return state->options.horizon && engine->domain->nearness &&
           node->depth - node_of(engine, state_start(state))->depth >= state->options.horizon;
}

/* A closed step ends the trajectory. One whose rollout was cut short has yet to be scored, and an
 * open answer to be rewarded. */
static void arrive(const Engine *engine, Walk *walk, NodeId id)
{
    const Node *node = node_of(engine, id);
    walk->node = id;
    walk->on_line = !node->prunes && playout_on_line(engine, walk, id) != NODE_NONE;
    if (!walk->on_line && (node->closed || (node->evaluated && is_at_horizon(engine, node))))
        walk->next = PHASE_BACKUP;
    else if (walk->on_line || !node->evaluated || node->end != END_NONE)
        walk->next = PHASE_EVALUATE;
    else
        walk->next = PHASE_EXPAND;
}

static void walk_end(Engine *engine, Walk *walk, Event event)
{
    event.rollout = walk->id;
    event.node = walk->node;
    VEC_FREE(&walk->tips);
    VEC_REMOVE(&engine->walks, walk);
    emit(engine, event);
    goal_count_ending(engine, event.rollout);
}

static void narrow_beam(Engine *engine)
{
    for (NodeId id; (id = beam_surplus(&engine->state)) != NODE_NONE;)
        emit(engine, (Event){EVENT_PRUNE, .node = id, .prune.by = PRUNE_BEAM});
}

/* A brief walk expands `from` itself, whatever selection would say. */
bool walk_begin(Engine *engine, NodeId from, bool brief)
{
    bool beam = engine->state.options.selection == SELECTION_BEAM && !brief;
    if (beam && !engine->goal.first)
        narrow_beam(engine);
    NodeId leaf = brief ? from : priority_leaf(&engine->state, from);
    if (leaf == NODE_NONE)
        return false;
    RolloutId id = engine->state.rollouts + 1;
    emit(engine,
         (Event){EVENT_SELECT, .rollout = id, .node = leaf, .agent = debate_agent(engine, id)});
    Walk walk = {.id = id, .brief = brief, .random = {(uint64_t)engine->state.options.seed, id, 0}};
    arrive(engine, &walk, leaf);
    if (brief)
        walk.next = PHASE_EXPAND;
    VEC_PUSH(&engine->walks, walk);
    return true;
}

static void descend(Engine *engine, Walk *walk)
{
    NodeId next = playout_next(engine, walk);
    if (next == NODE_NONE) {
        const char *reason =
            walk->echo ? "it repeated an earlier solution" : "it found no new step";
        walk_end(engine, walk, (Event){EVENT_ABANDON, .reason = reason});
        return;
    }
    walk->retried = next == walk->node;
    emit(engine, (Event){EVENT_DESCEND, .rollout = walk->id, .node = next});
    arrive(engine, walk, next);
}

static void back_up(Engine *engine, Walk *walk)
{
    NodeId id = walk->node;
    const Node *node = node_of(engine, id);
    if (node_pruned_by(node, PRUNE_RULE)) { /* a 0 would outlast the rule, were that taken back */
        walk_end(engine, walk, (Event){EVENT_ABANDON, .reason = "a rule pruned each new step"});
        return;
    }
    Score reward = node->prunes || node->reward == SCORE_NONE ? 0 : node->reward;
    if (node->end != END_SOLVED && !node->prunes && engine->state.options.near_miss &&
        engine->domain->nearness)
        reward = score_from_real(engine->domain->nearness(&engine->state, id));
    prior_learn(engine, id, reward);
    walk_end(engine, walk, (Event){EVENT_BACKUP, .value = reward});
    learn_from_ending(engine, id);
    contrast_worst(engine, id);
}

static void finish_evaluation(Engine *engine, Walk *walk)
{
    bool scored_itself = !node_of(engine, walk->node)->evaluated;
    emit(engine, (Event){EVENT_EVALUATE, .rollout = walk->id, .node = walk->node});
    const Node *node = node_of(engine, walk->node);
    if (walk->brief)
        walk_end(engine, walk,
                 (Event){EVENT_ABANDON, .reason = "you asked only for the expansion"});
    else if (!walk->on_line && node->closed && (scored_itself || node->end != END_NONE))
        walk->next = PHASE_BACKUP;
    else if (engine->state.options.selection == SELECTION_BEAM && !engine->goal.first &&
             !scored_itself)
        walk_end(engine, walk, (Event){EVENT_ABANDON, .reason = "a beam goes one depth at a time"});
    else
        walk->next =
            scored_itself && !node->open_children && !walk->on_line ? PHASE_EXPAND : PHASE_SELECT;
}

static bool work(Engine *engine, Walk *walk)
{
    if (!walk->working && walk->next == PHASE_EXPAND)
        expand_begin(engine, walk);
    else if (walk->next == PHASE_EVALUATE && !jobs_awaited_by(engine, walk->id))
        evaluate_begin(engine, walk);
    walk->working = jobs_awaited_by(engine, walk->id);
    if (walk->working)
        return false;

    if (walk->next == PHASE_EVALUATE) {
        finish_evaluation(engine, walk);
        return true;
    }
    emit(engine, (Event){EVENT_EXPAND, .rollout = walk->id, .node = walk->node,
                         .expand.complete = walk->complete});
    walk->next = PHASE_EVALUATE;
    return true;
}

bool walk_advance(Engine *engine, Walk *walk)
{
    if (walk->next == PHASE_EXPAND || walk->next == PHASE_EVALUATE)
        return work(engine, walk);
    if (walk->next == PHASE_SELECT)
        descend(engine, walk);
    else
        back_up(engine, walk);
    return true;
}

void walks_abandon(Engine *engine, NodeId within, const char *reason)
{
    jobs_cancel(engine, within);
    for (size_t i = engine->walks.count; i--;)
        if (tree_is_within(&engine->state.tree, engine->walks.at[i].node, within))
            walk_end(engine, &engine->walks.at[i], (Event){EVENT_ABANDON, .reason = reason});
}

void walks_abandon_outside(Engine *engine, NodeId within)
{
    for (size_t i = engine->walks.count; i--;) {
        Walk *walk = &engine->walks.at[i];
        if (tree_is_within(&engine->state.tree, walk->node, within))
            continue;
        jobs_cancel_for(engine, walk->id);
        walk_end(engine, walk, (Event){EVENT_ABANDON, .reason = "the search was narrowed"});
    }
}

void walks_tidy(Engine *engine)
{
    const State *state = &engine->state;
    if (engine->tidy)
        return;
    engine->tidy = true;
    for (CallId call = 1; call <= state->ledger.calls.count; call++)
        if (ledger_call(&state->ledger, call)->open)
            emit(engine, (Event){EVENT_REPLY, .call = call,
                                 .paper = {.outcome = REPLY_CANCELLED, .ms = state->ms}});
    engine->lost = (RolloutId)state->open.count;
    while (state->open.count)
        emit(engine, (Event){EVENT_ABANDON, .rollout = state->open.at[0].id,
                             .node = state->open.at[0].node, .reason = "the session was resumed"});
}
