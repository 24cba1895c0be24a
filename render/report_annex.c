/* What only some methods have to show. */
#include "render/report.h"

#include "render/pieces.h"
#include "search/core/votes.h"

#include <math.h>

enum { WEIGHT_CELLS = 6 };

#define FULL_WEIGHT 3.0

static void add_quote(Page *page, const char *lead, const char *text, Size size)
{
    page_add(page, STYLE_DIM, lead);
    page_hang(page);
    page_add_step(page, STYLE_DIM, text, false, size == BRIEF);
    page_end_line(page);
}

static void add_reached(Page *page, const Event *check)
{
    page_add(page, STYLE_PLAIN, check->check.answer ? "reached " : "reached no answer");
    if (check->check.answer)
        page_add_step(page, check->check.agrees ? STYLE_GOOD : STYLE_BAD, check->check.answer,
                      false, true);
    page_end_line(page);
}

void report_annex(Page *page, const State *state, NodeId id, Size size)
{
    uint32_t passages = 0, samples = 0, agreed = 0;
    ANNEX_EACH(passage, &state->annex, EVENT_PASSAGE, id) {
        passages++;
        if (id == NODE_ROOT && size == BRIEF)
            continue;
        page_addf(page, STYLE_KEY, "[%u] ", passages);
        page_hang(page);
        if (size == FULL)
            page_addf(page, STYLE_DIM, "%s: ", passage->name);
        page_add_step(page, STYLE_PLAIN, passage->text, true, size == BRIEF);
        page_end_line(page);
    }
    if (id == NODE_ROOT && size == BRIEF && passages)
        page_addf(page, STYLE_DIM, "%u passage%s of evidence\n", passages, plural(passages));

    ANNEX_EACH(check, &state->annex, EVENT_CHECK, id) {
        bool sample = check->check.by != ROLE_VERIFIER;
        samples += sample;
        agreed += sample && check->check.agrees;
        if (sample && size == BRIEF)
            continue;
        page_addf(page, STYLE_PLAIN, "%s from #%u ", sample ? "a sample" : "the verifier",
                  check->check.from);
        add_reached(page, check);
        if (check->text && size == FULL)
            add_quote(page, "    ", check->text, size);
    }
    if (samples && size == BRIEF)
        page_addf(page, STYLE_PLAIN, "%u of %u other sample%s agree\n", agreed, samples,
                  plural(samples));
}

static void add_verdict(Page *page, const State *state, const Tally *tally, const Event *check,
                        Size size)
{
    const Node *node = tree_node(&state->tree, check->node);
    Score merit = votes_merit(state, tally, check->node);
    page->clip = size == BRIEF;
    page_add(page, check->check.agrees ? STYLE_GOOD : STYLE_BAD,
             check->check.agrees ? "kept    " : "dropped ");
    page_addf(page, STYLE_PLAIN, "#%u says ", check->node);
    page_add_step(page, STYLE_STRONG, node->answer, false, true);
    if (merit != SCORE_NONE && size == FULL)
        page_addf(page, STYLE_PLAIN, "; reward %.2f * confidence %.2f = merit %.2f",
                  score_to_real(node->reward), node->reward ? (double)merit / node->reward : 0,
                  score_to_real(merit));
    else if (merit != SCORE_NONE)
        page_addf(page, STYLE_PLAIN, "; merit %.2f", score_to_real(merit));
    page_end_line(page);

    page_addf(page, STYLE_PLAIN, "  cut after #%u, the verifier ", check->check.from);
    add_reached(page, check);
    if (check->text)
        add_quote(page, "  ", check->text, size);
}

void report_verdicts(Page *page, const State *state, Size size)
{
    const Tally *tally = votes_tally(state);
    for (int kept = 1; kept >= 0; kept--) {
        VEC_EACH(event, &state->annex.events) {
            if (event->type != EVENT_CHECK || event->check.by != ROLE_VERIFIER ||
                event->check.agrees != kept || tree_inherited_prunes(&state->tree, event->node))
                continue;
            page_add(page, STYLE_PLAIN, size == FULL ? "\n" : "");
            add_verdict(page, state, tally, event, size);
        }
    }
    if (size == FULL && tally->candidates.count && tally->candidates.at->merit == SCORE_NONE)
        page_add(page, STYLE_DIM, "\nThe verifier has kept no answer, so the vote decides.\n");
}

