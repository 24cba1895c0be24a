#include "render/teach/scene.h"

/* The user's latest edit, or else the latest commit, if no rollout has moved since. `*last` is the
 * event that decided. */
static const char *edit_since_move(const View *view, Event *last)
{
    for (size_t at = view->history ? view_position(view) : 0; at--;) {
        *last = tape_at(&view->history->events, at);
        if (event_is_move(last) || last->type == EVENT_COMMIT)
            break;
        if (last->type == EVENT_EDIT || last->type == EVENT_REDO || last->type == EVENT_UNDO)
            return last->type == EVENT_UNDO ? "undo" : last->text;
    }
    return NULL;
}

static void show_choice(Scene *scene)
{
    if (scene->trying || scene->type == SCENE_AHEAD)
        scene->taken = priority_choice(scene->state, scene->parent, scene->sight);
    bool open = scene->taken == NODE_NONE || scene->asking;
    scene->fan = open ? scene->parent : scene->taken;
    tree_path(&scene->state->tree, scene->fan, &scene->path);
}

/* Each node on the way that had children to choose among is a level. */
static void show_selection(Scene *scene, const View *view)
{
    const Teaching *teaching = &view->teaching;
    const NodeList *path = &scene->path;
    bool bare = scene_node(scene, scene->move.node)->first_child == NODE_NONE;
    bool current = teaching->rollout == scene->move.rollout;
    NodeId base = scene->state->annex.base;
    int top = tree_is_within(&scene->state->tree, scene->move.node, base)
                  ? scene_node(scene, base)->depth
                  : 0;
    scene->levels = MAX_OF((int)path->count - bare - top, 1);
    scene->level = current ? MIN_OF(teaching->level, scene->levels - 1) : 0;
    size_t at = (size_t)top + (size_t)scene->level;
    scene->parent = path->at[at];
    scene->taken = at + 1 < path->count ? path->at[at + 1] : NODE_NONE;
    scene->sight.discount = scene->move.node;

    bool choosy = teaching->guessing && scene->state->options.selection == SELECTION_UCT &&
                  scene_node(scene, scene->parent)->first_child != NODE_NONE;
    scene->answered =
        choosy && current && teaching->answered && teaching->guess != NODE_NONE && !scene->trying;
    scene->asking = choosy && !(current && teaching->answered) && !view->running;
    scene->trying &= !scene->asking;
    scene->sight.c = scene->trying ? scene->sight.c : scene->state->options.c;
    scene->guess = teaching->guess;
    show_choice(scene);
}

static SceneType type_of(EventType move)
{
    switch (move) {
    case EVENT_SELECT:
        return SCENE_SELECT;
    case EVENT_EXPAND:
        return SCENE_EXPAND;
    case EVENT_EVALUATE:
        return SCENE_SCORE;
    case EVENT_DESCEND:
        return SCENE_DESCEND;
    case EVENT_BACKUP:
        return SCENE_BACKUP;
    default:
        return move == EVENT_ABANDON ? SCENE_ABANDON : SCENE_START;
    }
}

static Phase phase_of(const Scene *scene)
{
    static const Phase phases[] = {
        [SCENE_START] = PHASE_COUNT,    [SCENE_SELECT] = PHASE_SELECT,
        [SCENE_AHEAD] = PHASE_COUNT,    [SCENE_EXPAND] = PHASE_EXPAND,
        [SCENE_SCORE] = PHASE_EVALUATE, [SCENE_DESCEND] = PHASE_EVALUATE,
        [SCENE_BACKUP] = PHASE_BACKUP,  [SCENE_ABANDON] = PHASE_COUNT,
        [SCENE_COMMIT] = PHASE_COUNT,
    };
    bool playing_out = scene->type == SCENE_EXPAND && scene->move.node != scene->leaf;
    return playing_out ? PHASE_EVALUATE : phases[scene->type];
}

/* The user's cursor, if they have put it on a node that can be drawn since the scene began. */
static NodeId cursor_of(const Scene *scene, const View *view)
{
    NodeId end = scene->path.at[scene->path.count - 1], cursor = view->cursor;
    if (view->teaching.pinned != view_position(view) || cursor >= scene->state->tree.nodes.count)
        return end;
    NodeId parent = scene_node(scene, cursor)->parent;
    bool drawn = parent == NODE_NONE || parent == scene->fan ||
                 (parent != end && tree_is_within(&scene->state->tree, end, parent));
    return drawn ? cursor : end;
}

