#include "render/report.h"

#include "render/pieces.h"

static void add_figures(Page *page, const State *state, const Node *node)
{
    if (node->visits)
        page_addf(page, STYLE_PLAIN, "Q %.2f = W %.2f / N %u", node_mean(node),
                  score_to_real(node->rewards), node->visits);
    else
        page_add(page, STYLE_DIM, "not visited");
    if (node->score != SCORE_NONE) {
        page_add(page, STYLE_PLAIN, "   PRM ");
        page_add_score(page, state, node->score);
    }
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
        page_end_line(page);
    }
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
    } else if (note->type == NOTE_ERROR) {
        page_add(page, STYLE_BAD, "? ");
        page_hang(page);
        page_addf(page, STYLE_BAD, "%s: %s\n", note->source, note->reason);
    } else if (note->type == NOTE_SCORE && note->value != SCORE_NONE) {
        page_addf(page, STYLE_PLAIN, "%s ", note->source);
        page_add_score(page, state, note->value);
        page_addf(page, STYLE_PLAIN, "%s%s\n", note->reason ? ": " : "",
                  note->reason ? note->reason : "");
    } else if (note->type == NOTE_SCORE && size == FULL) {
        page_addf(page, STYLE_DIM, "%s has no opinion\n", note->source);
    }
}

static bool says_the_same(const Note *a, const Note *b)
{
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

void report_node(Page *page, const State *state, NodeId id, bool raw, Size size)
{
    const Node *node = tree_node(&state->tree, id);
    if (size == FULL && id != NODE_ROOT) {
        page_addf(page, STYLE_TITLE, "#%u", id);
        page_addf(page, STYLE_DIM, "  depth %u, under #%u, from rollout %u\n", node->depth,
                  node->parent, node->rollout);
    }
    page_add_node_text(page, STYLE_STRONG, state, id, raw, false);
    page_add(page, STYLE_PLAIN, size == FULL ? "\n\n" : "\n");
    add_standing(page, state, id);
    if (size == FULL)
        add_figures(page, state, node);
    add_notes(page, state, node, size);
    if (size == BRIEF) {
        add_figures(page, state, node);
        return;
    }
    add_cues(page, state, node);
    if (id != NODE_ROOT) {
        page_add(page, STYLE_TITLE, "\nTrajectory\n");
        report_trajectory(page, state, id, raw, false);
    }
}

void report_trajectory(Page *page, const State *state, NodeId id, bool raw, bool clipped)
{
    NodeList path = {0};
    tree_path(&state->tree, id, &path);
    int width = id < 1000 ? 3 : id < 100000 ? 5 : 7;
    VEC_EACH(step, &path) {
        const Node *node = tree_node(&state->tree, *step);
        Style style;
        char mark = node_mark(state, node, &style);
        page_addf(page, STYLE_DIM, "%*u ", width, *step);
        if (*step == NODE_ROOT)
            page_add(page, STYLE_PLAIN, "    ");
        else
            page_add_score(page, state, node->score);
        page_addf(page, style, " %c ", mark);
        page_hang(page);
        page_add_node_text(page, STYLE_PLAIN, state, *step, raw, clipped);
        page_end_line(page);
    }
    VEC_FREE(&path);
}
