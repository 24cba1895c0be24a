#include "render/report.h"

#include "render/pieces.h"
#include "search/core/priority.h"

#include <math.h>

typedef struct {
    NodeId id;
    bool closed;
    Priority priority;
} Rival;

typedef VEC(Rival) RivalList;

NodeId why_parent(const State *state, NodeId id)
{
    return id == NODE_ROOT ? NODE_ROOT : tree_node(&state->tree, id)->parent;
}

static int compare_rivals(const void *left, const void *right)
{
    const Rival *a = left, *b = right;
    if (a->closed != b->closed)
        return a->closed - b->closed;
    if (!a->closed && a->priority.total != b->priority.total)
        return a->priority.total > b->priority.total ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

static RivalList rank(const State *state, NodeId parent)
{
    RivalList rivals = {0};
    CHILD_EACH(child, &state->tree, parent)
        VEC_PUSH(&rivals,
                 (Rival){child, tree_node(&state->tree, child)->closed, priority_of(state, child)});
    if (rivals.count)
        qsort(rivals.at, rivals.count, sizeof *rivals.at, compare_rivals);
    return rivals;
}

/* How many columns come between U and the sum. */
static int count_extras(const State *state, Size size)
{
    return size == BRIEF ? 1 : state->options.reflection > 0 ? 3 : 2;
}

static void add_terms(Page *page, const State *state, const Node *node, const Priority *priority,
                      Size size)
{
    page_addf(page, node->visits ? STYLE_PLAIN : STYLE_DIM, "%5.2f%c", priority->value,
              node->visits ? ' ' : '*');
    page_addf(page, STYLE_PLAIN, "%+5.2f", priority->explore);
    double terms[] = {priority->memory, priority->pending, priority->regret};
    if (size == BRIEF)
        terms[0] += terms[1] + terms[2];
    for (int i = 0; i < count_extras(state, size); i++)
        page_addf(page, terms[i] != 0 ? STYLE_PLAIN : STYLE_DIM, " %+5.2f",
                  terms[i] + 0.0); /* which is never -0 */
    page_addf(page, STYLE_STRONG, " %5.2f", priority->total);
}

static void add_rival(Page *page, const State *state, const Rival *rival, NodeId id, Size size)
{
    const Node *node = tree_node(&state->tree, rival->id);
    page->clip = true;
    page_addf(page, rival->id == id ? STYLE_STRONG : STYLE_PLAIN, "%c%4u %3u ",
              rival->id == id ? '>' : ' ', rival->id, node->visits);
    if (rival->closed || isinf(rival->priority.total))
        page_addf(page, STYLE_DIM, " %-*s", 16 + 6 * count_extras(state, size),
                  rival->closed ? node_closure(node) : "untried, so first");
    else
        add_terms(page, state, node, &rival->priority, size);
    bool next = rival->id == priority_best_child(state, node->parent) &&
                tree_is_within(&state->tree, node->parent, state_start(state));
    page_add(page, STYLE_ACTIVE, next ? " next" : "     ");
    if (size == FULL) {
        page_add(page, STYLE_PLAIN, "  ");
        page_add_step(page, STYLE_DIM, node->text, false, true);
    }
    page_end_line(page);
}

static const char *why_next(const State *state, NodeId next)
{
    double total = priority_of(state, next).total;
    CHILD_EACH(rival, &state->tree, tree_node(&state->tree, next)->parent)
        if (!tree_node(&state->tree, rival)->closed && priority_of(state, rival).total > total)
            return "is the best that is free";
    return isinf(total) ? "is untried" : "has the highest UCT";
}

static void add_verdict(Page *page, const State *state, NodeId id)
{
    NodeId parent = why_parent(state, id), next = priority_best_child(state, parent);
    const Node *node = tree_node(&state->tree, id);
    if (!tree_is_within(&state->tree, parent, state_start(state))) {
        page_addf(page, STYLE_PLAIN, "This choice is past: the search starts at #%u.\n",
                  state_start(state));
    } else if (priority_widens(state, parent)) {
        page_addf(page, STYLE_PLAIN, "The next visit to #%u adds new steps.\n", parent);
    } else if (id != NODE_ROOT && node->closed) {
        page_addf(page, STYLE_PLAIN, "#%u is passed by: %s.\n", id, node_closure(node));
    } else if (next == NODE_NONE && tree_node(&state->tree, parent)->open_children) {
        page_addf(page, STYLE_PLAIN, "Each open step under #%u waits on a rollout.\n", parent);
    } else if (next == NODE_NONE) {
        page_addf(page, STYLE_PLAIN, "No step under #%u is open.\n", parent);
    } else if (id == next || id == NODE_ROOT) {
        page_addf(page, STYLE_PLAIN, "#%u %s, so it is next.\n", next, why_next(state, next));
    } else {
        double gap = priority_of(state, next).total - priority_of(state, id).total;
        if (!isfinite(gap))
            page_addf(page, STYLE_PLAIN, "#%u goes first: the untried take turns.\n", next);
        else if (gap < 0)
            page_addf(page, STYLE_PLAIN, "#%u waits on a rollout, so #%u is next.\n", id, next);
        else if (gap == 0)
            page_addf(page, STYLE_PLAIN, "#%u ties with #%u, which is older.\n", id, next);
        else
            page_addf(page, STYLE_PLAIN, "#%u trails #%u by %.*f.\n", id, next, gap < 0.01 ? 3 : 2,
                      gap);
    }
}

static void add_legend(Page *page, const State *state, NodeId id)
{
    page_addf(page, STYLE_DIM, "\nUCT = Q + U + MEM + OPEN%s\n",
              state->options.reflection > 0 ? " + REFL" : "");
    page_add(page, STYLE_DIM,
             "Q     the mean reward; * marks a score that stands in until the first visit\n"
             "U     c * sqrt(ln N(parent) / N), the bonus for having been tried little\n"
             "MEM   the bias from the memory entries that matched the step\n"
             "OPEN  virtual loss: rollouts in flight count as visits that earned 0\n");
    if (state->options.reflection > 0)
        page_addf(page, STYLE_DIM,
                  "REFL  -%g * LOSS, which is the mean by which its siblings' Q is higher\n",
                  state->options.reflection);
    if (id == NODE_ROOT || tree_node(&state->tree, id)->closed)
        return;
    Priority priority = priority_of(state, id);
    if (isfinite(priority.total))
        page_addf(page, STYLE_PLAIN, "\nU of #%u = %g * sqrt(ln %u / %u) = %.2f\n", id,
                  state->options.c, priority.parent_visits, priority.visits, priority.explore);
}

static bool is_biased(const RivalList *rivals)
{
    VEC_EACH(rival, rivals)
        if (rival->priority.memory != 0)
            return true;
    return false;
}

void report_why(Page *page, const State *state, NodeId id, Size size, int rows)
{
    if (state->options.selection != SELECTION_UCT) {
        page_add_selection_rule(page, state);
        page_end_line(page);
        report_influences(page, state, id);
        return;
    }
    RivalList rivals = rank(state, why_parent(state, id));
    if (!rivals.count) {
        page_add(page, STYLE_DIM, "There are no steps to choose among yet.\n");
        return;
    }
    add_verdict(page, state, id);
    page->clip = true;
    bool reflects = state->options.reflection > 0;
    if (size == FULL)
        page_addf(page, STYLE_TITLE, "\n   ID   N     Q     U   MEM  OPEN%s   UCT       STEP\n",
                  reflects ? "  REFL" : "");
    else
        page_addf(page, STYLE_TITLE, "   ID   N     Q     U %5s   UCT\n",
                  state->open.count || (reflects && is_biased(&rivals)) ? "OTHER"
                  : reflects                                            ? "REFL"
                                                                        : "MEM");

    /* A short list still has the node that was asked about, on its last row if need be. */
    int left = size == FULL ? (int)rivals.count : rows;
    bool owed = id != NODE_ROOT;
    VEC_EACH(rival, &rivals) {
        if (rival->id != id && left <= owed)
            continue;
        add_rival(page, state, rival, id, size);
        owed &= rival->id != id;
        left--;
    }
    if (size == FULL && tree_node(&state->tree, id)->last_note) {
        page_addf(page, STYLE_TITLE, "\nWhat weighed on #%u\n", id);
        report_influences(page, state, id);
    }
    if (size == FULL)
        add_legend(page, state, id);
    VEC_FREE(&rivals);
}
