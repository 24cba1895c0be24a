#include "render/chart.h"

#include "render/pieces.h"
#include "search/domains/navigation/world.h"

enum { CELL_WIDTH = 2, MARGINS = 3, LEAST_TREE_WIDTH = 44, LEAST_WIDTH = 25 };

int chart_width(const State *state, Rect area)
{
    World world = world_at(state, NODE_ROOT);
    int width = MIN_OF(MAX_OF(world.width * CELL_WIDTH + MARGINS, LEAST_WIDTH),
                       area.width - LEAST_TREE_WIDTH);
    return world.width && width >= LEAST_WIDTH ? width : 0;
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
    NodeId base = state->annex.base;
    World world = world_at(state, base);
    Window window = {grid,
                     {area.x + 2, area.y + 1},
                     .size = {MIN_OF((area.width - MARGINS) / CELL_WIDTH, world.width),
                              MIN_OF(area.height - 1, world.height)}};
    window.corner = (Place){first_shown(world.agent.x, window.size.x, world.width),
                            first_shown(world.agent.y, window.size.y, world.height)};
    grid_fill(grid, (Rect){area.x, area.y, 1, area.height}, U'│', STYLE_RULE);
    for (Place at = {0}; at.y < world.height; at.y++)
        for (at.x = 0; at.x < world.width; at.x++)
            put(&window, at, world_is_free(&world, at) ? STYLE_RULE : STYLE_DIM,
                world_is_free(&world, at) ? "·" : "██");
    bool pointed = !tree_is_within(&state->tree, base, cursor);
    draw_way(&window, state, base, base);
    draw_way(&window, state, pointed ? cursor : best_line_end(state), base);
    put(&window, world.goal, STYLE_BEST, "G");
    put(&window, world.agent, place_equal(world.agent, world.goal) ? STYLE_BEST : STYLE_USER, "@");

    Page page = {.clip = true};
    page_addf(&page, STYLE_TITLE, "Step %u", tree_node(&state->tree, base)->depth);
    page_addf(&page, STYLE_DIM, "  @ %d,%d  G %d,%d%s\n", world.agent.x, world.agent.y,
              world.goal.x, world.goal.y,
              window.size.x < world.width || window.size.y < world.height ? " …" : "");
    grid_page(grid, (Rect){window.area.x, area.y, area.width - 2, 1}, &page, 0);
    if (area.height > world.height + 1)
        grid_text(grid, (Rect){window.area.x, window.area.y + world.height, area.width - 2, 1},
                  STYLE_DIM, "o walked  > planned");
    page_free(&page);
}
