#include "render/report.h"

#include "render/columns.h"
#include "render/pieces.h"
#include "search/core/votes.h"

#include <inttypes.h>

enum { VOTE_CELLS = 8 };

void report_answers(Page *page, const State *state, Size size)
{
    const Tally *tally = votes_tally(state);
    int64_t total = tally->weight;
    VEC_EACH(candidate, &tally->candidates) {
        if (size == BRIEF && candidate == tally->candidates.at + BRIEF_ROWS)
            break;
        bool leader = candidate == tally->candidates.at;
        if (candidate->exact) {
            page_add(page, STYLE_GOOD, "solved ");
        } else {
            page_add_bar(page, leader ? STYLE_GOOD : STYLE_DIM,
                         total ? (double)candidate->weight / (double)total : 0, VOTE_CELLS);
            page_addf(page, STYLE_PLAIN, " %2u vote%-1s ", candidate->votes,
                      plural(candidate->votes));
        }
        if (size == FULL && !candidate->exact)
            page_addf(page, STYLE_DIM, " weight %5.2f ", score_to_real(candidate->weight));
        if (candidate->merit != SCORE_NONE)
            page_addf(page, STYLE_PLAIN, " merit %.2f", score_to_real(candidate->merit));
        else if (tally->candidates.at->merit != SCORE_NONE)
            page_add(page, STYLE_DIM, " merit    -");
        page_addf(page, STYLE_DIM, " #%-3u ", candidate->best);
        page_add_step(page, leader ? STYLE_BEST : STYLE_PLAIN,
                      tree_node(&state->tree, candidate->best)->answer, false, true);
        if (answer_is_gold(state, tree_node(&state->tree, candidate->best)->answer))
            page_add(page, STYLE_GOOD, " (gold)");
        page_end_line(page);
    }
    if (!tally->candidates.count)
        page_add(page, STYLE_DIM,
                 state->tree.answers.count ? "every answer so far is pruned\n" : "no answer yet\n");
    if (state->options.choose == CHOOSE_VERIFIED)
        report_verdicts(page, state, size);
}

static void add_totals(Page *page, const State *state)
{
    const Cost *cost = &state->ledger.total;
    page_addf(page, STYLE_PLAIN, "%u rollout%s, %zu node%s", state->rollouts,
              plural(state->rollouts), state->tree.nodes.count, plural(state->tree.nodes.count));
    if (cost->calls)
        page_addf(page, STYLE_PLAIN, ", %" PRId64 " call%s, %" PRId64 " + %" PRId64 " tokens",
                  cost->calls, plural((uint64_t)cost->calls), cost->tokens.prompt,
                  cost->tokens.completion);
    page_addf(page, STYLE_PLAIN, ", %.1f s", (double)state->ms / 1000);
}

static void add_answer(Page *page, const State *state, const char *otherwise)
{
    NodeId winner = votes_winner(state);
    if (winner == NODE_NONE)
        page_add(page, STYLE_PLAIN, otherwise);
    else
        page_add(page, STYLE_BEST, tree_node(&state->tree, winner)->answer);
}

void report_outcome(Page *page, const State *state)
{
    page_addf(page, STYLE_PLAIN, "%s (", state->stop_reason ? state->stop_reason : "paused");
    add_totals(page, state);
    page_add(page, STYLE_PLAIN, votes_winner(state) == NODE_NONE ? ")" : "); the answer is ");
    add_answer(page, state, "");
}

static void add_label(Page *page, const char *label)
{
    page_addf(page, STYLE_DIM, "%-14s", label);
    page_hang(page);
}

void report_status(Page *page, const State *state, bool running, const char *session)
{
    add_label(page, "problem");
    page_add_node_text(page, STYLE_PLAIN, state, NODE_ROOT, false, true);
    page_end_line(page);
    add_label(page, "search");
    page_addf(page, STYLE_PLAIN, "%s: %s\n", state->options.method,
              running              ? "running"
              : state->stop_reason ? state->stop_reason
                                   : "paused");
    add_label(page, "answer");
    add_answer(page, state, "none");
    page_end_line(page);
    if (state->gold) {
        add_label(page, "gold");
        page_addf(page, STYLE_PLAIN, "%s\n", state->gold);
    }
    add_label(page, "so far");
    add_totals(page, state);
    page_end_line(page);
    add_label(page, "trajectories");
    page_addf(page, STYLE_PLAIN, "%zu with an answer; the tree is %u deep\n",
              state->tree.answers.count, state->tree.deepest);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Cost *cost = &state->ledger.by_role[role];
        if (!cost->calls)
            continue;
        add_label(page, role_names[role]);
        page_addf(page, STYLE_PLAIN,
                  "%" PRId64 " calls; %" PRId64 " prompt tokens (%" PRId64 " cached), %" PRId64
                  " generated\n",
                  cost->calls, cost->tokens.prompt, cost->tokens.cached, cost->tokens.completion);
    }
    report_warnings(page, state);
    add_label(page, "session");
    page_addf(page, STYLE_PLAIN, "%s\n", session ? session : "not recorded");
}

