#include "search/domains/navigation/world.h"

#include <string.h>

#define OBSTACLE_SHARE 0.25

enum { LEAST_SIDE = 3, USUAL_WIDTH = 14, USUAL_HEIGHT = 9 };

const Heading headings[HEADING_COUNT] = {
    {"up", {0, -1}}, {"right", {1, 0}}, {"down", {0, 1}}, {"left", {-1, 0}}};

bool world_is_free(const World *world, Place place)
{
    return place.x >= 0 && place.x < world->width && place.y >= 0 && place.y < world->height &&
           !(world->blocked[place.y] >> place.x & 1);
}

static void block(World *world, Place place)
{
    world->blocked[place.y] |= UINT64_C(1) << place.x;
}

/* Only posing asks this. The search is never told the way. */
static bool can_be_crossed(World flooded)
{
    VEC(Place) edge = {0};
    VEC_PUSH(&edge, flooded.agent);
    while (edge.count) {
        Place from = edge.at[--edge.count];
        for (int i = 0; i < HEADING_COUNT; i++) {
            Place next = place_beyond(from, &headings[i]);
            if (!world_is_free(&flooded, next))
                continue;
            block(&flooded, next);
            VEC_PUSH(&edge, next);
        }
    }
    VEC_FREE(&edge);
    return !world_is_free(&flooded, flooded.goal);
}

static World make_up(int width, int height, Random *random)
{
    World world = {width, height};
    world.agent = (Place){0, (int)random_below(random, (uint32_t)height)};
    world.goal = (Place){width - 1, (int)random_below(random, (uint32_t)height)};
    for (Place at = {0}; at.y < height; at.y++)
        for (at.x = 0; at.x < width; at.x++)
            if (random_unit(random) < OBSTACLE_SHARE && !place_equal(at, world.agent) &&
                !place_equal(at, world.goal))
                block(&world, at);
    return world;
}

bool world_pose(const char *typed, World *world, Error *error)
{
    typed = string_skip_space(typed);
    if (*typed && !is_digit(*typed))
        return world_parse(typed, world, error) &&
               (can_be_crossed(*world) || fail(error, "obstacles wall A off from G"));
    char *at = (char *)typed;
    long width = *typed ? strtol(typed, &at, 10) : USUAL_WIDTH;
    long height = *at == 'x' ? strtol(at + 1, &at, 10) : *typed ? 0 : USUAL_HEIGHT;
    Random random = {*string_skip_space(at) ? strtoull(at, &at, 10) : 1};
    if (*string_skip_space(at) || MIN_OF(width, height) < LEAST_SIDE ||
        MAX_OF(width, height) > WORLD_MOST_SIDE)
        return fail(error,
                    "a world is a size from %dx%d to %dx%d and perhaps a number, as \"14x9 3\"; or "
                    "rows of . # A and G",
                    LEAST_SIDE, LEAST_SIDE, WORLD_MOST_SIDE, WORLD_MOST_SIDE);
    do
        *world = make_up((int)width, (int)height, &random);
    while (!can_be_crossed(*world));
    return true;
}

bool world_parse(const char *text, World *world, Error *error)
{
    static const char between[] = "/\r\n\t ";
    int agents = 0, goals = 0;
    *world = (World){0};
    for (const char *row = text; *(row += strspn(row, between)); world->height++) {
        size_t width = strspn(row, ".#AG");
        if (row[width] && !strchr(between, row[width]))
            return fail(error, "row %d of the world may hold only . # A and G", world->height + 1);
        if (width > WORLD_MOST_SIDE || world->height == WORLD_MOST_SIDE)
            return fail(error, "a world is at most %d cells each way", WORLD_MOST_SIDE);
        if (world->height && (int)width != world->width)
            return fail(error, "row %d of the world is not as long as the first",
                        world->height + 1);
        world->width = (int)width;
        for (Place at = {0, world->height}; at.x < world->width; at.x++, row++) {
            if (*row == '#')
                block(world, at);
            world->agent = *row == 'A' && ++agents ? at : world->agent;
            world->goal = *row == 'G' && ++goals ? at : world->goal;
        }
    }
    return (agents == 1 && goals == 1) || fail(error, "a world needs one A and one G");
}

void world_add(Text *text, const World *world)
{
    for (Place at = {0}; at.y < world->height; at.y++) {
        text_add(text, at.y ? "/" : "");
        for (at.x = 0; at.x < world->width; at.x++)
            text_add(text, place_equal(at, world->agent)  ? "A"
                           : place_equal(at, world->goal) ? "G"
                           : world_is_free(world, at)     ? "."
                                                          : "#");
    }
}

static World parse_or_empty(const char *text)
{
    World world;
    Error ignored;
    return world_parse(text, &world, &ignored) ? world : (World){0};
}

World world_at(const State *state, NodeId id)
{
    const char *text = state_problem(state);
    if (!string_equal(state->domain, "navigation"))
        return (World){0};
    VEC_EACH(event, &state->annex.events)
        if (event->type == EVENT_WORLD && tree_is_within(&state->tree, id, event->node))
            text = event->text;
    World world = parse_or_empty(text);
    world.agent = world_place(state, id);
    return world;
}

Place world_place(const State *state, NodeId id)
{
    const char *text = tree_node(&state->tree, id)->text, *digits = strpbrk(text, "0123456789");
    if (id == NODE_ROOT || !digits)
        return parse_or_empty(text).agent;
    char *comma;
    unsigned long x = strtoul(digits, &comma, 10), y = *comma ? strtoul(comma + 1, NULL, 10) : 0;
    return (Place){(int)MIN_OF(x, WORLD_MOST_SIDE), (int)MIN_OF(y, WORLD_MOST_SIDE)};
}
