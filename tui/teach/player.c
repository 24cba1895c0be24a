#include "tui/teach/player.h"

#include "render/teach/scene.h"
#include "search/base/clock.h"
#include "tui/app.h"
#include "tui/travel.h"

#include <limits.h>

/* A race plays in about this many frames, so many a second, however long it is. */
enum { RACE_FRAMES = 100, RACE_TEMPO = 15 };

void player_open(App *app)
{
    view_show_tree(&app->view);
    app->view.teaching.open = true;
}

/* What was guessed, tried or pointed at belongs to the frame that is being left. */
static void show_level(App *app, RolloutId rollout, int level)
{
    Teaching *teaching = &app->view.teaching;
    teaching->rollout = rollout;
    teaching->level = level;
    teaching->answered = teaching->trying = false;
    teaching->pinned = 0;
}

static void travel_a_frame(App *app, int direction)
{
    size_t from;
    do {
        from = view_position(&app->view);
        travel_to(app, history_move(&app->history, from, direction));
    } while (view_position(&app->view) != from && app->view.past && !app->state->at_frame &&
             (direction > 0 || app->state->rollouts));
}

static void move_race(App *app, int direction)
{
    Teaching *teaching = &app->view.teaching;
    size_t all = race_length(&app->view.race);
    size_t laps = teaching->playing ? all / RACE_FRAMES + 1 : 1;
    teaching->lap = direction > 0 ? MIN_OF(teaching->lap + laps, all)
                                  : teaching->lap - MIN_OF(laps, teaching->lap);
}

bool player_advance(App *app, Error *error)
{
    Teaching *teaching = &app->view.teaching;
    teaching->begun = true;
    if (app->view.race.problem) {
        move_race(app, 1);
        return true;
    }
    Scene scene = scene_glance(app->state, &app->view);
    bool deeper = scene.type == SCENE_SELECT && scene.level + 1 < scene.levels && teaching->open;
    if (scene.asking) {
        show_level(app, scene.move.rollout, scene.level);
        teaching->answered = true;
        teaching->guess = NODE_NONE;
        return true;
    }

    show_level(app, deeper ? scene.move.rollout : 0, scene.level + 1);
    if (!deeper && app->view.past)
        travel_a_frame(app, 1);
    else if (!deeper)
        return app_ask(app, (Command){COMMAND_ADVANCE, .count = 1}, error);
    return true;
}

bool player_rewind(App *app, Error *error)
{
    if (app->view.race.problem) {
        move_race(app, -1);
        return true;
    }
    Scene scene = scene_glance(app->state, &app->view);
    if (!app->state->rollouts)
        return fail(error, "this is the start");
    if (scene.type == SCENE_SELECT && scene.level) {
        show_level(app, scene.move.rollout, scene.level - 1);
    } else {
        travel_a_frame(app, -1);
        show_level(app, app->state->last_move.rollout, INT_MAX - 1);
    }
    return true;
}

bool player_is_at_end(const App *app)
{
    const State *state = app->state;
    if (app->view.race.problem)
        return app->view.teaching.lap == race_length(&app->view.race);
    return app->view.teaching.begun && !app->view.past &&
           (state->stopped != STOP_PAUSED || (app->refused && !app->asked) ||
            (state->rollouts >= state->options.rollouts && !state->open.count));
}

static bool should_stop(const App *app)
{
    const View *view = &app->view;
    if (view->teaching.playing < 0)
        return view->race.problem ? !view->teaching.lap : !app->state->rollouts;
    return (!view->teaching.open && !view->race.problem) || player_is_at_end(app);
}

/* A question holds the play until it is answered, and then the answer has its moment too. */
int player_tick(App *app)
{
    Teaching *teaching = &app->view.teaching;
    if (!teaching->playing || app->asked || app->keys.count || app->view.running)
        return -1;
    if (should_stop(app)) {
        teaching->playing = 0;
        return 0;
    }

    Scene scene = scene_glance(app->state, &app->view);
    int64_t now = clock_ms(),
            frame_ms =
                1000 / (app->view.race.problem ? RACE_TEMPO * teaching->tempo : teaching->tempo);
    if (scene.asking && teaching->playing > 0 && !app->view.race.problem)
        return -1;
    if (now < teaching->due)
        return (int)(teaching->due - now);
    teaching->due = now + frame_ms;
    app_type(app, teaching->playing > 0 ? "advance" : "rewind");
    return 0;
}

void player_place_cursor(App *app)
{
    if (!app->view.teaching.open || !app->state->tree.nodes.count)
        return;
    app->view.cursor = scene_glance(app->state, &app->view).cursor;
}

static NodeId neighbour(const Scene *scene, Motion motion)
{
    const Node *node = scene_node(scene, scene->cursor);
    bool on_path = scene_on_path(scene, scene->cursor);
    if (motion == MOVE_UP)
        return node->parent;
    if (motion == MOVE_DOWN && on_path && node->depth + 1U < scene->path.count)
        return scene->path.at[node->depth + 1];
    if (motion == MOVE_DOWN)
        return scene->cursor == scene->fan || scene->type == SCENE_AHEAD ? node->first_child
                                                                         : NODE_NONE;
    if (motion == MOVE_RIGHT || motion == MOVE_NEXT)
        return node->next_sibling;
    if ((motion == MOVE_LEFT || motion == MOVE_PREVIOUS) && node->parent != NODE_NONE)
        CHILD_EACH(child, &scene->state->tree, node->parent)
            if (scene_node(scene, child)->next_sibling == scene->cursor)
                return child;
    return NODE_NONE;
}

void player_move(App *app, Motion motion)
{
    Scene scene = scene_of(app->state, &app->view);
    NodeId id = neighbour(&scene, motion);
    if (id != NODE_NONE) {
        app->view.cursor = id;
        app->view.teaching.pinned = view_position(&app->view);
    }
    scene_free(&scene);
}