static void warn_of_failures(Page *page, const State *state, Role role)
{
    int64_t failures = 0, calls = state->ledger.by_role[role].calls;
    const Note *last = NULL;
    VEC_EACH(note, &state->tree.notes) {
        if (note->type != NOTE_ERROR ||
            string_index((const char *[]){"server", "manager", "corpus", NULL}, note->source) >= 0)
            continue;
        int named = string_index(role_names, note->source);
        if ((named < 0 ? ROLE_SCORER : (Role)named) == role) {
            failures++;
            last = note;
        }
    }
    if (last && calls && failures * 4 >= calls)
        page_addf(page, STYLE_BAD,
                  "%" PRId64 " of %" PRId64 " calls for the %s were of no use; the last: %s\n",
                  failures, calls, last->source, last->reason);
}

void report_warnings(Page *page, const State *state)
{
    size_t rejected = 0, scored = 0;
    warn_of_failures(page, state, ROLE_POLICY);
    warn_of_failures(page, state, ROLE_SCORER);
    warn_of_failures(page, state, ROLE_VERIFIER);
    if (!state->tree.answers.count &&
        !(state->options.actions & (1 << ACTION_STEP | 1 << ACTION_FINISH | 1 << ACTION_STREAM)))
        page_add(page, STYLE_BAD,
                 "only step, finish and stream can reach an answer; add one to `actions`\n");
    VEC_EACH(note, &state->tree.notes)
        if (note->type == NOTE_ERROR && string_equal(note->source, RULE_SOURCE))
            page_addf(page, STYLE_BAD, "%s\n", note->reason);
    VEC_EACH(node, &state->tree.nodes) {
        scored += node->score != SCORE_NONE;
        rejected +=
            node->score != SCORE_NONE && node->score <= score_from_real(state->options.tau_neg);
    }
    if (state->ledger.total.calls && state->options.fallacies && rejected * 2 > scored &&
        votes_winner(state) == NODE_NONE)
        page_addf(page, STYLE_BAD,
                  "%zu of %zu scored steps fell to tau-neg; lower it, or change the scorers\n",
                  rejected, scored);
}

void report_solution(Page *page, const State *state)
{
    NodeId winner = votes_winner(state);
    NodeList path = {0};
    tree_solution(&state->tree, winner == NODE_NONE ? NODE_ROOT : winner, &path);
    page_add_node_text(page, STYLE_STRONG, state, NODE_ROOT, true, false);
    page_add(page, STYLE_PLAIN, "\n\n");
    for (size_t i = 1; i < path.count; i++)
        page_addf(page, STYLE_PLAIN, "%2zu. %s\n%s", i, tree_node(&state->tree, path.at[i])->text,
                  i + 1 == path.count ? "\n" : "");
    VEC_FREE(&path);

    if (winner == NODE_NONE) {
        page_addf(page, STYLE_PLAIN, "No answer: %s",
                  state->stop_reason ? state->stop_reason : "paused");
    } else {
        page_add(page, STYLE_PLAIN, "Answer: ");
        add_answer(page, state, "");
    }
    page_add(page, STYLE_PLAIN, "\n(");
    add_totals(page, state);
    page_add(page, STYLE_PLAIN, ")\n");
}

void report_tree(Text *text, const State *state, const Sieve *sieve, bool ascii)
{
    Sheet sheet = sheet_new(state, false);
    sheet.sieve = sieve;
    Page row = {0};
    columns_add_heading(&row, &sheet);
    for (NodeId id = NODE_ROOT; id != NODE_NONE; id = tree_next(&state->tree, id, false)) {
        if (!sheet_shows(&sheet, id))
            continue;
        page_end_line(&row);
        page_write(&row, ascii, text);
        page_clear(&row);
        columns_add_numbers(&row, &sheet, id);
        columns_add_guides(&row, &sheet, id, false);
        page_add_node_text(&row, STYLE_PLAIN, state, id, false, true);
    }
    page_end_line(&row);
    page_write(&row, ascii, text);
    page_free(&row);
}
