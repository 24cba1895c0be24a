#include "render/chart.h"

#include "render/pieces.h"
#include "search/domains/navigation/world.h"

enum { CELL_WIDTH = 2, MARGINS = 2, TITLE_WIDTH = 30 };

int chart_width(const State *state)
{
    World world = world_at(state, NODE_ROOT);
    return world.width ? MAX_OF(world.width * CELL_WIDTH + MARGINS, TITLE_WIDTH) : 0;
}

void chart_add_title(Page *title, const State *state)
{
    unsigned steps = tree_node(&state->tree, state_start(state))->depth;
    World world = world_at(state, state_start(state));
    page_addf(title, STYLE_TITLE, " %u step%s ", steps, plural(steps));
    page_addf(title, STYLE_DIM, " @ %d,%d  G %d,%d ", world.agent.x, world.agent.y, world.goal.x,
              world.goal.y);
}

/* The part of a large world that is in sight, which keeps the agent near its middle. */
typedef struct {
    Grid *grid;
    Rect area;
    Place corner, size;
} Window;

static void put(const Window *window, Place place, Style style, const char *text)
{
    int x = place.x - window->corner.x, y = place.y - window->corner.y;
    if (x >= 0 && x < window->size.x && y >= 0 && y < window->size.y)
        grid_text(window->grid,
                  (Rect){window->area.x + x * CELL_WIDTH, window->area.y + y, CELL_WIDTH, 1}, style,
                  text);
}

static int first_shown(int middle, int shown, int all)
{
    return MAX_OF(MIN_OF(middle - shown / 2, all - shown), 0);
}

static void draw_way(const Window *window, const State *state, NodeId end, NodeId base)
{
    NodeList path = {0};
    tree_path(&state->tree, end, &path);
    for (size_t i = 0; i < path.count; i++) {
        Place here = world_place(state, path.at[i]),
              from = world_place(state, path.at[i - (i > 0)]);
        const char *arrow = here.x > from.x   ? ">"
                            : here.x < from.x ? "<"
                            : here.y > from.y ? "v"
                                              : "^";
        bool walked = tree_is_within(&state->tree, base, path.at[i]);
        put(window, here, walked ? STYLE_PLAIN : STYLE_KEY, walked ? "o" : arrow);
    }
    VEC_FREE(&path);
}

void chart_draw(Grid *grid, Rect area, const State *state, NodeId cursor)
{
    NodeId base = state_start(state);
    World world = world_at(state, base);
    Window window = {grid,
                     {area.x + 1, area.y},
                     .size = {MIN_OF((area.width - MARGINS) / CELL_WIDTH, world.width),
                              MIN_OF(area.height, world.height)}};
    window.corner = (Place){first_shown(world.agent.x, window.size.x, world.width),
                            first_shown(world.agent.y, window.size.y, world.height)};
    for (Place at = {0}; at.y < world.height; at.y++)
        for (at.x = 0; at.x < world.width; at.x++)
            put(&window, at, world_is_free(&world, at) ? STYLE_RULE : STYLE_DIM,
                world_is_free(&world, at) ? "·" : "██");
    bool pointed = cursor != base && tree_is_within(&state->tree, cursor, base) &&
                   !tree_inherited_prunes(&state->tree, cursor);
    draw_way(&window, state, pointed ? cursor : best_line_end(state), base);
    put(&window, world.goal, STYLE_BEST, "G");
    put(&window, world.agent, place_equal(world.agent, world.goal) ? STYLE_BEST : STYLE_USER, "@");

    if (area.height > world.height)
        grid_text(grid, (Rect){window.area.x, area.y + world.height, area.width - 1, 1}, STYLE_DIM,
                  "@ agent  o walked  > planned");
}
