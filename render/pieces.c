#include "render/pieces.h"

#include "render/maths.h"
#include "search/answers/answer.h"
#include "search/core/suspect.h"
#include "search/core/votes.h"
#include "search/engine/catalog.h"

#include <inttypes.h>
#include <math.h>

/* More than any row can show. */
enum { CLIPPED_BYTES = 2048 };

void page_add_step(Page *page, Style style, const char *text, bool raw, bool clipped)
{
    Text plain = {0};
    if (!raw) {
        maths_add_plain(&plain, text, clipped ? CLIPPED_BYTES : SIZE_MAX);
        text_trim(&plain);
        text = text_string(&plain);
    }
    (clipped ? page_add_clipped : page_add)(page, style, text);
    text_free(&plain);
}

void page_add_node_text(Page *page, Style style, const State *state, NodeId id, bool raw,
                        bool clipped)
{
    size_t start = page->glyphs.count;
    Text problem = {0};
    Error unknown;
    const Domain *domain = domain_find(state->domain, &unknown);
    bool described = domain && id == NODE_ROOT;
    if (described)
        domain->describe(state_problem(state), &problem);
    page_add_step(page, style,
                  described ? text_string(&problem) : tree_node(&state->tree, id)->text, raw,
                  clipped);
    /* A step in words has its result at its end, and siblings often start alike. */
    if (clipped && id != NODE_ROOT && domain && !domain->exact && start < page->glyphs.count)
        page->glyphs.at[start].elide = true;
    text_free(&problem);
}

char *node_string(const State *state, NodeId id, bool raw)
{
    Page page = {0};
    page_add_node_text(&page, STYLE_PLAIN, state, id, raw, false);
    return page_take_string(&page);
}

void page_add_score(Page *page, const State *state, Score score)
{
    if (score == SCORE_NONE) {
        page_add(page, STYLE_DIM, "   -");
        return;
    }
    Style style = score <= score_from_real(state->options.tau_neg)   ? STYLE_BAD
                  : score >= score_from_real(state->options.tau_pos) ? STYLE_GOOD
                                                                     : STYLE_PLAIN;
    page_addf(page, style, "%.2f", score_to_real(score));
}

void page_add_node_score(Page *page, const State *state, const Node *node)
{
    if (node->score != SCORE_NONE)
        page_add_score(page, state, node->score);
    else
        page_add_figure(page, STYLE_DIM, node_figures(&state->tree, node).score);
}

void page_add_figure(Page *page, Style style, double figure)
{
    if (isnan(figure))
        page_add(page, STYLE_DIM, "   -");
    else if (figure >= 9999.5 || figure <= -999.5)
        page_add(page, style, figure < 0 ? "-big" : " big");
    else if (figure >= 0 && figure < 9.995)
        page_addf(page, style, "%.2f", figure);
    else
        page_addf(page, style, "%4.*f", figure > -9.95 && figure < 99.95, figure);
}

bool answer_is_gold(const State *state, const char *answer)
{
    return state->gold && answer && answer_equal(answer, state->gold);
}

void page_add_count(Page *page, Style style, int64_t count)
{
    if (count < 1000)
        page_addf(page, style, "%" PRId64, count);
    else if (count < 999500)
        page_addf(page, style, "%.*fk", count < 9950, (double)count / 1e3);
    else
        page_addf(page, style, "%.*fM", count < 9950000, (double)count / 1e6);
}

void page_add_entry_name(Page *page, const Entry *entry)
{
    page_addf(page, entry->kind == KIND_FALLACY ? STYLE_BAD : STYLE_GOOD, "%c%u",
              entry_letter(entry), entry->id);
}

/* It is closed through no fault of its own. */
static bool node_is_set_aside(const Node *node)
{
    return node_pruned_by(node, PRUNE_BEAM) || node_pruned_by(node, PRUNE_STALE);
}

void page_add_selection_rule(Page *page, const State *state)
{
    if (state->options.selection == SELECTION_CHAINS)
        page_add(page, STYLE_PLAIN, "Each rollout starts a new chain, as near the root as it can.");
    else
        page_addf(page, STYLE_PLAIN,
                  "The beam keeps the %d best-scored steps of each depth, and expands each once.",
                  (int)state->options.beam);
    page_add(page, STYLE_PLAIN, " UCT plays no part.");
}

NodeMark node_mark(const State *state, const Node *node)
{
    const struct {
        bool applies;
        char sign;
        Style style;
    } marks[] = {
        {node_pruned_by(node, PRUNE_USER), 'x', STYLE_USER},
        {node_pruned_by(node, PRUNE_TWIN), '~', STYLE_DIM},
        {node_is_set_aside(node), '-', STYLE_DIM},
        {node->prunes != 0, 'x', STYLE_BAD},
        {node->label == LABEL_WRONG, 'W', STYLE_BAD},
        {node->answer != NULL, '=', STYLE_BEST},
        {state->annex.base && node == tree_node(&state->tree, state->annex.base), '@', STYLE_KEY},
        {node->erred, '?', STYLE_BAD},
        {node_meets_fallacy(state, node, 0), '!', STYLE_BAD},
        {node->author == AUTHOR_USER, '+', STYLE_USER},
        {true, ' ', STYLE_PLAIN},
    };
    size_t i = 0;
    while (!marks[i].applies)
        i++;
    return (NodeMark){marks[i].sign, marks[i].style};
}

const char *node_closure(const Node *node)
{
    static const char *const prunes[] = {
        [PRUNE_USER] = "pruned by you",      [PRUNE_SCORER] = "pruned for its score",
        [PRUNE_FALLACY] = "a known fallacy", [PRUNE_RULE] = "pruned by a rule",
        [PRUNE_TWIN] = "a repeated state",   [PRUNE_BEAM] = "outside the beam",
        [PRUNE_STALE] = "out of date",
    };
    for (PruneReason by = 0; by < PRUNE_REASON_COUNT; by++)
        if (node_pruned_by(node, by))
            return prunes[by];
    if (!node->closed)
        return NULL;
    if (node->end == END_PLANNED)
        return "reaches the goal";
    return node->answer ? "an answer" : node->end == END_DEAD ? "a dead end" : "exhausted";
}

static bool is_better(const Node *a, const Node *b)
{
    if (a->visits && b->visits && node_mean(a) != node_mean(b))
        return node_mean(a) > node_mean(b);
    return a->visits != b->visits ? a->visits > b->visits : a->score > b->score;
}

NodeId best_line_end(const State *state)
{
    const Tree *tree = &state->tree;
    NodeId end = votes_winner(state);
    for (NodeId next = end == NODE_NONE ? state_start(state) : NODE_NONE; next != NODE_NONE;) {
        end = next;
        next = NODE_NONE;
        CHILD_EACH(child, tree, end) {
            const Node *node = tree_node(tree, child);
            if ((node->visits || node->load) &&
                (!node->closed || (node->end == END_PLANNED && !node->prunes)) &&
                (next == NODE_NONE || is_better(node, tree_node(tree, next))))
                next = child;
        }
    }
    return end;
}
