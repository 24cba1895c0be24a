/* The expand phase: new steps under a node, from the domain itself or from a model. */
#include "search/engine/inside.h"

#include "search/core/actions.h"

NodeId answer_class(const Engine *engine, const char *answer)
{
    return domain_answer_class(engine->domain, &engine->state.tree, answer);
}

/* Nothing may branch from a finish, so its steps are kept apart from others in the same words. */
static NodeId find_same(const Engine *engine, NodeId parent, const Step *step, Action action)
{
    CHILD_EACH(child, &engine->state.tree, parent) {
        const Node *node = node_of(engine, child);
        if (node->key == step->key &&
            (step->end != END_NONE || (node->action == ACTION_FINISH) == (action == ACTION_FINISH)))
            return child;
    }
    return NODE_NONE;
}

/* Returns the node that stands for the step, which may be an old one. */
NodeId expand_add(Engine *engine, const Job *job, NodeId parent, const Step *step)
{
    NodeId id = find_same(engine, parent, step, job->action);
    if (id != NODE_NONE) {
        emit(engine, (Event){EVENT_REPEAT, .node = id, .call = job->call});
        recall_repeat(engine, id);
        return id;
    }
    id = (NodeId)engine->state.tree.nodes.count;
    const char *answer = step->answer.length ? step->answer.data : NULL;
    emit(engine, (Event){EVENT_NODE, .node = id, .rollout = job->rollout, .call = job->call,
                         .text = text_string(&step->text),
                         .made = {parent, AUTHOR_SEARCH, step->key, step->end, answer,
                                  answer_class(engine, answer), job->action}});
    VEC_EACH(passage, &job->passages)
        emit(engine,
             (Event){EVENT_PASSAGE, .node = id, .name = passage->source, .text = passage->text});
    if (step->flaw.length) {
        emit(engine,
             (Event){EVENT_SCORE, .node = id, .name = "checker", .reason = step->flaw.data});
        learn_from_score(engine, id, &(Opinion){.reason = step->flaw});
    }
    return id;
}

static Question question_of(const Engine *engine, const Job *job)
{
    return (Question){
        &engine->state, job->node,     "", endpoint_can_prefill(job->endpoint), job->action,
        job->draft,     &job->passages};
}

static void word_request(Engine *engine, Job *job, bool tight, ChatRequest *request)
{
    Text notes = {0};
    Question question = question_of(engine, job);
    cues_word(&engine->state, job, tight, &notes);
    question.notes = text_string(&notes);
    *request = (ChatRequest){.max_tokens = (int)engine->state.options.reply_tokens};
    engine->domain->ask(&question, request);
    text_free(&notes);
}

static bool runs_on(const Engine *engine, const Job *job)
{
    Question question = question_of(engine, job);
    return engine->domain->runs_on && engine->domain->runs_on(&question);
}

static void ask_for_step(Engine *engine, Job *job, ChatRequest *request)
{
    word_request(engine, job, false, request);

    /* When the context is tight, what the search has learnt is the first thing to go. */
    int context = jobs_context(engine, ROLE_POLICY);
    if (context && chat_estimate_prompt(request) + request->max_tokens > context) {
        chat_request_free(request);
        word_request(engine, job, true, request);
    }
    request->temperature = debate_temperature(engine, job->agent);
    request->think = engine->state.options.think != THINK_OFF;
    job->streams = runs_on(engine, job);
}

static bool heard_step(Engine *engine, Job *job, const ChatReply *so_far)
{
    Question question = question_of(engine, job);
    return job->streams ? stream_hear(engine, job, so_far)
                        : engine->domain->heard_enough(&question, so_far);
}

static void add_job(Engine *engine, Job job, const EntryList *offered);

static void take_step(Engine *engine, Job *job, const ChatReply *reply, const Error *failure)
{
    Question question = question_of(engine, job);
    Step step = {0};
    Error error;
    if (!failure && job->streams && stream_finish(engine, job, reply))
        return;
    if (failure || !engine->domain->read(&question, reply, &step, &error))
        emit(engine, (Event){EVENT_ERROR, .node = job->node, .call = job->call,
                             .name = failure ? REFUSAL_SOURCE : "policy",
                             .reason = failure ? failure->message : error.message});
    else if (step.partial)
        add_job(engine,
                (Job){.rollout = job->rollout,
                      .node = job->node,
                      .seed = job->seed,
                      .action = job->action,
                      .draft = arena_string(engine->setup.arena, step.text.data)},
                &job->offered);
    else
        expand_add(engine, job, job->node, &step);
    step_free(&step);
}

static void add_job(Engine *engine, Job job, const EntryList *offered)
{
    static const JobType step_job = {ROLE_POLICY, ask_for_step, heard_step, take_step};
    job.type = &step_job;
    job.agent = state_rollout(&engine->state, job.rollout)->agent;
    VEC_EACH(entry, offered)
        VEC_PUSH(&job.offered, *entry);
    jobs_add(engine, job);
}

void expand_ask(Engine *engine, Walk *walk, const EntryList *offered)
{
    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (int64_t i = action_count(&engine->state, walk->node, action); i > 0; i--) {
            Job job = {.rollout = walk->id,
                       .node = walk->node,
                       .action = action,
                       .seed = (uint32_t)random_next(&walk->random)};
            if (action != ACTION_RETRIEVE || retrieve_passages(engine, walk->node, &job.passages))
                add_job(engine, job, offered);
        }
    }
}

void expand_begin(Engine *engine, Walk *walk)
{
    walk->echo = NODE_ROOT;
    if (engine->domain->ask) {
        if (!borrow_cues(engine, walk))
            expand_ask(engine, walk, &(EntryList){0});
        return;
    }

    StepList steps = {0};
    Job job = {.rollout = walk->id};
    walk->complete = engine->domain->propose(&engine->state, walk->node, &walk->random, &steps);
    VEC_EACH(step, &steps) {
        expand_add(engine, &job, walk->node, step);
        step_free(step);
    }
    VEC_FREE(&steps);
}
