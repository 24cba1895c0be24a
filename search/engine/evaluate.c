/* The evaluate phase: each new step meets the memories, then the scorers, cheapest first. */
#include "search/engine/inside.h"

static void record(void *engine, Event event)
{
    emit(engine, event);
}

static Panel panel_of(Engine *engine)
{
    return (Panel){engine->domain, &engine->state, &engine->scorers,
                   record,         engine,         .tau_prm = engine->state.options.tau_neg};
}

/* The user's score stands: the scorers are still heard, but nothing follows from what they say. */
static bool is_overruled(const Engine *engine, NodeId id)
{
    return node_user_score(&engine->state.tree, node_of(engine, id)) != SCORE_NONE;
}

static bool lacks_reward(const Engine *engine, NodeId id)
{
    return node_of(engine, id)->end == END_ANSWER && node_of(engine, id)->reward == SCORE_NONE;
}

/* The steps of a stream are scored all at once, and the answer's reward depends on them all. */
static bool awaits_scores_above(const Engine *engine, NodeId id)
{
    VEC_EACH(job, &engine->jobs)
        if ((*job)->type->role == ROLE_SCORER && (*job)->node != id &&
            tree_is_within(&engine->state.tree, id, (*job)->node))
            return true;
    return false;
}

/* The steps that were streamed after a wrong one are not worth a scorer's call. */
static void drop_jobs_below(Engine *engine, NodeId id)
{
    for (size_t i = engine->jobs.count; i--;) {
        Job *job = engine->jobs.at[i];
        if (job->query.scorer && job->rollout && job->node != id &&
            tree_is_within(&engine->state.tree, job->node, id))
            job_remove(job);
    }
}

static bool is_being_scored(const Engine *engine, NodeId id)
{
    VEC_EACH(job, &engine->jobs)
        if ((*job)->node == id && (*job)->type->role == ROLE_SCORER)
            return true;
    return false;
}

static const JobType score_job;

/* A scorer that needs a model gets a job, whose reply brings the node back here. */
static void consult(Engine *engine, NodeId id, RolloutId rollout, Opinion least)
{
    Panel panel = panel_of(engine);
    Query query;
    if (panel_consult(&panel, id, &least, &query)) {
        jobs_add(engine, (Job){&score_job, .rollout = rollout, .node = id, .seed = query.seed,
                               .query = query,
                               .early = is_being_scored(engine, node_of(engine, id)->parent)});
    } else {
        jobs_hasten(engine, id);
        if (least.value != SCORE_NONE && least.value == node_of(engine, id)->score &&
            !is_overruled(engine, id))
            learn_from_score(engine, id, &least);
        if (lacks_reward(engine, id) && !confirm_is_needed(engine) &&
            !awaits_scores_above(engine, id))
            confirm_answer(engine, id, rollout);
    }
    text_free(&least.reason);
}

static void ask_for_score(Engine *engine, Job *job, ChatRequest *request)
{
    Panel panel = panel_of(engine);
    panel_ask(&panel, &job->query, request);
}

static void take_score(Engine *engine, Job *job, const ChatReply *reply, const Error *failure)
{
    Panel panel = panel_of(engine);
    Opinion opinion = {.value = SCORE_NONE};
    panel_hear(&panel, &job->query, job->call, reply, failure, &opinion);
    consult(engine, job->node, job->rollout, opinion);
    if (node_of(engine, job->node)->prunes)
        drop_jobs_below(engine, job->node);
}

/* A scorer may first need a reply about another step, which another job may be getting already. */
static bool awaits_the_same(Engine *engine, Job *job)
{
    Query *query = &job->query;
    NodeId shown =
        query->scorer->wants ? query->scorer->wants(&engine->state, job->node) : NODE_NONE;
    if (shown == NODE_NONE)
        return false;
    query->shown = shown;
    VEC_EACH(slot, &engine->jobs) {
        const Job *other = *slot;
        if (other == job || other->query.scorer != query->scorer)
            continue;
        if ((other->transfer && other->query.shown == shown) ||
            (other->node == shown && goal_allows(engine, other->rollout)))
            return true;
    }
    return false;
}

static const JobType score_job = {ROLE_SCORER, ask_for_score, NULL, take_score, awaits_the_same};

void evaluate_node(Engine *engine, NodeId id, RolloutId rollout)
{
    const Node *node = node_of(engine, id);
    if (node->end == END_DEAD || node->prunes || is_being_scored(engine, id))
        return;
    if (!is_overruled(engine, id)) {
        rules_match_all(engine, id);
        if (node->prunes || borrow_matches(engine, id, rollout))
            return;
    }
    if (node->end >= END_SOLVED)
        return;
    if (!is_overruled(engine, id))
        recall_step(engine, id);
    consult(engine, id, rollout, (Opinion){.value = SCORE_NONE});
}

void evaluate_begin(Engine *engine, const Walk *walk)
{
    if (!node_of(engine, walk->node)->evaluated)
        evaluate_node(engine, walk->node, walk->id);
    CHILD_EACH(child, &engine->state.tree, walk->node)
        if (node_of(engine, child)->rollout == walk->id)
            evaluate_node(engine, child, walk->id);
    if (lacks_reward(engine, walk->node) && !node_of(engine, walk->node)->prunes &&
        !jobs_awaited_by(engine, walk->id))
        confirm_answer(engine, walk->node, walk->id);
}
