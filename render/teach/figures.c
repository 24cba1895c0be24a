/* The table beside the drawing, and the formula with one node's numbers in it. */
#include "render/teach/scene.h"

#include "render/pieces.h"
#include "render/report.h"
#include "search/core/actions.h"

#include <math.h>

enum { PLAIN_WIDTH = 33, TERM_WIDTH = 6 };

/* The terms beyond Q and U are shown when they are not nothing. */
typedef struct {
    bool memory, pending, regret, stand_in;
} Terms;

static bool is_choice(const Scene *scene)
{
    return scene->type == SCENE_SELECT || scene->type == SCENE_AHEAD;
}

static Terms terms_of(const Scene *scene)
{
    Terms terms = {0};
    Siblings siblings =
        is_choice(scene) ? scene_siblings(scene, scene->parent, SCENE_SIBLINGS) : (Siblings){0};
    for (size_t i = 0; i < siblings.count; i++) {
        const Node *node = scene_node(scene, siblings.ids[i]);
        Priority priority = priority_seen(scene->state, siblings.ids[i], scene->sight);
        if (node->closed || isinf(priority.total))
            continue;
        terms.memory |= priority.memory != 0;
        terms.pending |= priority.pending != 0;
        terms.regret |= priority.regret != 0;
        terms.stand_in |= !node->visits && node->score != SCORE_NONE;
    }
    return terms;
}

int figures_width(const Scene *scene)
{
    Terms terms = terms_of(scene);
    return PLAIN_WIDTH + TERM_WIDTH * MAX_OF(terms.memory + terms.pending + terms.regret - 1, 0);
}

int figures_question_rows(const Scene *scene)
{
    return (int)scene_siblings(scene, scene->parent, SCENE_SIBLINGS).count + 2;
}

static void begin_row(Page *page, Style style, char mark, NodeId id)
{
    char *name = string_format("#%u", id);
    page->clip = true;
    page_addf(page, STYLE_KEY, "%c", mark);
    page_addf(page, style, " %-5s", name);
    free(name);
}

static void add_rival(Page *page, const Scene *scene, NodeId id, char letter, Terms terms)
{
    const Node *node = scene_node(scene, id);
    Priority priority = priority_seen(scene->state, id, scene->sight);
    bool taken = id == scene->taken && !scene->asking;
    Style style = taken ? STYLE_STRONG : node->closed ? STYLE_DIM : STYLE_PLAIN;
    begin_row(page, style, scene->asking ? letter : taken ? '>' : ' ', id);
    page_addf(page, style, "%3u ", node->visits);
    if (node->closed || isinf(priority.total)) {
        page_addf(page, style, "%s\n", node->closed ? node_closure(node) : "untried");
        return;
    }
    page_addf(page, style, "%.2f%c", priority.value, node->visits ? ' ' : '*');
    if (scene->asking)
        page_add(page, STYLE_DIM, "+   ?");
    else
        page_addf(page, style, "%+.2f", priority.explore);
    if (terms.memory)
        page_addf(page, style, " %+.2f", priority.memory);
    if (terms.pending)
        page_addf(page, style, " %+.2f", priority.pending);
    if (terms.regret)
        page_addf(page, style, " %+.2f", priority.regret);
    if (scene->asking)
        page_add(page, STYLE_DIM, " =   ?\n");
    else
        page_addf(page, taken ? STYLE_KEY : style, " =%.2f\n", priority.total);
}

/* For the cursor's node if that is one of the rivals, and otherwise for the one taken. */
static void add_formula(Page *page, const Scene *scene)
{
    bool pointed = scene_node(scene, scene->cursor)->parent == scene->parent;
    NodeId id = pointed ? scene->cursor : scene->taken;
    if (scene->asking) {
        page_addf(
            page, STYLE_PLAIN, "U = %g * sqrt(ln %u / N)\n", scene->sight.c,
            priority_seen(scene->state, scene_node(scene, scene->parent)->first_child, scene->sight)
                .parent_visits);
    } else if (id != NODE_NONE && !scene_node(scene, id)->closed) {
        Priority priority = priority_seen(scene->state, id, scene->sight);
        if (isfinite(priority.total))
            page_addf(page, STYLE_PLAIN, "U(#%u) = %g * sqrt(ln %u / %u)\n", id, scene->sight.c,
                      priority.parent_visits, priority.visits);
    }
}

