/* From a tree to its examples. Every prompt is worded by the code that words it in a search. */
#include "search/train/dataset.h"

#include "search/base/hash.h"
#include "search/cards/card.h"
#include "search/core/actions.h"
#include "search/core/votes.h"
#include "search/domains/countdown/countdown.h"
#include "search/llm/chat.h"
#include "search/prm/grades.h"
#include "search/prm/scorers.h"

#include <inttypes.h>
#include <math.h>

/* So that an easy tree, with its many solutions, does not outweigh the hard ones. */
enum { MOST_SOLUTIONS = 3 };

typedef struct {
    Dataset *dataset;
    const State *state;
    const Domain *domain;
    const char *source;
    uint64_t problem;
    StepLabel *labels;
} Quarry;

static const Node *node_of(const Quarry *quarry, NodeId id)
{
    return tree_node(&quarry->state->tree, id);
}

static void add_message(cJSON *list, ChatRole role, const char *content)
{
    cJSON *message = cJSON_CreateObject();
    json_add_string(message, "role", chat_role_names[role]);
    json_add_string(message, "content", content);
    cJSON_AddItemToArray(list, message);
}

/* Frees the request. */
static cJSON *row_for(ChatRequest *request)
{
    cJSON *row = cJSON_CreateObject(), *prompt = cJSON_AddArrayToObject(row, "prompt");
    VEC_EACH(message, &request->messages)
        add_message(prompt, message->role, message->content);
    chat_request_free(request);
    return row;
}

static cJSON *row_asking(const Quarry *quarry, NodeId parent, Action action)
{
    ChatRequest request = {0};
    quarry->domain->ask(&(Question){quarry->state, parent, .notes = "", .action = action},
                        &request);
    return row_for(&request);
}

static void add_reply(cJSON *row, const char *name, const char *content)
{
    add_message(cJSON_AddArrayToObject(row, name), CHAT_ASSISTANT, content);
}

/* Two rows are the same example if what they hold so far is the same. */
static uint64_t key_of(const cJSON *row)
{
    Text json = {0};
    json_print(&json, row);
    uint64_t key = hash_bytes(json.data, json.length);
    text_free(&json);
    return key;
}

static void put(const Quarry *quarry, Form form, cJSON *row, NodeId id, Example example)
{
    char *problem = string_format("%016" PRIx64, quarry->problem);
    json_add_string(row, "problem_id", problem);
    json_add_string(row, "source", quarry->source);
    json_add_integer(row, "node", id);
    example.problem = quarry->problem;
    example.by_user |= quarry->labels[id].by_user;
    dataset_put(quarry->dataset, form, row, example);
    free(problem);
}

static cJSON *row_preferring(const Quarry *quarry, const Node *chosen, const Node *rejected)
{
    cJSON *row = row_asking(quarry, chosen->parent, ACTION_STEP);
    add_reply(row, "chosen", chosen->text);
    add_reply(row, "rejected", rejected->text);
    return row;
}

/* A sub-question or a rephrasing is no reply to a request for the next step. */
static bool is_plain(const Node *node)
{
    return node->action == ACTION_STEP || action_runs_on(node->action);
}

static void add_pairs(const Quarry *quarry, Form form)
{
    PairList pairs = {0};
    labels_pair(&quarry->state->tree, quarry->labels, quarry->dataset->pairing, &pairs);
    VEC_EACH(pair, &pairs) {
        const Node *right = node_of(quarry, pair->chosen), *wrong = node_of(quarry, pair->rejected);
        if (!is_plain(right) || !is_plain(wrong) || string_equal(right->text, wrong->text))
            continue;
        cJSON *row = row_preferring(quarry, right, wrong);
        cJSON *reversed = row_preferring(quarry, wrong, right);
        put(quarry, form, row, pair->chosen,
            (Example){.key = key_of(row),
                      .by_user = quarry->labels[pair->rejected].by_user,
                      .rival = key_of(reversed)});
        cJSON_Delete(reversed);
    }
    VEC_FREE(&pairs);
}

static void add_classes(const Quarry *quarry)
{
    for (NodeId id = 1; id < quarry->state->tree.nodes.count; id++) {
        const StepLabel *label = &quarry->labels[id];
        if (isnan(label->value))
            continue;
        ChatRequest request = {0};
        classes_scorer.ask(quarry->domain, quarry->state, id, &request);
        cJSON *row = row_for(&request);
        uint64_t key = key_of(row);
        add_reply(row, "completion", grade_names[grade_for(label->value)]);
        cJSON_AddNumberToObject(row, "value", score_to_real(score_from_real(label->value)));
        put(quarry, FORM_CLASSES, row, id, (Example){.key = key});
    }
}

