#include "render/outline.h"

#include "render/columns.h"
#include "render/pieces.h"

#include <inttypes.h>

/* Deeper than this, a subtree is hoisted to the left edge, and the heading shows the way to it. */
enum { LEVELS_SHOWN = 8, NARROW_WIDTH = 56, SHARE_FROM_WIDTH = 100 };
enum { FOLD_AUTOMATIC, FOLD_OPEN, FOLD_SHUT };

const char *const motion_names[] = {"up",      "down",      "left", "right",  "previous", "next",
                                    "page-up", "page-down", "top",  "bottom", "best",     NULL};

int64_t motion_distance(Motion motion, int64_t rows, int64_t all)
{
    const int64_t distances[MOVE_COUNT] = {
        [MOVE_UP] = -1,          [MOVE_DOWN] = 1,   [MOVE_PAGE_UP] = -rows,
        [MOVE_PAGE_DOWN] = rows, [MOVE_TOP] = -all, [MOVE_BOTTOM] = all,
    };
    return distances[motion];
}

typedef struct {
    Sheet sheet;
    const View *view;
    const Tree *tree;
    int rows;
} Outline;

static Outline outline_new(const State *state, const View *view, int rows)
{
    Outline outline = {sheet_new(state, view->raw), view, &state->tree, rows};
    outline.sheet.sieve = &view->sieve;
    outline.sheet.cursor = view->cursor;
    return outline;
}

static bool is_open(const Outline *outline, NodeId id)
{
    const Tree *tree = outline->tree;
    NodeId cursor = outline->view->cursor;
    uint32_t fold = map_get(&outline->view->folds, id);
    if (id == NODE_ROOT || (id != cursor && tree_is_within(tree, cursor, id)))
        return true;
    if (fold != FOLD_AUTOMATIC)
        return fold == FOLD_OPEN;
    return outline->view->filter || tree->nodes.count <= (size_t)outline->rows ||
           tree_node(tree, id)->load ||
           tree_is_within(tree, outline->sheet.state->last_move.node, id) ||
           tree_is_within(tree, outline->sheet.best, id);
}

static NodeId row_below(const Outline *outline, NodeId id)
{
    NodeId next = tree_next(outline->tree, id, !is_open(outline, id));
    while (next != NODE_NONE && !sheet_shows(&outline->sheet, next))
        next = tree_next(outline->tree, next, true);
    bool within = next != NODE_NONE && tree_is_within(outline->tree, next, outline->sheet.top);
    return within ? next : NODE_NONE;
}

/* The last child in sight that comes before `before`, or NODE_NONE. */
static NodeId last_child_before(const Outline *outline, NodeId parent, NodeId before)
{
    NodeId last = NODE_NONE;
    CHILD_EACH(child, outline->tree, parent)
        if (child < before && sheet_shows(&outline->sheet, child))
            last = child;
    return last;
}

static NodeId previous_sibling(const Outline *outline, NodeId id)
{
    return id == NODE_ROOT ? NODE_NONE
                           : last_child_before(outline, tree_node(outline->tree, id)->parent, id);
}

static NodeId last_row_within(const Outline *outline, NodeId id)
{
    for (NodeId last;
         is_open(outline, id) && (last = last_child_before(outline, id, NODE_NONE)) != NODE_NONE;)
        id = last;
    return id;
}

static NodeId row_above(const Outline *outline, NodeId id)
{
    if (id == outline->sheet.top)
        return NODE_NONE;
    NodeId sibling = previous_sibling(outline, id);
    return sibling == NODE_NONE ? tree_node(outline->tree, id)->parent
                                : last_row_within(outline, sibling);
}

static bool is_call_on(const Pending *pending, NodeId id, Role role)
{
    return pending->node == id &&
           (pending->role == ROLE_VERIFIER ? ROLE_POLICY : pending->role) == role;
}

/* A step that is being written has a row of its own, under its parent. */
static int height_of(const Outline *outline, NodeId id)
{
    int height = 1;
    VEC_EACH(pending, view_pending(outline->view))
        height += is_call_on(pending, id, ROLE_POLICY);
    return height;
}

/* The node on the first row drawn, and how far above the cursor it starts. */
static NodeId first_row(const Outline *outline, int *above)
{
    int wanted = MIN_OF(outline->view->cursor_row, outline->rows - 1);
    NodeId id = outline->view->cursor;
    *above = 0;
    for (NodeId up; *above < wanted && (up = row_above(outline, id)) != NODE_NONE; id = up)
        *above += height_of(outline, up);
    return id;
}

