/* Agents take turns at the rollouts. After each `commit` of them comes a debate:
 *
 *   each proposes a plan --> each criticises the plans and votes --> the search commits to a step
 *
 * How far it has got is read from the annex, so one that was interrupted simply goes on. */
#include "search/engine/inside.h"

/* The agents' temperatures lie this far to either side of the option's, as a share of it. */
#define TEMPERATURE_SPREAD 0.3

uint32_t debate_agent(const Engine *engine, RolloutId rollout)
{
    const Options *options = &engine->state.options;
    return options->commit ? (rollout - 1) % (uint32_t)options->agents + 1 : 0;
}

double debate_temperature(const Engine *engine, uint32_t agent)
{
    const Options *options = &engine->state.options;
    if (!agent || options->agents == 1)
        return options->temperature;
    double rank = 2.0 * (agent - 1) / (double)(options->agents - 1) - 1;
    return MIN_OF(options->temperature * (1 + TEMPERATURE_SPREAD * rank), 2);
}

/* In a world, even a step with nothing more to learn under it has yet to be taken. */
static bool can_be_taken(const Engine *engine, NodeId id)
{
    const Node *node = node_of(engine, id);
    return engine->domain->act ? !node->prunes : !node->closed && node->end == END_NONE;
}

static NodeId best_by_mean(const Engine *engine, NodeId parent)
{
    NodeId best = NODE_NONE;
    CHILD_EACH(child, &engine->state.tree, parent) {
        const Node *node = node_of(engine, child);
        if (node->visits && can_be_taken(engine, child) &&
            (best == NODE_NONE || node_mean(node) > node_mean(node_of(engine, best))))
            best = child;
    }
    return best;
}

static NodeId step_onto_goal(const Engine *engine, NodeId parent)
{
    if (!engine->domain->act)
        return NODE_NONE;
    CHILD_EACH(child, &engine->state.tree, parent)
        if (node_of(engine, child)->end == END_PLANNED && can_be_taken(engine, child))
            return child;
    return NODE_NONE;
}

bool debate_is_due(const Engine *engine)
{
    const State *state = &engine->state;
    NodeId start = state_start(state);
    if (engine->goal.first || tree_inherited_prunes(&state->tree, start))
        return false;
    if (step_onto_goal(engine, start) != NODE_NONE)
        return true;
    if (node_of(engine, start)->closed)
        return engine->domain->act ? best_by_mean(engine, start) != NODE_NONE
                                   : start != state->focus;
    return state->options.commit && state->rollouts - state->annex.based >= state->options.commit &&
           goal_has_rollouts_left(engine);
}

/* What one agent's own rollouts have found under a step. */
typedef struct {
    uint32_t count;
    double mean;
    Outing best;
} Experience;

static Experience experience_of(const State *state, uint32_t agent, NodeId step)
{
    Experience found = {0};
    VEC_EACH(outing, &state->annex.outings) {
        if (outing->agent != agent || !tree_is_within(&state->tree, outing->end, step) ||
            tree_is_barred(&state->tree, outing->end))
            continue;
        if (!found.count++ || outing->reward > found.best.reward)
            found.best = *outing;
        found.mean += (score_to_real(outing->reward) - found.mean) / found.count;
    }
    return found;
}

/* An agent's plan is its best rollout through the step that has served it best. */
static void propose(Engine *engine, NodeId start, uint32_t agent)
{
    Experience best = {0};
    NodeId step = NODE_NONE;
    CHILD_EACH(child, &engine->state.tree, start) {
        Experience own = experience_of(&engine->state, agent, child);
        if (own.count && can_be_taken(engine, child) && (!best.count || own.mean > best.mean)) {
            best = own;
            step = child;
        }
    }
    if (step != NODE_NONE)
        emit(engine, (Event){EVENT_PLAN, .node = start, .agent = agent, .value = best.best.reward,
                             .plan = {step, best.best.end}});
}

static int compare_motions(const void *left, const void *right)
{
    const Event *a = left, *b = right;
    return a->value != b->value ? (a->value < b->value) * 2 - 1 : (int)a->agent - (int)b->agent;
}

