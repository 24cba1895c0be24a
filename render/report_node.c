#include "render/report.h"

#include "render/pieces.h"
#include "search/core/priority.h"
#include "search/core/scorer.h"

#include <math.h>

static void add_given(Page *page, const Figures *given)
{
    if (given && !isnan(given->visits))
        page_addf(page, STYLE_PLAIN, "   the file's visits %.0f", given->visits);
    if (given && !isnan(given->value))
        page_addf(page, STYLE_PLAIN, "   the file's value %g", given->value);
    if (given && !isnan(given->score))
        page_addf(page, STYLE_PLAIN, "   the file's score %g", given->score);
}

static void add_figures(Page *page, const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    if (node->visits)
        page_addf(page, STYLE_PLAIN, "Q %.2f = W %.2f / N %u", node_mean(node),
                  score_to_real(node->rewards), node->visits);
    else
        page_add(page, STYLE_DIM,
                 node->author == AUTHOR_IMPORT ? "imported, not yet visited" : "not visited");
    add_given(page, node_given(&state->tree, node));
    if (node->score != SCORE_NONE) {
        page_add(page, STYLE_PLAIN, "   PRM ");
        page_add_score(page, state, node->score);
    }
    if (state->options.reflection > 0 && priority_loss(&state->tree, id) >= 0)
        page_addf(page, STYLE_PLAIN, "   loss %.2f", priority_loss(&state->tree, id));
    if (node->samples > 1)
        page_addf(page, STYLE_PLAIN, "   proposed %u times", node->samples);
    page_end_line(page);
}

static void add_standing(Page *page, const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    if (node->answer) {
        page_add(page, STYLE_BEST, "= ");
        page_hang(page);
        page_add(page, STYLE_PLAIN, node->end == END_SOLVED ? "solves it: " : "answers ");
        page_add(page, STYLE_BEST, node->answer);
        if (answer_is_gold(state, node->answer))
            page_add(page, STYLE_GOOD, ", the gold answer");
        else if (state->gold)
            page_addf(page, STYLE_BAD, ", but the gold is %s", state->gold);
        page_end_line(page);
    }
    if (node->label)
        page_addf(page, node->label == LABEL_WRONG ? STYLE_BAD : STYLE_GOOD,
                  "%slabelled %s in the file\n", node->label == LABEL_WRONG ? "W " : "",
                  label_names[node->label]);
    if (id == NODE_ROOT && state->gold)
        page_addf(page, STYLE_PLAIN, "the gold answer is %s\n", state->gold);
    if (node_pruned_by(node, PRUNE_TWIN))
        page_addf(page, STYLE_DIM, "~ the same state as #%u\n", node->twin);
    else if (node->prunes)
        page_addf(page, STYLE_BAD, "x %s\n", node_closure(node));
    else if (tree_inherited_prunes(&state->tree, id))
        page_add(page, STYLE_BAD, "x under a pruned step\n");
    else if (node->closed && !node->answer)
        page_addf(page, STYLE_DIM, "%s\n", node_closure(node));
}

static void add_entry_note(Page *page, const Note *note, const Entry *entry)
{
    page_add(page, STYLE_BAD, entry->kind == KIND_FALLACY ? "! " : "");
    page_add(page, STYLE_PLAIN, note->type == NOTE_MATCH ? "matches " : "taught ");
    page_add_entry_name(page, entry);
    if (note->type == NOTE_MATCH && note->value)
        page_addf(page, STYLE_PLAIN, " (%+.2f)", score_to_real(note->value));
    page_add(page, STYLE_PLAIN, ": ");
    page_add_clipped(page, STYLE_DIM, entry->text);
    page_end_line(page);
}

static void add_note(Page *page, const State *state, const Note *note, Size size)
{
    const Entry *entry = memory_noted(&state->memory, note);
    if (entry) {
        add_entry_note(page, note, entry);
    } else if (note->type == NOTE_LABEL) {
        page_addf(page, STYLE_PLAIN, "the label's reason: %s\n", note->reason);
    } else if (note->type == NOTE_SCORE && string_equal(note->source, SAMPLE_SOURCE)) {
        if (size == FULL)
            page_addf(page, STYLE_DIM, "a completion from here: %s\n",
                      note->reason ? note->reason : "no answer");
    } else if (note->type == NOTE_ERROR) {
        page_add(page, STYLE_BAD, "? ");
        page_hang(page);
        page_addf(page, STYLE_BAD, "%s: %s\n", note->source, note->reason);
    } else if (note->type == NOTE_SCORE && note->value != SCORE_NONE) {
        page_addf(page, STYLE_PLAIN, "%s ", note->source);
        page_add_score(page, state, note->value);
        page_addf(page, STYLE_PLAIN, "%s%s\n", note->reason ? ": " : "",
                  note->reason ? note->reason : "");
    } else if (note->type == NOTE_SCORE && note->reason) {
        page_addf(page, STYLE_DIM, "%s: %s\n", note->source, note->reason);
    } else if (note->type == NOTE_SCORE && size == FULL &&
               !string_equal(note->source, USER_SCORER)) {
        page_addf(page, STYLE_DIM, "%s has no opinion\n", note->source);
    }
}

