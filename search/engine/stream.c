/* A reply that runs on for many steps. Each becomes a node as soon as it is whole, and goes to the
 * scorers while the next is being written. The reply is cut off at the first that is pruned. */
#include "search/engine/inside.h"

#include "search/answers/answer.h"

/* A stream stops a step short of the depth limit, where the answer will be demanded. */
static bool is_at_an_end(const Engine *engine, const Job *job)
{
    const Node *tip = node_of(engine, job->tip);
    int64_t depth = job->action == ACTION_FINISH ? TREE_MAX_DEPTH : engine->state.options.depth - 1;
    return tip->end != END_NONE || tip->depth >= depth ||
           tree_inherited_prunes(&engine->state.tree, job->tip);
}

/* A lone </think> shows that all before it was thinking, and no part of the solution. */
static void take_back_thinking(Engine *engine, Job *job)
{
    NodeId first = job->tip;
    while (first != job->node && node_of(engine, node_of(engine, first)->parent)->call == job->call)
        first = node_of(engine, first)->parent;
    if (node_of(engine, first)->call == job->call)
        emit(engine, (Event){EVENT_PRUNE, .node = first, .prune.by = PRUNE_STALE});
    job->reading.offset = 0;
}

bool stream_hear(Engine *engine, Job *job, const ChatReply *so_far)
{
    if (job->reading.offset && !job->thought && so_far->reasoning.length)
        take_back_thinking(engine, job);
    job->thought = so_far->reasoning.length;
    if (!job->reading.offset)
        job->tip = job->node;
    for (bool more = true; more && !is_at_an_end(engine, job);) {
        Step step = {0};
        size_t nodes = engine->state.tree.nodes.count;
        more = engine->domain->read_on(&engine->state, job->tip, so_far, &job->reading, &step);
        if (more)
            job->tip = expand_add(engine, job, job->tip, &step);
        if (job->tip >= nodes)
            evaluate_node(engine, job->tip, job->rollout);
        step_free(&step);
    }
    return is_at_an_end(engine, job);
}

/* Nothing can follow a finish, so one that declares no answer is taken at its last value. */
static void conclude(Engine *engine, const Job *job, const ChatReply *reply)
{
    const Node *tip = node_of(engine, job->tip);
    Text answer = {0};
    if (tip->action == ACTION_FINISH && tip->first_child == NODE_NONE &&
        !is_at_an_end(engine, job) && reply->outcome == CHAT_STOPPED &&
        answer_extract(tip->text, &answer)) {
        emit(engine,
             (Event){EVENT_ANSWER, .node = job->tip,
                     .made = {.answer = answer.data, .class = answer_class(engine, answer.data)}});
        evaluate_node(engine, job->tip, job->rollout);
    }
    text_free(&answer);
}

bool stream_finish(Engine *engine, Job *job, const ChatReply *reply)
{
    job->reading.ended = true;
    stream_hear(engine, job, reply);
    if (job->tip == job->node)
        return false;
    conclude(engine, job, reply);
    Walk *walk = walk_of(engine, job->rollout);
    const Node *tip = node_of(engine, job->tip);
    if (tip->rollout == walk->id)
        VEC_PUSH(&walk->tips, job->tip);
    else
        walk->echo = tip->answer ? job->tip : walk->echo;
    return true;
}
