/* A grid of cells, with an agent and a goal. As text it is its rows, between slashes or on lines of
 * their own:
 *
 *     A..#..
 *     .#....      A the agent, G the goal, # an obstacle
 *     ...#.G
 */
#pragma once

#include "search/base/random.h"
#include "search/core/state.h"

enum { WORLD_MOST_SIDE = 40, HEADING_COUNT = 4 };

typedef struct {
    int x, y;
} Place;

typedef struct {
    int width, height;
    uint64_t blocked[WORLD_MOST_SIDE]; /* a bit for each cell of a row */
    Place agent, goal;
} World;

typedef struct {
    const char *name;
    Place change;
} Heading;

extern const Heading headings[HEADING_COUNT];

static inline bool place_equal(Place a, Place b)
{
    return a.x == b.x && a.y == b.y;
}

static inline int place_distance(Place a, Place b)
{
    return abs(a.x - b.x) + abs(a.y - b.y);
}

static inline Place place_beyond(Place from, const Heading *heading)
{
    return (Place){from.x + heading->change.x, from.y + heading->change.y};
}

bool world_is_free(const World *world, Place place);

/* Reads a drawn world, or makes up a crossable one from a size and a number, as "14x9 3". */
bool world_pose(const char *typed, World *world, Error *error);

bool world_parse(const char *text, World *world, Error *error);
void world_add(Text *text, const World *world);

/* The world as the search last saw it on the way to a node, with the agent at that node. It has no
 * cells if the state is not of this domain. */
World world_at(const State *state, NodeId id);

/* Where a step such as "right to 4,3" ends, or at the root, where the agent began. */
Place world_place(const State *state, NodeId id);
