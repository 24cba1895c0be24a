#include "search/domains/countdown/countdown.h"

#include "search/domains/countdown/features.h"
#include "search/domains/countdown/play.h"
#include "search/domains/countdown/propose.h"

static bool pose(const char *typed, Text *problem, Error *error)
{
    Puzzle puzzle;
    if (!puzzle_parse(typed, &puzzle, error))
        return false;
    puzzle_add_numbers(problem, &puzzle);
    text_add(problem, " = ");
    fraction_add(problem, puzzle.target, false);
    return true;
}

static void describe(const char *problem, Text *text)
{
    Puzzle puzzle;
    Error ignored;
    puzzle_parse(problem, &puzzle, &ignored);
    text_add(text, "Make ");
    fraction_add(text, puzzle.target, false);
    text_add(text, " from ");
    puzzle_add_numbers(text, &puzzle);
    text_add(text, " with + - * /, using each number once.");
}

/* Every solution is right, and each expression is its own answer. */
static bool same_answer(const char *a, const char *b)
{
    return string_equal(a, b);
}

static Patterns patterns(const State *state, NodeId id)
{
    Puzzle after = puzzle_at(state, id);
    Move move;
    if (!move_parse(tree_node(&state->tree, id)->text, &move))
        return (Patterns){0};
    return features_patterns(&move, &after);
}

/* The lesser of the result and the target, over the greater. */
static double nearness(const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    Puzzle puzzle = puzzle_at(state, NODE_ROOT);
    Move move;
    if (node->end != END_DEAD || node->score == 0 || !move_parse(node->text, &move))
        return node->end == END_SOLVED;
    double result = fraction_real(move.result), target = fraction_real(puzzle.target);
    return MIN_OF(MIN_OF(result, target) / MAX_OF(result, target), 0.99);
}

static void describe_state(const State *state, NodeId id, bool solvable, Text *lesson)
{
    Puzzle puzzle = puzzle_at(state, id);
    puzzle_add_numbers(lesson, &puzzle);
    text_add(lesson, solvable ? " can make " : " cannot make ");
    fraction_add(lesson, puzzle.target, false);
}

const Domain countdown_domain = {
    .name = "countdown",
    .sort = IN_PUZZLES,
    .settings = (const Setting[]){{"rollouts", "2000"},
                                  {"parallel", "1"},
                                  {"c", "1"},
                                  {"depth", "15"},
                                  {"branch", "4"},
                                  {"max-expansions", "0"},
                                  {"tau-pos", "0.7"},
                                  {"tau-neg", "0.3"},
                                  {"bias", "0.2"},
                                  {NULL, NULL}},
    .scorers = "features",
    .exact = true,
    .pose = pose,
    .describe = describe,
    .same_answer = same_answer,
    .accept = play_accept,
    .propose = countdown_propose,
    .patterns = patterns,
    .pattern_name = features_name,
    .nearness = nearness,
    .understand = features_understand,
    .describe_state = describe_state,
};

const Domain countdown_model_domain = {
    .name = "countdown-model",
    .sort = IN_PUZZLES,
    .settings = (const Setting[]){{"rollouts", "32"},
                                  {"depth", "15"},
                                  {"branch", "3"},
                                  {"max-expansions", "6"},
                                  {"temperature", "1"},
                                  {NULL, NULL}},
    .scorers = "arith,judge",
    .exact = true,
    .pose = pose,
    .describe = describe,
    .same_answer = same_answer,
    .accept = play_accept,
    .ask = play_ask,
    .heard_enough = play_heard_enough,
    .read = play_read,
    .patterns = patterns,
    .pattern_name = features_name,
    .nearness = nearness,
    .describe_state = describe_state,
};
