/* Contrastive reflection: a model draws a lesson from the step that trails its siblings most. */
#include "search/engine/inside.h"

#include "search/base/words.h"
#include "search/cards/distil.h"
#include "search/core/priority.h"

static void ask_for_contrast(Engine *engine, Job *job, ChatRequest *request)
{
    Text prompt = {0};
    template_fill(&prompt, state_template(&engine->state, TEMPLATE_CONTRAST),
                  (Blank[]){{"better", node_of(engine, job->other)->text},
                            {"worse", node_of(engine, job->node)->text},
                            {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    request->max_tokens = DISTIL_TOKENS;
    request->think = engine->state.options.judge_think;
    text_free(&prompt);
}

static bool heard_contrast(Engine *engine, Job *job, const ChatReply *so_far)
{
    return distil_is_heard(so_far);
}

static void take_contrast(Engine *engine, Job *job, const ChatReply *reply, const Error *failure)
{
    Instance pair[] = {{state_problem(&engine->state), node_of(engine, job->node)->text},
                       {.step = node_of(engine, job->other)->text}};
    Text lesson = {0};
    Error error;
    if (failure || !distil_read(reply, &(InstanceList){pair, COUNT_OF(pair)}, &lesson, &error))
        emit(engine, (Event){EVENT_ERROR, .node = job->node, .call = job->call, .name = "manager",
                             .reason = failure ? failure->message : error.message});
    else
        manager_file(engine,
                     (Event){EVENT_ENTRY, .node = job->node, .text = lesson.data,
                             .learnt = {KIND_HEURISTIC, ORIGIN_REFLECTION, MATCHER_NONE, EFFECT_CUE,
                                        .cue = true, .key = words_key(lesson.data)}});
    text_free(&lesson);
}

static const JobType contrast_job = {ROLE_MEMORY, ask_for_contrast, heard_contrast, take_contrast};

/* Each step is asked about once, whatever comes of it. */
static bool was_contrasted(const Engine *engine, NodeId id)
{
    const Tree *tree = &engine->state.tree;
    for (const Note *note = note_last(tree, tree_node(tree, id)); note;
         note = note_previous(tree, note))
        if (string_equal(note->source, "manager") ||
            (note->type == NOTE_TAUGHT &&
             memory_entry(&engine->state.memory, note->entry)->origin == ORIGIN_REFLECTION))
            return true;
    VEC_EACH(job, &engine->jobs)
        if ((*job)->type == &contrast_job && (*job)->node == id)
            return true;
    return false;
}

static NodeId best_sibling(const Engine *engine, NodeId id)
{
    NodeId best = id;
    CHILD_EACH(sibling, &engine->state.tree, node_of(engine, id)->parent) {
        const Node *node = node_of(engine, sibling);
        if (node->visits && !node_pruned_by(node, PRUNE_USER) &&
            node_mean(node) > node_mean(node_of(engine, best)))
            best = sibling;
    }
    return best;
}

/* A backup changes the losses only of the steps on its path, and of their siblings. The rollout's
 * successors do not wait for the lesson. */
void contrast_worst(Engine *engine, NodeId end)
{
    const Tree *tree = &engine->state.tree;
    double greatest = engine->state.options.contrast;
    NodeId worst = NODE_NONE;
    if (greatest <= 0 || !engine->domain->ask)
        return;
    for (NodeId id = end; id != NODE_ROOT; id = tree_node(tree, id)->parent) {
        CHILD_EACH(sibling, tree, tree_node(tree, id)->parent) {
            double loss = priority_loss(tree, sibling);
            if (loss >= greatest && !was_contrasted(engine, sibling)) {
                greatest = loss;
                worst = sibling;
            }
        }
    }
    if (worst == NODE_NONE)
        return;
    jobs_add(engine, (Job){&contrast_job, .node = worst, .other = best_sibling(engine, worst)});
}