/* The answer that the search came to trust by itself, or NULL. */
static const char *trusted_answer(const State *state)
{
    const Tally *tally = votes_tally(state);
    const Candidate *leader = tally->candidates.at;
    const char *answer = NULL;
    if (leader && (tally->candidates.count == 1 || leader[0].weight != leader[1].weight) &&
        (leader->votes > 1 || tree_least_score(&state->tree, leader->best) >= SCORE_ONE / 2))
        answer = tree_node(&state->tree, leader->best)->answer;
    return answer;
}

/* A step that a scorer condemned is an instructive failure, finished or not. */
static void heed_scorers(const Quarry *quarry)
{
    Score low = score_from_real(quarry->state->options.tau_neg);
    for (NodeId id = 1; id < quarry->state->tree.nodes.count; id++) {
        Score score = node_of(quarry, id)->score;
        StepLabel *label = &quarry->labels[id];
        bool proven = label->stated || (quarry->domain->exact && label->side == SIDE_RIGHT);
        if (!proven && score != SCORE_NONE && score <= low)
            *label = (StepLabel){SIDE_WRONG, NAN};
    }
}

static bool is_exemplary(const Quarry *quarry, NodeId leaf)
{
    NodeId id = leaf;
    while (id != NODE_ROOT && quarry->labels[id].side == SIDE_RIGHT && !node_of(quarry, id)->prunes)
        id = node_of(quarry, id)->parent;
    return id == NODE_ROOT;
}

static void add_completion(const Quarry *quarry, NodeId from, NodeId last, Action action,
                           const char *text)
{
    cJSON *row = row_asking(quarry, from, action);
    add_reply(row, "completion", text);
    put(quarry, FORM_SFT, row, last, (Example){.key = key_of(row)});
}

/* As the model is asked for it: whole, or a move at a time. */
static void add_solution(const Quarry *quarry, NodeId leaf)
{
    if (quarry->domain->runs_on) {
        Text steps = {0};
        steps_add_numbered(&steps, &quarry->state->tree, leaf);
        text_trim(&steps);
        add_completion(quarry, NODE_ROOT, leaf, ACTION_FINISH, text_string(&steps));
        text_free(&steps);
        return;
    }
    for (NodeId id = leaf; id != NODE_ROOT; id = node_of(quarry, id)->parent)
        add_completion(quarry, node_of(quarry, id)->parent, id, ACTION_STEP,
                       node_of(quarry, id)->text);
}

/* The best scored first, and of those the oldest. */
static void add_solutions(const Quarry *quarry)
{
    const Tree *tree = &quarry->state->tree;
    NodeList leaves = {0};
    VEC_EACH(leaf, &tree->answers)
        if (is_exemplary(quarry, *leaf))
            VEC_PUSH(&leaves, *leaf);
    for (int taken = 0; taken < MOST_SOLUTIONS && leaves.count; taken++) {
        NodeId *best = leaves.at;
        VEC_EACH(leaf, &leaves)
            if (tree_least_score(tree, *leaf) > tree_least_score(tree, *best))
                best = leaf;
        add_solution(quarry, *best);
        VEC_REMOVE(&leaves, best);
    }
    VEC_FREE(&leaves);
}

void dataset_add(Dataset *dataset, const State *state, const Domain *domain, const char *source)
{
    if (domain == &countdown_domain)
        domain = &countdown_model_domain;
    if (!domain->ask)
        return;
    bool for_prm = dataset->aim == AIM_PRM;
    StepLabel *labels = for_prm ? labels_derive(state, domain, state->gold)
                                : labels_derive_blind(state, domain, trusted_answer(state));
    Quarry quarry = {dataset, state, domain, source, problem_key(state_problem(state)), labels};
    dataset->trees++;
    dataset->ungraded += !state->gold && !domain->exact;
    if (for_prm) {
        add_pairs(&quarry, FORM_SDPO);
        add_classes(&quarry);
    } else {
        heed_scorers(&quarry);
        add_solutions(&quarry);
        add_pairs(&quarry, FORM_CONTRASTS);
    }
    free(labels);
}
