/* The path of the scene, with each of its nodes among its siblings:
 *
 *                    #0                       A node has two lines, and a box if there is room for
 *                  N7 Q.56                    every level to have them. Levels that do not fit go
 *         ┏━━━━━━━━━━╃──────────┐ +2          from the top, and are counted there.
 *     #1 9-4      #2 4+7     #3 9/7
 *     N4 Q.75    N2 Q.35 ▾  untried
 */
#include "render/teach/scene.h"

#include "render/pieces.h"

#include <string.h>
#include <uchar.h>

enum { LEAST_SLOT = 11, MOST_SLOT = 19, LEAST_BOXED_SLOT = 14, LEAST_LEVELS = 4 };

typedef enum { NO_LINE, LIGHT, HEAVY } Stroke;

typedef struct {
    Grid *grid;
    Rect area;
    const Scene *scene;
    bool boxed;
    int slot, node_rows;
    size_t most;
} Diagram;

static uint32_t joint(const Grid *grid, Stroke up, Stroke right, Stroke down, Stroke left)
{
    static const char32_t joints[] = U" ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳"
                                     U"╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈"
                                     U"╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";
    if (!grid->ascii)
        return joints[((up * 3 + right) * 3 + down) * 3 + left];
    if (!up && !down)
        return left == HEAVY ? '=' : '-';
    return left || right ? (up == HEAVY || down == HEAVY ? '*' : '+') : up == HEAVY ? '*' : '|';
}

static void put_centred(const Diagram *diagram, int centre, int y, int room, const Page *line,
                        bool selected)
{
    int width = MIN_OF(page_width(line), room);
    Rect place = {centre - width / 2, y, width, 1};
    grid_line(diagram->grid, place, line);
    if (selected)
        grid_select(diagram->grid, place);
}

static bool is_playout(const Scene *scene, NodeId id)
{
    return scene->type > SCENE_AHEAD &&
           scene_node(scene, id)->depth > scene_node(scene, scene->leaf)->depth;
}

static Style path_style(const Scene *scene, NodeId id)
{
    return scene->type == SCENE_BACKUP ? STYLE_BEST
           : is_playout(scene, id)     ? STYLE_USER
                                       : STYLE_KEY;
}

/* The move of a puzzle's step, without its spaces; of any other step, whatever follows its last =.
 * It is left out if it does not fit. */
static void add_gist(Page *line, Style style, const Node *node, int room, bool with_result)
{
    const char *left = strstr(node->text, " (left:"), *result = strrchr(node->text, '=');
    Text gist = {0};
    if (left && result && result < left) {
        for (const char *at = node->text; at < (with_result ? left : result); at++)
            text_add_bytes(&gist, at, !is_space(*at));
    }
    if (!gist.length || (int)gist.length > room) {
        text_clear(&gist);
        result = result ? string_skip_space(result + 1) : node->answer;
        if (result && is_digit(*result))
            text_addf(&gist, "=%.*s", (int)strspn(result, "0123456789/.,"), result);
        text_truncate(&gist, gist.length - (gist.length && !is_digit(gist.data[gist.length - 1])));
    }
    if (gist.length && (int)gist.length <= room)
        page_addf(line, style, "%s%s", line->glyphs.count ? " " : "", gist.data);
    text_free(&gist);
}

static void add_target(Page *line, Style style, const State *state)
{
    const char *equals = strrchr(state_problem(state), '=');
    if (equals && string_starts(state->domain, "countdown"))
        page_addf(line, style, "make%s", equals + 1);
}

static void add_short(Page *line, Style style, const char *label, double figure)
{
    char *digits = string_format(figure < 0.995 ? "%.2f" : "%.1f", figure);
    page_addf(line, style, "%s%s", label, digits + (*digits == '0'));
    free(digits);
}