static void add_plan(Page *page, const State *state, const Event *plan)
{
    const Tree *tree = &state->tree;
    const char *answer = tree_node(tree, plan->plan.end)->answer;
    page_addf(page, STYLE_KEY, "agent %u ", plan->agent);
    page_hang(page);
    page_addf(page, STYLE_PLAIN, "proposes #%u: ", plan->plan.step);
    page_add_step(page, STYLE_STRONG, tree_node(tree, plan->plan.step)->text, false, false);
    page_addf(page, STYLE_DIM, " (on to #%u, %s%s%sfor %.2f)\n", plan->plan.end,
              answer ? "which answers " : "", answer ? answer : "", answer ? ", " : "",
              score_to_real(plan->value));
}

static void add_vote(Page *page, const Event *vote, Size size)
{
    page_addf(page, STYLE_KEY, "agent %u ", vote->agent);
    page_hang(page);
    if (vote->plan.step == NODE_ROOT)
        page_add(page, STYLE_BAD, "abstains: ");
    else
        page_addf(page, STYLE_PLAIN, "votes for #%u: ", vote->plan.step);
    page_add_step(page, STYLE_DIM, vote->reason, false, size == BRIEF);
    page_end_line(page);
}

static void add_commit(Page *page, const Event *commit, Size size)
{
    page->clip = size == BRIEF;
    page_addf(page, STYLE_BEST, "went to #%u", commit->node);
    page_addf(page, STYLE_PLAIN, ": %s\n", commit->reason);
}

/* The events from `first` to `last` are one debate's, and may have others among them. */
static void add_debate(Page *page, const State *state, const Event *first, const Event *last,
                       Size size)
{
    page_add(page, STYLE_PLAIN, size == FULL && page->glyphs.count ? "\n" : "");
    if (size == FULL && first->type != EVENT_COMMIT)
        page_addf(page, STYLE_TITLE, "The step after #%u\n", first->node);
    if (size == BRIEF && last->type == EVENT_COMMIT)
        add_commit(page, last, size);
    for (const Event *event = first; event <= last; event++) {
        if (event->type == EVENT_PLAN && size == FULL)
            add_plan(page, state, event);
        else if (event->type == EVENT_VOTE)
            add_vote(page, event, size);
        else if (event->type == EVENT_COMMIT && size == FULL)
            add_commit(page, event, size);
    }
}

void report_debates(Page *page, const State *state, Size size)
{
    const EventList *events = &state->annex.events;
    const Event *first = NULL, *last = NULL;
    for (size_t i = events->count; i-- && !(size == BRIEF && page->glyphs.count);) {
        const Event *event = &events->at[i];
        if (event->type == EVENT_COMMIT && last)
            add_debate(page, state, first, last, size);
        if (event->type == EVENT_COMMIT)
            first = last = NULL;
        if (event->type >= EVENT_PLAN && event->type <= EVENT_COMMIT) {
            last = last ? last : event;
            first = event;
        }
    }
    if (first && !(size == BRIEF && page->glyphs.count))
        add_debate(page, state, first, last, size);
    if (page->glyphs.count)
        return;
    if (state->options.commit)
        page_addf(page, STYLE_DIM, "none yet; one follows every %d rollouts\n",
                  (int)state->options.commit);
    else
        page_add(page, STYLE_DIM, "there are no debates: `set method reflective` starts them\n");
}

static int compare_weights(const void *left, const void *right)
{
    const Weight *a = left, *b = right;
    return fabs(a->logit) != fabs(b->logit) ? (fabs(a->logit) < fabs(b->logit)) * 2 - 1
           : a->key < b->key                ? -1
                                            : 1;
}

void report_prior(Page *page, const State *state, Size size)
{
    VEC(Weight) weights = {0};
    VEC_EACH(weight, &state->annex.prior)
        VEC_PUSH(&weights, *weight);
    if (weights.count)
        qsort(weights.at, weights.count, sizeof *weights.at, compare_weights);
    VEC_EACH(weight, &weights) {
        Style style = weight->logit < 0 ? STYLE_BAD : STYLE_GOOD;
        page->clip = true;
        page_addf(page, style, "%+.2f ", weight->logit);
        page_add_bar(page, style, fmin(fabs(weight->logit) / FULL_WEIGHT, 1), WEIGHT_CELLS);
        page_addf(page, STYLE_PLAIN, " %s\n", weight->name);
    }
    if (!weights.count)
        page_add(page, STYLE_DIM,
                 state->options.prior > 0
                     ? "nothing is learnt yet\n"
                     : "there is no prior: `set prior 1` learns one, in a puzzle or a world\n");
    else if (size == FULL)
        page_add(page, STYLE_DIM,
                 "\nA step's odds of being tried are multiplied by e to the sum of its features' "
                 "weights.\n");
    VEC_FREE(&weights);
}
