/* What Reflective-MCTS learns from a rollout, with no label but its reward. A model draws a lesson
 * from the step that trails its siblings most; a built-in domain shifts its prior. */
#include "search/engine/inside.h"

#include "search/base/words.h"
#include "search/cards/distil.h"
#include "search/core/priority.h"

#include <math.h>

/* No feature may make a step more than about twenty times as likely, or as unlikely. */
#define MOST_LOGIT 3.0

enum { FEATURE_KEYS = 16 };

static void count_features(const Engine *engine, NodeId id, double worth, double *sums)
{
    Patterns patterns = engine->domain->patterns(&engine->state, id);
    for (size_t i = 0; i < patterns.count; i++)
        if (patterns.keys[i] < FEATURE_KEYS)
            sums[patterns.keys[i]] += worth;
}

/* Adds how much more of each feature a step has than the prior expected of the choice. */
static void add_surprise(const Engine *engine, NodeId id, double *surprise)
{
    double expected[FEATURE_KEYS] = {0}, total = 0;
    CHILD_EACH(sibling, &engine->state.tree, node_of(engine, id)->parent) {
        if (node_of(engine, sibling)->prunes && sibling != id)
            continue;
        Patterns patterns = engine->domain->patterns(&engine->state, sibling);
        double odds = exp(patterns_logit(&engine->state, &patterns));
        count_features(engine, sibling, odds, expected);
        total += odds;
    }
    count_features(engine, id, 1, surprise);
    for (size_t key = 0; key < FEATURE_KEYS; key++)
        surprise[key] -= expected[key] / total;
}

/* REINFORCE, with the mean reward so far as its baseline. */
void reflect_on_prior(Engine *engine, NodeId end, Score reward)
{
    const State *state = &engine->state;
    NodeId start = state_start(state);
    if (state->options.prior <= 0 || !engine->domain->pattern_name ||
        !node_of(engine, start)->visits)
        return;
    double advantage = score_to_real(reward) - node_mean(node_of(engine, start));
    double surprise[FEATURE_KEYS] = {0};
    for (NodeId id = end; id > start; id = node_of(engine, id)->parent)
        add_surprise(engine, id, surprise);
    for (uint64_t key = 0; key < FEATURE_KEYS; key++) {
        double before = annex_weight(&state->annex, key);
        double after = before + state->options.prior * advantage * surprise[key];
        after = round(100 * fmax(fmin(after, MOST_LOGIT), -MOST_LOGIT)) / 100;
        if (after != before && engine->domain->pattern_name(key))
            emit(engine, (Event){EVENT_WEIGHT, .name = engine->domain->pattern_name(key),
                                 .weight = {key, after}});
    }
}

static void ask_for_contrast(Engine *engine, Job *job, ChatRequest *request)
{
    Text prompt = {0};
    template_fill(&prompt, state_template(&engine->state, TEMPLATE_CONTRAST),
                  (Blank[]){{"better", node_of(engine, job->tip)->text},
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
                       {.step = node_of(engine, job->tip)->text}};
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
void reflect_on_losses(Engine *engine, NodeId end)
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
    jobs_add(engine, (Job){&contrast_job, .node = worst, .tip = best_sibling(engine, worst)});
}