static void add_standing(Page *line, const Scene *scene, const Node *node, Style style,
                         bool on_path, bool unfolded)
{
    bool unjudged = scene->type == SCENE_EXPAND && !node->evaluated;
    if (node->visits) {
        page_add(line, style, "N");
        page_add_count(line, style, node->visits);
        add_short(line, style, " Q", node_mean(node));
    } else if (node->end == END_SOLVED || node->end == END_DEAD) {
        page_add(line, node->end == END_SOLVED ? STYLE_BEST : style,
                 node->end == END_SOLVED ? "solved" : "misses");
    } else if (node->score != SCORE_NONE) {
        add_short(line, node->prunes ? STYLE_BAD : style, "PRM ", score_to_real(node->score));
    } else {
        page_add(line, style,
                 node_pruned_by(node, PRUNE_TWIN) ? "repeat"
                 : node->prunes                   ? "pruned"
                 : unjudged                       ? "new"
                 : on_path                        ? "N0"
                                                  : "untried");
    }
    if (node->prunes && (node->visits || node->score != SCORE_NONE))
        page_add(line, STYLE_BAD, " x");
    else if (!unfolded && node->descendants)
        page_add(line, STYLE_DIM, " ▾");
}

static void draw_box(const Diagram *diagram, int centre, int y, Stroke stroke, Style style)
{
    const Grid *grid = diagram->grid;
    int left = centre - (diagram->slot - 2) / 2, right = centre + (diagram->slot - 2) / 2;
    for (int row = 0; row < diagram->node_rows; row++) {
        bool top = row == 0, bottom = row == diagram->node_rows - 1;
        for (int x = left; x <= right; x += top || bottom ? 1 : right - left) {
            Stroke side = x == left || x == right ? stroke : NO_LINE,
                   flat = top || bottom ? stroke : NO_LINE;
            grid_put(diagram->grid, x, y + row,
                     joint(grid, top ? NO_LINE : side, x < right ? flat : NO_LINE,
                           bottom ? NO_LINE : side, x > left ? flat : NO_LINE),
                     style);
        }
    }
}

static void draw_node(const Diagram *diagram, NodeId id, int centre, int y, bool on_path)
{
    const Scene *scene = diagram->scene;
    const Node *node = scene_node(scene, id);
    bool fresh = scene->fan == node->parent && scene_made(scene, id);
    bool unfolded = on_path && (id == scene->fan || id != scene->path.at[scene->path.count - 1]);
    Style style = on_path        ? STYLE_STRONG
                  : fresh        ? STYLE_ACTIVE
                  : node->closed ? STYLE_DIM
                                 : STYLE_PLAIN;
    int room = diagram->slot - (diagram->boxed ? 4 : 1);
    Page line = {0};
    if (diagram->boxed)
        draw_box(diagram, centre, y, on_path ? HEAVY : LIGHT,
                 on_path ? path_style(scene, id)
                 : fresh ? STYLE_ACTIVE
                         : STYLE_RULE);

    page_addf(&line, on_path ? path_style(scene, id) : style, diagram->boxed ? " #%u " : "#%u", id);
    if (id != NODE_ROOT && !diagram->boxed)
        add_gist(&line, style, node, room - page_width(&line) - 1, false);
    put_centred(diagram, centre, y++, room, &line, id == scene->cursor);
    if (diagram->boxed) {
        page_clear(&line);
        if (id != NODE_ROOT && (strstr(node->text, " (left:") || node->end >= END_SOLVED))
            add_gist(&line, style, node, room, true);
        else if (id == NODE_ROOT && (int)strlen(node->text) > room)
            add_target(&line, style, scene->state);
        if (!line.glyphs.count)
            page_add_step(&line, style, node->text, false, true);
        put_centred(diagram, centre, y++, room, &line, false);
    }
    page_clear(&line);
    add_standing(&line, scene, node, style, on_path, unfolded);
    put_centred(diagram, centre, y, room, &line, false);
    page_free(&line);
}