static bool says_the_same(const Note *a, const Note *b)
{
    /* Of the user's scores, only the latest stands. */
    if (string_equal(a->source, USER_SCORER) && string_equal(b->source, USER_SCORER))
        return true;
    return a->type == b->type && a->entry == b->entry && string_equal(a->source, b->source) &&
           string_equal(a->reason, b->reason);
}

/* Scores and errors first, then the memories; each oldest first, and each said once. */
static void add_notes(Page *page, const State *state, const Node *node, Size size)
{
    const Tree *tree = &state->tree;
    VEC(const Note *) notes = {0};
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note))
        if (!notes.count || !says_the_same(notes.at[notes.count - 1], note))
            VEC_PUSH(&notes, note);
    for (int memories = 0; memories < 2; memories++)
        for (size_t i = notes.count; i--;)
            if ((notes.at[i]->entry != 0) == memories)
                add_note(page, state, notes.at[i], size);
    VEC_FREE(&notes);
}

static void add_cues(Page *page, const State *state, const Node *node)
{
    VEC_EACH(cue, &state->ledger.cues) {
        if (cue->call != node->call)
            continue;
        const Entry *entry = memory_entry(&state->memory, cue->entry);
        page_add(page, STYLE_PLAIN, "its prompt held ");
        page_add_entry_name(page, entry);
        page_addf(page, STYLE_DIM, ": %s\n", entry->text);
    }
}

/* The brief form names it only where it tells steps apart. */
static void add_model(Page *page, const State *state, const Node *node, Size size)
{
    const char *model = ledger_model(&state->ledger, node->call);
    bool shown = size == FULL;
    for (size_t i = 0; model && !shown && i < state->ledger.calls.count; i++) {
        const Call *call = &state->ledger.calls.at[i];
        shown = call->role == ROLE_POLICY && !string_equal(call->model, model);
    }
    if (model && shown)
        page_addf(page, STYLE_DIM, "written by %s\n", model);
}

void report_influences(Page *page, const State *state, NodeId id)
{
    add_notes(page, state, tree_node(&state->tree, id), FULL);
    add_cues(page, state, tree_node(&state->tree, id));
}

void report_node(Page *page, const State *state, NodeId id, bool raw, Size size)
{
    const Node *node = tree_node(&state->tree, id);
    if (size == FULL && id != NODE_ROOT) {
        page_addf(page, STYLE_TITLE, "#%u", id);
        page_addf(page, STYLE_DIM, "  depth %u, under #%u, ", node->depth, node->parent);
        if (node->author == AUTHOR_SEARCH)
            page_addf(page, STYLE_DIM, "from rollout %u%s%s\n", node->rollout,
                      node->action ? ", by the action " : "",
                      node->action ? action_names[node->action] : "");
        else
            page_add(page, STYLE_DIM,
                     node->author == AUTHOR_USER ? "added by you\n" : "imported\n");
    }
    page_add_node_text(page, STYLE_STRONG, state, id, raw, false);
    page_add(page, STYLE_PLAIN, size == FULL ? "\n\n" : "\n");
    add_standing(page, state, id);
    add_model(page, state, node, size);
    if (size == FULL)
        add_figures(page, state, id);
    report_annex(page, state, id, size);
    add_notes(page, state, node, size);
    if (size == BRIEF) {
        add_figures(page, state, id);
        return;
    }
    add_cues(page, state, node);
    if (id != NODE_ROOT) {
        page_add(page, STYLE_TITLE, "\nTrajectory\n");
        report_trajectory(page, state, id, raw, false);
    }
}

void report_trajectory_step(Page *page, const State *state, NodeId id, bool raw, bool clipped)
{
    const Node *node = tree_node(&state->tree, id);
    size_t nodes = state->tree.nodes.count;
    NodeMark mark = node_mark(state, node);
    page_addf(page, STYLE_DIM, "%*u ", nodes <= 1000 ? 3 : nodes <= 100000 ? 5 : 7, id);
    if (id == NODE_ROOT)
        page_add(page, STYLE_PLAIN, "    ");
    else
        page_add_node_score(page, state, node);
    page_addf(page, mark.style, " %c ", mark.sign);
    page_hang(page);
    page_add_node_text(page, STYLE_PLAIN, state, id, raw, clipped);
    page_end_line(page);
}

void report_trajectory(Page *page, const State *state, NodeId id, bool raw, bool clipped)
{
    NodeList path = {0};
    tree_path(&state->tree, id, &path);
    VEC_EACH(step, &path)
        report_trajectory_step(page, state, *step, raw, clipped);
    VEC_FREE(&path);
}
