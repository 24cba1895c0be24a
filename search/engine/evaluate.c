/* The evaluate phase: each new step meets the memories, then the scorers, cheapest first. */
#include "search/engine/inside.h"

#include "search/core/votes.h"

static bool has_spoken(const Engine *engine, NodeId id, const Scorer *scorer)
{
    const Tree *tree = &engine->state.tree;
    const Note *note = note_last(tree, tree_node(tree, id));
    while (note && !string_equal(note->source, scorer->name))
        note = note_previous(tree, note);
    return note != NULL;
}

static void record(Engine *engine, NodeId id, const Scorer *scorer, CallId call, Opinion *opinion)
{
    emit(engine, (Event){EVENT_SCORE, .node = id, .call = call, .name = scorer->name,
                         .value = opinion->value,
                         .reason = opinion->reason.length ? opinion->reason.data : NULL});
}

/* A trajectory earns the least score on its path or, if no scorer had an opinion, its vote share.
 */
static void reward(Engine *engine, NodeId id)
{
    if (node_of(engine, id)->end != END_ANSWER || node_of(engine, id)->reward != SCORE_NONE)
        return;
    Score least = tree_least_score(&engine->state.tree, id);
    emit(engine, (Event){EVENT_REWARD, .node = id,
                         .value = least != SCORE_NONE ? least : votes_share(&engine->state, id)});
}

static const JobType score_job;

/* Keeps the lesser of two opinions in `least`, and frees the other. */
static void keep_least(Opinion *least, Opinion *opinion)
{
    if (score_least(least->value, opinion->value) != least->value) {
        Opinion other = *least;
        *least = *opinion;
        *opinion = other;
    }
    text_free(&opinion->reason);
}

/* Asks the scorers that have not yet spoken, stopping at one that needs a model: its reply brings
 * the node back here. Once the step is pruned or scores 0, there is no need to pay for more. */
static void consult(Engine *engine, NodeId id, RolloutId rollout, Opinion least)
{
    for (size_t i = 0; i < engine->scorers.count; i++) {
        const Scorer *scorer = engine->scorers.at[i];
        if (node_of(engine, id)->prunes || node_of(engine, id)->score == 0)
            break;
        if (has_spoken(engine, id, scorer))
            continue;
        if (scorer->ask) {
            /* A low score stands whatever the model says, so it can be learnt from at once. */
            if (least.value != SCORE_NONE &&
                least.value <= score_from_real(engine->state.options.tau_neg))
                break;
            jobs_add(engine, (Job){&score_job, .rollout = rollout, .node = id, .scorer = scorer});
            text_free(&least.reason);
            return;
        }
        Opinion opinion = {.value = SCORE_NONE};
        scorer->score(&engine->state, id, &opinion);
        record(engine, id, scorer, 0, &opinion);
        keep_least(&least, &opinion);
    }
    if (least.value != SCORE_NONE && least.value == node_of(engine, id)->score)
        learn_from_score(engine, id, &least);
    reward(engine, id);
    text_free(&least.reason);
}

static void ask_for_score(Engine *engine, Job *job, ChatRequest *request)
{
    job->scorer->ask(engine->domain, &engine->state, job->node, request);
    request->think = engine->state.options.judge_think;
}

static void take_score(Engine *engine, const Job *job, const ChatReply *reply, const Error *failure)
{
    Opinion opinion = {.value = SCORE_NONE};
    Error error;
    if (!failure && job->scorer->read(reply, &opinion, &error))
        record(engine, job->node, job->scorer, job->call, &opinion);
    else
        emit(engine,
             (Event){EVENT_ERROR, .node = job->node, .call = job->call, .name = job->scorer->name,
                     .reason = failure ? failure->message : error.message});
    consult(engine, job->node, job->rollout, opinion);
}

static const JobType score_job = {ROLE_SCORER, ask_for_score, NULL, take_score};

static void evaluate(Engine *engine, NodeId id, RolloutId rollout)
{
    const Node *node = node_of(engine, id);
    if (node->end == END_SOLVED || node->end == END_DEAD || node->prunes)
        return;
    recall_step(engine, id);
    consult(engine, id, rollout, (Opinion){.value = SCORE_NONE});
}

void evaluate_begin(Engine *engine, const Walk *walk)
{
    if (!node_of(engine, walk->node)->evaluated)
        evaluate(engine, walk->node, walk->id);
    CHILD_EACH(child, &engine->state.tree, walk->node)
        if (node_of(engine, child)->rollout == walk->id)
            evaluate(engine, child, walk->id);
}