static int rows_below(const Outline *outline, NodeId id, int most)
{
    int rows = 0;
    while (rows < most && (id = row_below(outline, id)) != NODE_NONE)
        rows++;
    return rows;
}

/* The cursor goes to the row that `target` is on now. One that is out of sight is brought to the
 * middle, or lower if that keeps the screen full. */
static void place(View *view, const Outline *outline, NodeId target)
{
    int above;
    NodeId id = first_row(outline, &above);
    int row = MIN_OF(0, view->cursor_row - above), margin = MIN_OF(2, (outline->rows - 1) / 2);
    NodeId over = row_above(outline, id);
    for (; id != NODE_NONE && id != target && row <= outline->rows; id = row_below(outline, id))
        row += height_of(outline, id);
    if (id != target)
        row =
            target == over ? 0 : outline->rows - 1 - rows_below(outline, target, outline->rows / 2);
    view->cursor = target;
    view->cursor_row = MAX_OF(margin, MIN_OF(row, outline->rows - 1 - margin));

    /* Near the top of the tree there may be fewer rows above than the margin asks for. */
    first_row(outline, &above);
    view->cursor_row = MIN_OF(view->cursor_row, above);
}

void outline_go(View *view, const State *state, int rows, NodeId id)
{
    Outline outline = outline_new(state, view, rows);
    view->follow = false;
    for (NodeId above = id; (above = tree_node(&state->tree, above)->parent) != NODE_NONE;)
        map_put(&view->folds, above, FOLD_OPEN);
    place(view, &outline, id);
}

void outline_follow(View *view, const State *state, int rows)
{
    Outline outline = outline_new(state, view, rows);
    if (view->cursor != state->last_move.node)
        place(view, &outline, state->last_move.node);
}

static NodeId walk_rows(const Outline *outline, NodeId id, int count)
{
    for (int i = 0; i < abs(count); i++) {
        NodeId next = count < 0 ? row_above(outline, id) : row_below(outline, id);
        id = next == NODE_NONE ? id : next;
    }
    return id;
}

static NodeId destination(const Outline *outline, Motion motion)
{
    NodeId id = outline->view->cursor;
    const Node *node = tree_node(outline->tree, id);
    switch (motion) {
    case MOVE_UP:
    case MOVE_DOWN:
        return walk_rows(outline, id, motion == MOVE_UP ? -1 : 1);
    case MOVE_PAGE_UP:
    case MOVE_PAGE_DOWN:
        return walk_rows(outline, id, (motion == MOVE_PAGE_UP ? -1 : 1) * (outline->rows - 1));
    case MOVE_LEFT:
        return node->parent;
    case MOVE_RIGHT:
        return sheet_first_shown(&outline->sheet, node->first_child);
    case MOVE_PREVIOUS:
        return previous_sibling(outline, id);
    case MOVE_NEXT:
        return sheet_first_shown(&outline->sheet, node->next_sibling);
    case MOVE_BOTTOM:
        return last_row_within(outline, NODE_ROOT);
    case MOVE_BEST:
        return outline->sheet.best;
    default:
        return NODE_ROOT;
    }
}

void outline_move(View *view, const State *state, int rows, Motion motion)
{
    Outline outline = outline_new(state, view, rows);
    bool foldable = view->cursor != NODE_ROOT && tree_node(outline.tree, view->cursor)->descendants;
    bool open = is_open(&outline, view->cursor);
    view->follow = false;
    if (foldable && motion == (open ? MOVE_LEFT : MOVE_RIGHT)) {
        map_put(&view->folds, view->cursor, open ? FOLD_SHUT : FOLD_OPEN);
        return;
    }
    NodeId id = destination(&outline, motion);
    if (id != NODE_NONE)
        outline_go(view, state, rows, id);
}

static void hoist(Outline *outline, Page *heading, int width)
{
    NodeList path = {0};
    tree_path(outline->tree, outline->view->cursor, &path);
    size_t shown = width < NARROW_WIDTH ? LEVELS_SHOWN / 2 : LEVELS_SHOWN, stride = shown / 2;
    size_t level =
        path.count <= shown + 1 ? 0 : (path.count - shown + stride - 2) / stride * stride;
    outline->sheet.top = path.at[level];
    size_t from = level > stride ? level - stride : 0;
    for (size_t i = from; i < level; i++)
        page_addf(heading, STYLE_DIM, "%s#%u",
                  i > from ? " > "
                  : from   ? "  under … "
                           : "  under ",
                  path.at[i]);
    VEC_FREE(&path);
}