Round debate_round(const Engine *engine)
{
    const Annex *annex = &engine->state.annex;
    Round round = {0};
    for (size_t i = annex->round; i < annex->events.count; i++) {
        const Event *event = &annex->events.at[i];
        if (event->node != state_start(&engine->state) || event->agent > MOST_AGENTS)
            continue;
        round.voted |= (uint32_t)(event->type == EVENT_VOTE) << event->agent;
        if (event->type != EVENT_PLAN || round.planned >> event->agent & 1)
            continue;
        round.planned |= 1U << event->agent;
        size_t at = 0;
        while (at < round.count && round.motions[at].plan.step != event->plan.step)
            at++;
        if (at == MOST_AGENTS || !can_be_taken(engine, event->plan.step))
            continue;
        if (at == round.count || event->value > round.motions[at].value)
            round.motions[at] = *event;
        round.count += at == round.count;
    }
    qsort(round.motions, round.count, sizeof *round.motions, compare_motions);
    return round;
}

/* With no model, an agent weighs what a plan promises against what it has met with itself. */
static void vote_by_experience(Engine *engine, const Round *round, uint32_t agent)
{
    Event vote = {EVENT_VOTE, .node = round->motions[0].node, .agent = agent};
    Text critique = {0};
    double highest = -1;
    for (const Event *motion = round->motions; motion < round->motions + round->count; motion++) {
        const Node *step = node_of(engine, motion->plan.step);
        Experience own = experience_of(&engine->state, agent, motion->plan.step);
        double met = own.count ? own.mean : step->visits ? node_mean(step) : 0;
        text_addf(&critique, "%s#%u promises %.2f, and gave %s %.2f.", critique.length ? " " : "",
                  motion->plan.step, score_to_real(motion->value), own.count ? "me" : "the others",
                  met);
        if (score_to_real(motion->value) + met > highest) {
            highest = score_to_real(motion->value) + met;
            vote.plan.step = motion->plan.step;
        }
    }
    vote.reason = critique.data;
    emit(engine, vote);
    text_free(&critique);
}

static void commit(Engine *engine, NodeId id, const char *reason)
{
    Text answer = {0}, world = {0};
    bool moves = id != state_start(&engine->state);
    emit(engine, (Event){EVENT_COMMIT, .node = id, .reason = reason});
    if (engine->domain->act && moves)
        engine->domain->act(&engine->state, id, &answer, &world);
    if (answer.length)
        emit(engine,
             (Event){EVENT_ANSWER, .node = id, .made = {.end = END_SOLVED, .answer = answer.data}});
    else if (world.length)
        emit(engine, (Event){EVENT_WORLD, .node = id, .text = world.data});
    engine->goal.ended = true;
    text_free(&answer);
    text_free(&world);
}

/* The most votes win, and among equals the plan that earned most. */
static void count_votes(Engine *engine, const Round *round)
{
    const Annex *annex = &engine->state.annex;
    const Event *winner = round->motions;
    uint32_t most = 0;
    for (const Event *motion = round->motions; motion < round->motions + round->count; motion++) {
        uint32_t votes = annex_votes(annex, annex->round, motion->plan.step);
        if (votes > most) {
            winner = motion;
            most = votes;
        }
    }
    char *reason =
        string_format("%u of %d agents voted for it", most, __builtin_popcount(round->voted));
    commit(engine, winner->plan.step,
           round->count > 1                   ? reason
           : engine->state.options.agents > 1 ? "every plan begins with it"
                                              : "it has the best mean reward");
    free(reason);
}

/* Returns whether there was nothing to debate. */
static bool commit_unopposed(Engine *engine, NodeId start)
{
    if (step_onto_goal(engine, start) != NODE_NONE)
        commit(engine, step_onto_goal(engine, start), "it reaches the goal");
    else if (!node_of(engine, start)->closed)
        return false;
    else if (engine->domain->act)
        commit(engine, best_by_mean(engine, start), "it is the best, and all else has been tried");
    else
        commit(engine, node_of(engine, start)->parent, "nothing was left to try below");
    return true;
}

bool debate_advance(Engine *engine)
{
    NodeId start = state_start(&engine->state);
    uint32_t agents = (uint32_t)engine->state.options.agents;
    if (ballot_is_awaited(engine))
        return false;
    if (commit_unopposed(engine, start))
        return true;

    Round round = debate_round(engine);
    for (uint32_t agent = 1; !round.planned && agent <= agents; agent++)
        propose(engine, start, agent);
    round = debate_round(engine);
    for (uint32_t agent = 1; round.count > 1 && agent <= agents; agent++) {
        if (round.voted >> agent & 1)
            continue;
        if (engine->domain->ask)
            ballot_ask(engine, start, agent);
        else
            vote_by_experience(engine, &round, agent);
    }
    if (ballot_is_awaited(engine))
        return false;
    round = debate_round(engine);
    if (round.count)
        count_votes(engine, &round);
    else
        commit(engine, start, "no agent has a plan that is still open");
    return true;
}
