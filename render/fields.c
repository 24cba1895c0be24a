#include "render/fields.h"

#include "render/report.h"
#include "search/cards/card_json.h"
#include "search/core/priority.h"
#include "search/core/votes.h"

#include <math.h>

cJSON *fields_new_item(cJSON *array)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(array, item);
    return item;
}

/* cJSON prints what is not finite as null. */
static void add_score(cJSON *json, const char *name, Score score)
{
    cJSON_AddNumberToObject(json, name, score == SCORE_NONE ? NAN : score_to_real(score));
}

static void add_id(cJSON *json, const char *name, uint32_t id, uint32_t none)
{
    if (id == none)
        cJSON_AddNullToObject(json, name);
    else
        json_add_integer(json, name, id);
}

static void add_cost(cJSON *json, const Cost *cost)
{
    json_add_integer(json, "calls", cost->calls);
    cJSON *tokens = cJSON_AddObjectToObject(json, "tokens");
    json_add_integer(tokens, "prompt", cost->tokens.prompt);
    json_add_integer(tokens, "completion", cost->tokens.completion);
    json_add_integer(tokens, "cached", cost->tokens.cached);
}

void fields_status(cJSON *json, const State *state, bool running, const char *session)
{
    const Tree *tree = &state->tree;
    NodeId winner = votes_winner(state);
    NodeList path = {0};
    tree_solution(tree, winner == NODE_NONE ? NODE_ROOT : winner, &path);
    json_add_string(json, "answer", winner == NODE_NONE ? NULL : tree_node(tree, winner)->answer);
    cJSON *steps = cJSON_AddArrayToObject(json, "steps");
    for (size_t i = 1; i < path.count; i++)
        json_add_string(steps, NULL, tree_node(tree, path.at[i])->text);
    VEC_FREE(&path);

    json_add_string(json, "state", running ? "running" : stop_names[state->stopped]);
    json_add_string(json, "reason", running ? NULL : state->stop_reason);
    json_add_string(json, "problem", state_problem(state));
    json_add_string(json, "gold", state->gold);
    json_add_string(json, "method", state->options.method);
    json_add_integer(json, "rollouts", state->rollouts);
    json_add_integer(json, "trajectories", (int64_t)tree->answers.count);
    json_add_integer(json, "nodes", (int64_t)tree->nodes.count);
    json_add_integer(json, "depth", tree->deepest);
    add_cost(json, &state->ledger.total);
    cJSON *roles = cJSON_AddObjectToObject(json, "roles");
    for (Role role = 0; role < ROLE_COUNT; role++)
        add_cost(cJSON_AddObjectToObject(roles, role_names[role]), &state->ledger.by_role[role]);
    cJSON_AddNumberToObject(json, "seconds", (double)state->ms / 1000);
    json_add_string(json, "session", session);
}

void fields_node(cJSON *json, const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    json_add_integer(json, "id", id);
    add_id(json, "parent", node->parent, NODE_NONE);
    json_add_string(json, "text", node->text);
    Figures figures = node_figures(&state->tree, node);
    cJSON_AddNumberToObject(json, "visits", figures.visits);
    cJSON_AddNumberToObject(json, "q", figures.value);
    cJSON_AddNumberToObject(json, "prm", figures.score);
    cJSON_AddBoolToObject(json, "pruned", tree_inherited_prunes(&state->tree, id) != 0);
    json_add_string(json, "answer", node->answer);
    json_add_integer(json, "depth", node->depth);
    json_add_integer(json, "samples", node->samples);
    json_add_string(json, "author", id == NODE_ROOT ? NULL : author_names[node->author]);
    json_add_string(json, "model", ledger_model(&state->ledger, node->call));
    json_add_string(json, "action", id == NODE_ROOT ? NULL : action_names[node->action]);
    cJSON_AddNumberToObject(json, "loss", priority_loss(&state->tree, id));
    json_add_string(json, "label", node->label ? label_names[node->label] : NULL);
    cJSON_AddBoolToObject(json, "closed", node->closed);
    cJSON *reasons = cJSON_AddArrayToObject(json, "pruned_by");
    for (PruneReason by = 0; by < PRUNE_REASON_COUNT; by++)
        if (node_pruned_by(node, by))
            json_add_string(reasons, NULL, prune_names[by]);
    fields_annex(json, state, id);
}

void fields_notes(cJSON *json, const State *state, NodeId id)
{
    const Tree *tree = &state->tree;
    const Node *node = tree_node(tree, id);
    const char *label_reason = NULL;
    cJSON *scores = cJSON_AddArrayToObject(json, "scores");
    cJSON *errors = cJSON_AddArrayToObject(json, "errors");
    cJSON *matches = cJSON_AddArrayToObject(json, "matches");
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note)) {
        if (note->type == NOTE_MATCH && memory_noted(&state->memory, note))
            json_add_integer(matches, NULL, note->entry);
        if (note->type == NOTE_LABEL)
            label_reason = label_reason ? label_reason : note->reason;
        if (note->entry || note->type == NOTE_LABEL)
            continue;
        cJSON *item = cJSON_CreateObject();
        cJSON_InsertItemInArray(note->type == NOTE_SCORE ? scores : errors, 0, item);
        json_add_string(item, note->type == NOTE_SCORE ? "scorer" : "source", note->source);
        if (note->type == NOTE_SCORE)
            add_score(item, "score", note->value);
        json_add_string(item, "reason", note->reason);
    }
    json_add_string(json, "label_reason", label_reason);
    cJSON *cues = cJSON_AddArrayToObject(json, "cues");
    VEC_EACH(cue, &state->ledger.cues)
        if (cue->call == node->call)
            json_add_integer(cues, NULL, cue->entry);
}

