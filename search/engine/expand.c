/* The expand phase: new steps under a node, from the domain itself or from a model. */
#include "search/engine/inside.h"

NodeId answer_class(const Engine *engine, const char *answer)
{
    return domain_answer_class(engine->domain, &engine->state.tree, answer);
}

static void add_step(Engine *engine, NodeId parent, RolloutId rollout, CallId call,
                     const Step *step)
{
    NodeId id = tree_child_with_key(&engine->state.tree, parent, step->key);
    if (id != NODE_NONE) {
        emit(engine, (Event){EVENT_REPEAT, .node = id, .call = call});
        recall_repeat(engine, id);
        return;
    }
    id = (NodeId)engine->state.tree.nodes.count;
    const char *answer = step->answer.length ? step->answer.data : NULL;
    emit(engine, (Event){EVENT_NODE, .node = id, .rollout = rollout, .call = call,
                         .text = text_string(&step->text),
                         .made = {parent, AUTHOR_SEARCH, step->key, step->end, answer,
                                  answer_class(engine, answer)}});
    recall_first(engine, id);
    if (step->flaw.length) {
        emit(engine,
             (Event){EVENT_SCORE, .node = id, .name = "checker", .reason = step->flaw.data});
        learn_from_score(engine, id, &(Opinion){.reason = step->flaw});
    }
}

static void word_request(Engine *engine, Job *job, bool tight, ChatRequest *request)
{
    Text notes = {0};
    cues_word(&engine->state, job, tight, &notes);
    Question question = {&engine->state, job->node, text_string(&notes),
                         endpoint_can_prefill(engine->setup.endpoints[ROLE_POLICY])};
    engine->domain->ask(&question, request);
    text_free(&notes);
}

static void ask_for_step(Engine *engine, Job *job, ChatRequest *request)
{
    const Options *options = &engine->state.options;
    word_request(engine, job, false, request);

    /* When the context is tight, what the search has learnt is the first thing to go. */
    int context = jobs_context(engine, ROLE_POLICY);
    if (context && job_prompt_tokens(request) + options->reply_tokens > context) {
        chat_request_free(request);
        *request = (ChatRequest){0};
        word_request(engine, job, true, request);
    }
    request->temperature = options->temperature;
    request->think = options->think != THINK_OFF;
    request->max_tokens = (int)options->reply_tokens;
}

static bool heard_step(Engine *engine, const Job *job, const ChatReply *so_far)
{
    return engine->domain->heard_enough(&engine->state, job->node, so_far);
}

static void take_step(Engine *engine, const Job *job, const ChatReply *reply, const Error *failure)
{
    Step step = {0};
    Error error;
    if (!failure && engine->domain->read(&engine->state, job->node, reply, &step, &error))
        add_step(engine, job->node, job->rollout, job->call, &step);
    else
        emit(engine, (Event){EVENT_ERROR, .node = job->node, .call = job->call, .name = "policy",
                             .reason = failure ? failure->message : error.message});
    step_free(&step);
}

static const JobType step_job = {ROLE_POLICY, ask_for_step, heard_step, take_step};

void expand_ask(Engine *engine, Walk *walk, const EntryList *offered)
{
    for (int64_t i = 0; i < engine->state.options.branch; i++) {
        Job job = {&step_job, .rollout = walk->id, .node = walk->node,
                   .seed = (uint32_t)random_next(&walk->random)};
        VEC_EACH(entry, offered)
            VEC_PUSH(&job.offered, *entry);
        jobs_add(engine, job);
    }
}

void expand_begin(Engine *engine, Walk *walk)
{
    if (engine->domain->ask) {
        if (!borrow_cues(engine, walk))
            expand_ask(engine, walk, &(EntryList){0});
        return;
    }

    StepList steps = {0};
    walk->complete = engine->domain->propose(&engine->state, walk->node, &walk->random, &steps);
    VEC_EACH(step, &steps) {
        add_step(engine, walk->node, walk->id, 0, step);
        step_free(step);
    }
    VEC_FREE(&steps);
}
