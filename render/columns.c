#include "render/columns.h"

#include "render/pieces.h"
#include "search/core/actions.h"
#include "search/core/priority.h"

#include <math.h>
#include <stdio.h>

enum { SHARE_CELLS = 6, ACTION_WIDTH = 8 };

static int digits(size_t number)
{
    return snprintf(NULL, 0, "%zu", number);
}

Sheet sheet_new(const State *state, bool raw)
{
    double visits = fmin(fmax(state->rollouts, state->tree.most_given), 1e9);
    return (Sheet){.state = state,
                   .best = best_line_end(state),
                   .id_width = MAX_OF(digits(state->tree.nodes.count), 3),
                   .visits_width = MAX_OF(digits((size_t)visits), 3),
                   .raw = raw};
}

bool sheet_shows(const Sheet *sheet, NodeId id)
{
    return sieve_shows(sheet->sieve, id) || tree_is_within(&sheet->state->tree, sheet->cursor, id);
}

NodeId sheet_first_shown(const Sheet *sheet, NodeId id)
{
    while (id != NODE_NONE && !sheet_shows(sheet, id))
        id = tree_node(&sheet->state->tree, id)->next_sibling;
    return id;
}

static bool is_last(const Sheet *sheet, NodeId id)
{
    return sheet_first_shown(sheet, tree_node(&sheet->state->tree, id)->next_sibling) == NODE_NONE;
}

static bool is_best(const Sheet *sheet, NodeId id)
{
    return tree_is_within(&sheet->state->tree, sheet->best, id);
}

/* Green would vouch for an answer that the gold denies, or that only someone else's file gives. */
static Style best_style(const Sheet *sheet)
{
    const Node *end = tree_node(&sheet->state->tree, sheet->best);
    bool good = sheet->state->gold ? answer_is_gold(sheet->state, end->answer)
                                   : end->answer && end->author != AUTHOR_IMPORT;
    return good ? STYLE_BEST : STYLE_STRONG;
}

Style node_style(const Sheet *sheet, NodeId id)
{
    const Tree *tree = &sheet->state->tree;
    const Node *node = tree_node(tree, id);
    if (id == NODE_ROOT)
        return STYLE_STRONG;
    if (tree_inherited_prunes(tree, id))
        return STYLE_DIM;
    if (node->load)
        return STYLE_ACTIVE;
    if (is_best(sheet, id))
        return best_style(sheet);
    return node->end == END_DEAD ? STYLE_DIM : STYLE_PLAIN;
}

static Style number_style(const Node *node)
{
    return node->visits && !node->prunes ? STYLE_PLAIN : STYLE_DIM;
}

static void add_id(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    page_addf(row, number_style(node), "%*u", sheet->id_width, id);
}

static void add_visits(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    double visits = node_figures(&sheet->state->tree, node).visits;
    if (isnan(visits))
        page_addf(row, STYLE_DIM, "%*s", sheet->visits_width, "-");
    else
        page_addf(row, number_style(node), "%*.0f", sheet->visits_width, visits);
}

static void add_share(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    uint32_t all = id == NODE_ROOT ? 0 : tree_node(&sheet->state->tree, node->parent)->visits;
    if (!all || !node->visits || node_pruned_by(node, PRUNE_USER))
        page_addf(row, STYLE_PLAIN, "%*s", SHARE_CELLS, "");
    else
        page_add_bar(row, STYLE_PLAIN, (double)node->visits / all, SHARE_CELLS);
}

static void add_mean(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    page_add_figure(row, number_style(node), node_figures(&sheet->state->tree, node).value);
}

static void add_priority(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    if (id == NODE_ROOT || node->closed) {
        page_add(row, STYLE_DIM, id == NODE_ROOT ? "     " : node->prunes ? "  off" : " done");
        return;
    }
    double total = priority_of(sheet->state, id).total;
    if (sheet->state->options.selection != SELECTION_UCT)
        page_add(row, STYLE_DIM, "    -");
    else if (isinf(total))
        page_add(row, STYLE_DIM, node->author == AUTHOR_IMPORT ? "    -" : "  new");
    else
        page_addf(row, STYLE_PLAIN, "%5.*f", total < 99.9 ? 2 : 0, total);
}

static void add_score(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    if (id == NODE_ROOT)
        page_add(row, STYLE_PLAIN, "    ");
    else
        page_add_node_score(row, sheet->state, node);
}