void fields_tree(cJSON *json, const State *state)
{
    cJSON *nodes = cJSON_AddArrayToObject(json, "nodes");
    for (NodeId id = 0; id < state->tree.nodes.count; id++)
        fields_node(fields_new_item(nodes), state, id);
    fields_memory(json, state);
    fields_debates(json, state);
    fields_prior(json, state);
}

void fields_why(cJSON *json, const State *state, NodeId id)
{
    NodeId parent = why_parent(state, id);
    json_add_integer(json, "parent", parent);
    cJSON_AddBoolToObject(json, "expands", priority_widens(state, parent));
    add_id(json, "next", priority_best_child(state, parent), NODE_NONE);
    cJSON *children = cJSON_AddArrayToObject(json, "children");
    CHILD_EACH(child, &state->tree, parent) {
        cJSON *item = fields_new_item(children);
        Priority priority = priority_of(state, child);
        json_add_integer(item, "id", child);
        json_add_integer(item, "visits", tree_node(&state->tree, child)->visits);
        cJSON_AddBoolToObject(item, "closed", tree_node(&state->tree, child)->closed);
        cJSON_AddNumberToObject(item, "value", priority.value);
        cJSON_AddNumberToObject(item, "explore", priority.explore);
        cJSON_AddNumberToObject(item, "memory", priority.memory);
        cJSON_AddNumberToObject(item, "pending", priority.pending);
        cJSON_AddNumberToObject(item, "reflection", priority.regret);
        cJSON_AddNumberToObject(item, "priority", priority.total);
    }
}

void fields_diff(cJSON *json, const State *const states[2], const NodeId ends[2])
{
    NodeList paths[2] = {0};
    for (int side = 0; side < 2; side++)
        tree_path(&states[side]->tree, ends[side], &paths[side]);
    size_t shared = paths_shared(states, paths);
    cJSON *common = cJSON_AddArrayToObject(json, "common");
    for (int side = 0; side < 2; side++) {
        cJSON *own = cJSON_AddArrayToObject(json, side ? "right" : "left");
        for (size_t i = side ? shared : 0; i < paths[side].count; i++)
            fields_node(fields_new_item(i < shared ? common : own), states[side],
                        paths[side].at[i]);
        VEC_FREE(&paths[side]);
    }
}

void fields_entry(cJSON *json, const Entry *entry)
{
    json_add_integer(json, "id", entry->id);
    json_add_string(json, "kind", kind_names[entry->kind]);
    json_add_string(json, "text", entry->text);
    json_add_string(json, "status", status_names[entry->status]);
    json_add_string(json, "scope", entry->scope ? entry->scope : "problem");
    json_add_integer(json, "hits", entry->hits);
    json_add_string(json, "origin", origin_names[entry->origin]);
    json_add_string(json, "matcher", matcher_names[entry->matcher]);
    json_add_string(json, "match", entry->match);
    json_add_string(json, "effect", effect_names[entry->effect]);
    add_id(json, "node", entry->node, NODE_ROOT);
    json_add_integer(json, "seen", entry->seen);
    json_add_integer(json, "prompts", entry->cued);
    add_id(json, "distilled_into", entry->distilled_into, 0);
    add_id(json, "conflicts_with", entry->conflicts_with, 0);
    json_add_string(json, "uid", entry->scope ? entry->uid : NULL);
    cJSON_AddBoolToObject(json, "from_bank", entry->lent);
}

void fields_card(cJSON *json, const Card *card, const QuoteList *touches)
{
    card_to_json(json, card, CARD_WHOLE);
    if (!touches)
        return;
    cJSON *list = cJSON_AddArrayToObject(json, "touches");
    VEC_EACH(touch, touches)
        quote_to_json(fields_new_item(list), touch, CARD_WHOLE);
}

void fields_memory(cJSON *json, const State *state)
{
    cJSON *entries = cJSON_AddArrayToObject(json, "memory");
    VEC_EACH(id, &state->memory.live)
        fields_entry(fields_new_item(entries), memory_entry(&state->memory, *id));
}

void fields_answers(cJSON *json, const State *state)
{
    cJSON *answers = cJSON_AddArrayToObject(json, "answers");
    const Tally *tally = votes_tally(state);
    VEC_EACH(candidate, &tally->candidates) {
        cJSON *item = fields_new_item(answers);
        json_add_string(item, "answer", tree_node(&state->tree, candidate->best)->answer);
        json_add_integer(item, "votes", candidate->votes);
        cJSON_AddNumberToObject(item, "weight", score_to_real(candidate->weight));
        add_score(item, "merit", candidate->merit);
        json_add_integer(item, "node", candidate->best);
    }
}

void fields_paper(cJSON *json, const State *state, const Event *paper)
{
    if (paper->type == EVENT_REQUEST) {
        const Call *call = ledger_call(&state->ledger, paper->call);
        json_add_integer(json, "call", paper->call);
        json_add_string(json, "role", role_names[call->role]);
        json_add_string(json, "model", call->model);
        json_add_integer(json, "node", call->node);
        json_add_string(json, "request", paper->paper.body);
        return;
    }
    json_add_string(json, "outcome", outcome_names[paper->paper.outcome]);
    json_add_string(json, "reply", paper->paper.body);
    json_add_string(json, "reasoning", paper->paper.reasoning);
    json_add_string(json, "raw", paper->paper.raw);
    json_add_string(json, "reason", paper->reason);
}
