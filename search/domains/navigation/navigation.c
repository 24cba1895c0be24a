#include "search/domains/navigation/navigation.h"

#include "search/base/hash.h"
#include "search/base/words.h"
#include "search/domains/navigation/world.h"

/* The chance that the goal moves after a step. */
#define RESTLESSNESS 0.3

/* The most that a rollout can earn without reaching the goal. */
#define SHORT_OF_GOAL 0.9

static bool pose(const char *typed, Text *problem, Error *error)
{
    World world;
    if (!world_pose(typed, &world, error))
        return false;
    world_add(problem, &world);
    return true;
}

static void describe(const char *problem, Text *text)
{
    World world;
    Error ignored;
    world_parse(problem, &world, &ignored);
    text_addf(text, "From %d,%d, reach a goal that starts at %d,%d and moves.", world.agent.x,
              world.agent.y, world.goal.x, world.goal.y);
}

/* The goal is in the key, so that a step planned for its old place is no longer the same step. */
static Step step_towards(const World *world, const Heading *heading, size_t changes)
{
    Place to = place_beyond(world->agent, heading);
    Step step = {.end = place_equal(to, world->goal) ? END_PLANNED : END_NONE};
    text_addf(&step.text, "%s to %d,%d", heading->name, to.x, to.y);
    step.key = hash_mix(words_key(step.text.data), changes);
    return step;
}

static size_t count_changes(const State *state, NodeId id)
{
    size_t count = 0;
    VEC_EACH(event, &state->annex.events)
        count += event->type == EVENT_WORLD && tree_is_within(&state->tree, id, event->node);
    return count;
}

static bool propose(const State *state, NodeId parent, Random *random, StepList *steps)
{
    World world = world_at(state, parent);
    size_t changes = count_changes(state, parent);
    uint32_t first = random_below(random, HEADING_COUNT);
    for (uint32_t i = 0; i < HEADING_COUNT; i++) {
        const Heading *heading = &headings[(first + i) % HEADING_COUNT];
        if (!world_is_free(&world, place_beyond(world.agent, heading)))
            continue;
        Step step = step_towards(&world, heading, changes);
        if (tree_child_with_key(&state->tree, parent, step.key) == NODE_NONE)
            VEC_PUSH(steps, step);
        else
            step_free(&step);
    }
    return true;
}

static bool accept_step(const State *state, NodeId parent, const char *text, Step *step,
                        Error *error)
{
    World world = world_at(state, parent);
    for (const Heading *heading = headings; heading < headings + HEADING_COUNT; heading++) {
        if (!string_starts(string_skip_space(text), heading->name))
            continue;
        if (!world_is_free(&world, place_beyond(world.agent, heading)))
            return fail(error, "the way %s is blocked", heading->name);
        *step = step_towards(&world, heading, count_changes(state, parent));
        return true;
    }
    return fail(error, "a step is up, down, left or right");
}

/* The goal's dice depend on the world and the time alone, so every method meets the same luck. */
static void act(const State *state, NodeId id, Text *answer, Text *changed)
{
    World world = world_at(state, id);
    unsigned steps = tree_node(&state->tree, id)->depth;
    if (place_equal(world.agent, world.goal)) {
        text_addf(answer, "%u step%s", steps, plural(steps));
        return;
    }
    Random random = {words_caseless_key(state_problem(state)), steps};
    Place next = place_beyond(world.goal, &headings[random_below(&random, HEADING_COUNT)]);
    if (random_unit(&random) >= RESTLESSNESS || !world_is_free(&world, next) ||
        place_equal(next, world.agent))
        return;
    world.goal = next;
    world_add(changed, &world);
}

/* From 0, for walking straight away from the goal, to 1 for walking straight to it. Obstacles are
 * left out of the distance, so it can mislead. */
static double nearness(const State *state, NodeId id)
{
    NodeId start =
        tree_is_within(&state->tree, id, state_start(state)) ? state_start(state) : NODE_ROOT;
    World world = world_at(state, id);
    int steps = tree_node(&state->tree, id)->depth - tree_node(&state->tree, start)->depth;
    int left = place_distance(world.agent, world.goal);
    double gain = place_distance(world_place(state, start), world.goal) - left;
    return (left ? SHORT_OF_GOAL : 1) * (1 + gain / MAX_OF(steps, 1)) / 2;
}

/* A feature's key is its number here. Sessions store keys, so only ever add to the end. */
enum { NEARS = 1, TURNS_BACK, RETURNS, GOES_STRAIGHT, ENTERS_POCKET, FEATURE_END };

static const char *pattern_name(uint64_t key)
{
    static const char *const names[FEATURE_END] = {
        [NEARS] = "nears the goal",           [TURNS_BACK] = "turns straight back",
        [RETURNS] = "returns to an old cell", [GOES_STRAIGHT] = "keeps its heading",
        [ENTERS_POCKET] = "enters a pocket",
    };
    return key < FEATURE_END ? names[key] : NULL;
}

static Patterns patterns(const State *state, NodeId id)
{
    World world = world_at(state, id);
    NodeId above = tree_node(&state->tree, id)->parent;
    Place here = world.agent, from = world_place(state, above);
    bool holds[FEATURE_END] = {[NEARS] = place_distance(here, world.goal) <
                                         place_distance(from, world.goal)};
    for (int back = 2; (above = tree_node(&state->tree, above)->parent) != NODE_NONE; back++) {
        Place then = world_place(state, above);
        holds[back == 2 ? TURNS_BACK : RETURNS] |= place_equal(then, here);
        holds[GOES_STRAIGHT] |=
            back == 2 && place_distance(then, here) == 2 && (then.x == here.x || then.y == here.y);
    }
    int exits = 0;
    for (int i = 0; i < HEADING_COUNT; i++)
        exits += world_is_free(&world, place_beyond(here, &headings[i]));
    holds[ENTERS_POCKET] = exits == 1;

    Patterns found = {0};
    for (uint64_t key = NEARS; key < FEATURE_END; key++)
        if (holds[key])
            found.keys[found.count++] = key;
    return found;
}

const Domain navigation_domain = {
    .name = "navigation",
    .sort = IN_WORLDS,
    .settings = (const Setting[]){{"rollouts", "2000"},
                                  {"parallel", "1"},
                                  {"c", "0.3"},
                                  {"depth", "40"},
                                  {"max-expansions", "0"},
                                  {"near-miss", "on"},
                                  {"commit", "12"},
                                  {"horizon", "8"},
                                  {NULL, NULL}},
    .scorers = "none",
    .exact = true,
    .pose = pose,
    .describe = describe,
    .same_answer = string_equal,
    .accept = accept_step,
    .propose = propose,
    .act = act,
    .patterns = patterns,
    .pattern_name = pattern_name,
    .nearness = nearness,
};