/* The lines from a parent at `from` to its children. `to` is the path's child, or -1. */
static void draw_lines(const Diagram *diagram, int y, int from, int first, size_t count, int to,
                       NodeId child)
{
    int last = first + ((int)count - 1) * diagram->slot, low = MIN_OF(from, to),
        high = MAX_OF(from, to);
    int start = MIN_OF(first, from), end = MAX_OF(last, from);
    for (int x = start; x <= end; x++) {
        bool heavy = to >= 0 && x >= low && x <= high;
        bool drop = x >= first && x <= last && (x - first) % diagram->slot == 0;
        Stroke up = x != from ? NO_LINE
                    : heavy   ? HEAVY
                              : LIGHT,
               down = !drop     ? NO_LINE
                      : x == to ? HEAVY
                                : LIGHT;
        Stroke left = x == start ? NO_LINE : heavy && x > low ? HEAVY : LIGHT;
        Stroke right = x == end ? NO_LINE : heavy && x < high ? HEAVY : LIGHT;
        uint32_t character = joint(diagram->grid, up, right, down, left);
        if (heavy && is_playout(diagram->scene, child) && (from == to || (x != from && x != to)))
            character = from == to && !left == !right ? U'╏' : up || down ? character : U'╍';
        grid_put(diagram->grid, x, y, character,
                 heavy ? path_style(diagram->scene, child) : STYLE_RULE);
    }
}

/* Returns the column of the path's child. */
static int draw_children(const Diagram *diagram, NodeId parent, NodeId on_path, int from, int y)
{
    Siblings siblings = scene_siblings(diagram->scene, parent, diagram->most);
    Rect area = diagram->area;
    int span = ((int)siblings.count - 1) * diagram->slot, to = -1;
    int first = MIN_OF(from - span / 2, area.x + area.width - 1 - diagram->slot / 2 - span);
    first = MAX_OF(first, area.x + diagram->slot / 2);
    for (size_t i = 0; i < siblings.count; i++) {
        int centre = first + (int)i * diagram->slot;
        to = siblings.ids[i] == on_path ? centre : to;
        draw_node(diagram, siblings.ids[i], centre, y + 1, siblings.ids[i] == on_path);
    }
    Stroke stem = to < 0 ? LIGHT : HEAVY;
    if (diagram->boxed && !diagram->grid->ascii)
        grid_put(diagram->grid, from, y - 1, joint(diagram->grid, NO_LINE, HEAVY, stem, HEAVY),
                 path_style(diagram->scene, parent));
    draw_lines(diagram, y, from, first, siblings.count, to, on_path);

    Page more = {0};
    int x = MAX_OF(first + span, from) + 1;
    page_add(&more, STYLE_PLAIN, " +");
    page_add_count(&more, STYLE_PLAIN, (int64_t)siblings.hidden);
    page_add(&more, STYLE_DIM, page_width(&more) + x + 5 <= area.x + area.width ? " more" : "");
    if (siblings.hidden)
        grid_line(diagram->grid, (Rect){x, y, area.x + area.width - x, 1}, &more);
    page_free(&more);
    return to;
}

void diagram_draw(Grid *grid, Rect area, const Scene *scene)
{
    const NodeList *path = &scene->path;
    Diagram diagram = {grid, area, scene,
                       .most = (size_t)MIN_OF(area.width / LEAST_SLOT, SCENE_SIBLINGS)};
    int tallest = MAX_OF((int)scene->state->tree.deepest + 1, LEAST_LEVELS);
    diagram.slot = MIN_OF(area.width / (int)diagram.most, MOST_SLOT);
    diagram.boxed = diagram.slot >= LEAST_BOXED_SLOT && tallest * 5 - 1 <= area.height;
    diagram.node_rows = diagram.boxed ? 4 : 2;

    bool fanned =
        scene->fan != NODE_NONE && scene_node(scene, scene->fan)->first_child != NODE_NONE;
    int levels = (int)path->count + fanned, y = area.y, centre = area.x + area.width / 2;
    int pitch = diagram.node_rows + 1,
        top = levels * pitch - 1 > area.height ? levels - area.height / pitch : 0;
    if (top) {
        Page note = {0};
        page_addf(&note, STYLE_DIM, "↑ %d level%s above", top, plural((uint64_t)top));
        put_centred(&diagram, centre, y++, area.width, &note, false);
        page_free(&note);
    }
    draw_node(&diagram, path->at[top], centre, y, true);
    for (size_t depth = (size_t)top + 1; depth < (size_t)levels; depth++, y += pitch)
        centre = draw_children(&diagram, path->at[depth - 1],
                               depth < path->count ? path->at[depth] : NODE_NONE, centre,
                               y + diagram.node_rows);
}