static void add_loss(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    double loss = priority_loss(&sheet->state->tree, id);
    if (id == NODE_ROOT)
        page_add(row, STYLE_PLAIN, "    ");
    else
        page_add_figure(row, loss > 0 ? number_style(node) : STYLE_DIM, loss);
}

static void add_action(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    bool own = id != NODE_ROOT && node->author == AUTHOR_SEARCH;
    page_addf(row, STYLE_KEY, "%-*s", ACTION_WIDTH, own ? action_names[node->action] : "");
}

static bool has_losses(const Sheet *sheet)
{
    return sheet->state->options.reflection > 0;
}

static bool has_actions(const Sheet *sheet)
{
    return actions_need_names(&sheet->state->options);
}

/* A column that would be empty gives way to those of other methods. */
static bool has_scores(const Sheet *sheet)
{
    return sheet->state->tree.scored || sheet->state->tree.givens.count ||
           !(has_actions(sheet) || has_losses(sheet));
}

static bool has_shares(const Sheet *sheet)
{
    return sheet->wide && !has_actions(sheet);
}

static void add_mark(Page *row, const Sheet *sheet, NodeId id, const Node *node)
{
    NodeMark mark = node_mark(sheet->state, node);
    page_addf(row, mark.style, "%c", mark.sign);
}

enum { ID_WIDTH = -1, VISITS_WIDTH = -2 };

static const struct {
    const char *heading;
    int width;
    bool (*is_shown)(const Sheet *sheet); /* NULL for always */
    void (*add)(Page *row, const Sheet *sheet, NodeId id, const Node *node);
} columns[] = {
    {"ID", ID_WIDTH, NULL, add_id},
    {"N", VISITS_WIDTH, NULL, add_visits},
    {"SHARE ", SHARE_CELLS, has_shares, add_share},
    {"Q", 4, NULL, add_mean},
    {"LOSS", 4, has_losses, add_loss},
    {"UCT", 5, NULL, add_priority},
    {"PRM", 4, has_scores, add_score},
    {"ACTION  ", ACTION_WIDTH, has_actions, add_action},
    {"", 1, NULL, add_mark},
};

static void add_columns(Page *row, const Sheet *sheet, NodeId id, bool heading)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        int width = columns[i].width == ID_WIDTH       ? sheet->id_width
                    : columns[i].width == VISITS_WIDTH ? sheet->visits_width
                                                       : columns[i].width;
        if (columns[i].is_shown && !columns[i].is_shown(sheet))
            continue;
        if (id == NODE_NONE)
            page_addf(row, STYLE_TITLE, "%*s", width, heading ? columns[i].heading : "");
        else
            columns[i].add(row, sheet, id, tree_node(&sheet->state->tree, id));
        page_add(row, STYLE_PLAIN, " ");
    }
}

void columns_add_heading(Page *row, const Sheet *sheet)
{
    add_columns(row, sheet, NODE_NONE, true);
    page_add(row, STYLE_TITLE, "STEP");
}

void columns_add_numbers(Page *row, const Sheet *sheet, NodeId id)
{
    add_columns(row, sheet, id, false);
}

/* A line for each node on the way to `id`, itself included, that has a sibling still to come. */
static void add_uprights(Page *row, const Sheet *sheet, NodeId id)
{
    const Tree *tree = &sheet->state->tree;
    NodeList path = {0};
    tree_path(tree, id, &path);
    for (size_t i = tree_node(tree, sheet->top)->depth + 1U; i < path.count; i++)
        page_add(row, STYLE_RULE, is_last(sheet, path.at[i]) ? "  " : "│ ");
    VEC_FREE(&path);
}

void columns_add_guides(Page *row, const Sheet *sheet, NodeId id, bool folded)
{
    if (id == sheet->top)
        return;
    const Node *node = tree_node(&sheet->state->tree, id);
    bool last = is_last(sheet, id), best = is_best(sheet, id);
    Style heavy = best ? best_style(sheet) : STYLE_PLAIN;
    add_uprights(row, sheet, node->parent);
    page_add(row, best ? heavy : STYLE_RULE, best ? (last ? "┗" : "┡") : last ? "└" : "├");
    Style light = folded ? STYLE_PLAIN : STYLE_RULE;
    const char *arm = best ? "━ " : "─ ";
    page_add(row, best ? heavy : light, folded ? "▸ " : arm);
}

void columns_add_guides_under(Page *row, const Sheet *sheet, NodeId id)
{
    add_uprights(row, sheet, id);
    page_add(row, STYLE_ACTIVE, "┊  ");
}