static int64_t seconds_waited(const Outline *outline, const Pending *pending)
{
    return (outline->view->now - pending->since) / 1000;
}

/* At the right edge: a scorer at work, or how much a fold hides. */
static void add_aside(Page *aside, const Outline *outline, NodeId id, bool folded)
{
    VEC_EACH(pending, view_pending(outline->view))
        if (is_call_on(pending, id, ROLE_SCORER))
            page_addf(aside, STYLE_ACTIVE, " scoring %" PRId64 "s",
                      seconds_waited(outline, pending));
    if (folded)
        page_addf(aside, STYLE_DIM, " +%u", tree_node(outline->tree, id)->descendants);
}

static void draw_node(Grid *grid, Rect area, const Outline *outline, NodeId id)
{
    const Sheet *sheet = &outline->sheet;
    bool folded = tree_node(outline->tree, id)->descendants && !is_open(outline, id);
    Page row = {0}, aside = {0};
    page_add(&row, STYLE_STRONG, id == outline->view->cursor ? ">" : " ");
    columns_add_numbers(&row, sheet, id);
    columns_add_guides(&row, sheet, id, folded);
    page_add_node_text(&row, node_style(sheet, id), sheet->state, id, sheet->raw, true);
    add_aside(&aside, outline, id, folded);

    int room = area.width - 1 - page_width(&aside);
    grid_line(grid, (Rect){area.x, area.y, room, 1}, &row);
    grid_line(grid, (Rect){area.x + room, area.y, area.width - room, 1}, &aside);
    if (id == outline->view->cursor)
        grid_select(grid, area);
    page_free(&row);
    page_free(&aside);
}

/* A step as it streams. When it outgrows the row, its newest words stay in sight. */
static void draw_pending(Grid *grid, Rect area, const Outline *outline, const Pending *pending,
                         NodeId parent)
{
    Page row = {0}, said = {0};
    page_add(&row, STYLE_PLAIN, " ");
    columns_add_numbers(&row, &outline->sheet, NODE_NONE);
    columns_add_guides_under(&row, &outline->sheet, parent);
    page_addf(&row, STYLE_DIM, "%" PRId64 "s ", seconds_waited(outline, pending));
    int x = grid_line(grid, area, &row), room = area.width - 1 - x;

    bool silent = !pending->text || !*string_skip_space(pending->text);
    page_add_step(&said, silent ? STYLE_DIM : STYLE_ACTIVE,
                  silent ? "waiting for the model" : pending->text, outline->sheet.raw, true);
    Page tail = said;
    for (int width = page_width(&tail); width > room && tail.glyphs.count > 1; tail.glyphs.count--)
        width -= glyph_width(tail.glyphs.at++->character);
    if (tail.glyphs.at != said.glyphs.at)
        tail.glyphs.at->character = U'…';
    grid_line(grid, (Rect){area.x + x, area.y, room, 1}, &tail);
    page_free(&row);
    page_free(&said);
}

bool outline_draw(Grid *grid, Rect area, const State *state, const View *view)
{
    Outline outline = outline_new(state, view, area.height - 1);
    outline.sheet.wide = grid->width >= SHARE_FROM_WIDTH;
    Page heading = {0};
    page_add(&heading, STYLE_PLAIN, " ");
    columns_add_heading(&heading, &outline.sheet);
    hoist(&outline, &heading, area.width);
    if (state->focus != NODE_ROOT)
        page_addf(&heading, STYLE_USER, "  only #%u", state->focus);
    if (view->filter)
        page_addf(&heading, STYLE_USER, "  filter %s", view->filter);

    int above;
    NodeId id = first_row(&outline, &above);
    int row = MIN_OF(0, MIN_OF(view->cursor_row, outline.rows - 1) - above);
    int heading_width = grid_line(grid, area, &heading);
    if (id != outline.sheet.top && heading_width + 8 < area.width)
        grid_text(grid, (Rect){area.x + area.width - 7, area.y, 6, 1}, STYLE_DIM, "↑ more");
    page_free(&heading);

    for (; id != NODE_NONE && row < outline.rows; id = row_below(&outline, id)) {
        if (row++ >= 0)
            draw_node(grid, (Rect){area.x, area.y + row, area.width, 1}, &outline, id);
        VEC_EACH(pending, view_pending(view))
            if (is_call_on(pending, id, ROLE_POLICY) && row++ >= 0 && row <= outline.rows)
                draw_pending(grid, (Rect){area.x, area.y + row, area.width, 1}, &outline, pending,
                             id);
    }
    return id != NODE_NONE;
}