Scene scene_of(const State *state, const View *view)
{
    const Teaching *teaching = &view->teaching;
    Scene scene = {state,
                   type_of(state->last_move.type),
                   .move = state->last_move,
                   .arrow = view->ascii ? "->" : "→",
                   .leaf = state->last_leaf,
                   .fan = NODE_NONE,
                   .sight = {teaching->trying ? teaching->c : state->options.c, NODE_NONE},
                   .trying = teaching->trying};
    Event last = {0};
    scene.edit = edit_since_move(view, &last);
    if (last.type == EVENT_COMMIT && !scene.trying) {
        scene.type = SCENE_COMMIT;
        scene.move = last;
        scene.leaf = last.node;
    }
    tree_path(&state->tree, scene.move.node, &scene.path);

    bool grown = state->tree.nodes.count > 1;
    bool selecting = scene.type == SCENE_SELECT && !scene.edit;
    if (grown && !selecting && (scene.edit || scene.trying || scene.type == SCENE_START)) {
        scene.type = SCENE_AHEAD;
        bool pointed = teaching->pinned == view_position(view) && view->cursor != NODE_ROOT &&
                       view->cursor < state->tree.nodes.count;
        scene.parent = pointed ? scene_node(&scene, view->cursor)->parent : state_start(state);
        scene.leaf = NODE_NONE;
        show_choice(&scene);
    } else if (scene.type == SCENE_SELECT) {
        show_selection(&scene, view);
    } else if (scene.type == SCENE_EXPAND || scene.type == SCENE_SCORE) {
        scene.fan = scene.move.node;
    }
    scene.phase = phase_of(&scene);
    scene.cursor = cursor_of(&scene, view);
    return scene;
}

void scene_free(Scene *scene)
{
    VEC_FREE(&scene->path);
}

Scene scene_glance(const State *state, const View *view)
{
    Scene scene = scene_of(state, view);
    scene_free(&scene);
    return scene;
}

bool scene_made(const Scene *scene, NodeId id)
{
    return id != NODE_ROOT && scene->type > SCENE_AHEAD && scene->move.rollout &&
           scene_node(scene, id)->rollout == scene->move.rollout;
}

bool scene_on_path(const Scene *scene, NodeId id)
{
    size_t depth = scene_node(scene, id)->depth;
    return depth < scene->path.count && scene->path.at[depth] == id;
}

/* The rank decides, and within it the priority. */
static bool matters_more(const Scene *scene, NodeId a, NodeId b)
{
    int ranks[2];
    for (int i = 0; i < 2; i++) {
        NodeId id = i ? b : a;
        bool chosen = scene_on_path(scene, id) || (scene->asking && id == scene->taken);
        bool picked = id == scene->cursor || (scene->answered && id == scene->guess);
        ranks[i] = chosen                  ? 4
                   : picked                ? 3
                   : scene_made(scene, id) ? 2
                                           : !scene_node(scene, id)->closed;
    }
    if (ranks[0] != ranks[1])
        return ranks[0] > ranks[1];
    return priority_seen(scene->state, a, scene->sight).total >
           priority_seen(scene->state, b, scene->sight).total;
}

/* Children come oldest first, and each pushes out the one that matters least. */
Siblings scene_siblings(const Scene *scene, NodeId parent, size_t most)
{
    Siblings siblings = {0};
    CHILD_EACH(child, &scene->state->tree, parent) {
        if (siblings.count == most) {
            size_t least = 0;
            for (size_t i = 1; i < most; i++)
                least = matters_more(scene, siblings.ids[i], siblings.ids[least]) ? least : i;
            siblings.hidden++;
            if (!matters_more(scene, child, siblings.ids[least]))
                continue;
            alloc_remove(siblings.ids, &siblings.count, &siblings.ids[least], sizeof(NodeId));
        }
        siblings.ids[siblings.count++] = child;
    }
    return siblings;
}