static void add_choice(Page *page, const Scene *scene)
{
    Siblings siblings = scene_siblings(scene, scene->parent, SCENE_SIBLINGS);
    Terms terms = terms_of(scene);
    if (!siblings.count)
        return;
    page->clip = true;
    page_addf(page, STYLE_TITLE, "at #%-4u%2s %4s %5s%s%s%s %5s\n", scene->parent, "N", "Q", "U",
              terms.memory ? "   MEM" : "", terms.pending ? "  OPEN" : "",
              terms.regret ? "  REFL" : "", "UCT");
    for (size_t i = 0; i < siblings.count; i++)
        add_rival(page, scene, siblings.ids[i], (char)('a' + i), terms);
    if (scene->asking) {
        page_add(page, STYLE_KEY, "e");
        page_addf(page, STYLE_PLAIN, " none of them: expand #%u\n", scene->parent);
    }
    if (siblings.hidden)
        page_addf(page, STYLE_DIM, "  and %zu more\n", siblings.hidden);
    add_formula(page, scene);
    page_add(page, STYLE_DIM, terms.stand_in ? "* PRM score, counted as a visit\n" : "");
    page_add(page, STYLE_DIM, terms.pending ? "U counts rollouts under way too\n" : "");
}

static void add_litter(Page *page, const Scene *scene, NodeId parent)
{
    Siblings siblings = scene_siblings(scene, parent, SCENE_SIBLINGS);
    bool scored = false, biased = false;
    for (size_t i = 0; i < siblings.count; i++) {
        const Node *node = scene_node(scene, siblings.ids[i]);
        scored |= node->score != SCORE_NONE;
        biased |= memory_bias(&scene->state->memory, &scene->state->tree, node) != 0;
    }
    page_addf(page, STYLE_TITLE, "at #%-3u%s%s\n", parent, scored ? " PRM" : "",
              biased ? "   MEM" : "");
    for (size_t i = 0; i < siblings.count; i++) {
        NodeId id = siblings.ids[i];
        const Node *node = scene_node(scene, id);
        bool taken = scene->type == SCENE_DESCEND && id == scene->move.node;
        Style style = taken ? STYLE_STRONG : scene_made(scene, id) ? STYLE_PLAIN : STYLE_DIM;
        begin_row(page, style, taken ? '>' : node->prunes ? 'x' : ' ', id);
        if (scored)
            page_add_score(page, scene->state, node->score);
        if (biased)
            page_addf(page, style, " %+.2f",
                      score_to_real(memory_bias(&scene->state->memory, &scene->state->tree, node)));
        page_add(page, style, scored || biased ? " " : "");
        if (actions_need_names(&scene->state->options))
            page_addf(page, STYLE_KEY, "%s ", action_names[node->action]);
        page_add_step(page, style, node->text, false, true);
        page_end_line(page);
    }
}

static void add_update(Page *page, const Scene *scene, NodeId id)
{
    const Node *node = scene_node(scene, id);
    begin_row(page, STYLE_PLAIN, ' ', id);
    page_addf(page, STYLE_DIM, "%4u%s", node->visits - 1, scene->arrow);
    page_addf(page, STYLE_STRONG, "%-4u ", node->visits);
    if (node->visits > 1)
        page_addf(page, STYLE_DIM, "%.2f%s",
                  score_to_real(node->rewards - scene->move.value) / (node->visits - 1),
                  scene->arrow);
    else
        page_addf(page, STYLE_DIM, "none%s", scene->arrow);
    page_addf(page, STYLE_STRONG, "%.2f\n", node_mean(node));
}

static void add_backup(Page *page, const Scene *scene, int rows)
{
    const NodeList *path = &scene->path;
    size_t room = (size_t)MAX_OF(rows - 2, 3), shown = path->count > room ? room - 1 : path->count;
    page_addf(page, STYLE_TITLE, "%12s%*s\n", "N", *scene->arrow == '-' ? 11 : 10, "Q");
    for (size_t i = 0; i < shown; i++)
        add_update(page, scene, path->at[i]);
    if (shown < path->count)
        page_addf(page, STYLE_DIM, "  and %zu more below\n", path->count - shown);

    NodeId id = path->at[path->count > 1 && scene_node(scene, path->at[1])->visits > 1];
    const Node *node = scene_node(scene, id);
    page_addf(page, STYLE_PLAIN, "Q(#%u) = (%.2f + %.2f) / %u\n", id,
              score_to_real(node->rewards - scene->move.value), score_to_real(scene->move.value),
              node->visits);
}

void figures_add(Page *page, const Scene *scene, int rows)
{
    const Node *node = scene_node(scene, scene->move.node);
    if (scene->type == SCENE_COMMIT)
        report_debates(page, scene->state, BRIEF);
    else if (is_choice(scene) && scene->state->options.selection != SELECTION_UCT)
        add_litter(page, scene, scene->parent);
    else if (is_choice(scene))
        add_choice(page, scene);
    else if (scene->fan != NODE_NONE && node->first_child != NODE_NONE)
        add_litter(page, scene, scene->fan);
    else if (scene->type == SCENE_DESCEND && scene_made(scene, scene->move.node))
        add_litter(page, scene, node->parent);
    else if (scene->type == SCENE_BACKUP)
        add_backup(page, scene, rows);
}
