/* Countdown's rules: combine all the numbers, two at a time, with + - * /, to make the target.
 * A problem is stored as `4 9 10 13 = 24`, and a step as `13 - 9 = 4 (left: 4 4 10)`.
 * No move goes below zero. That loses nothing: any solution can be rewritten to avoid it. */
#pragma once

#include "search/core/domain.h"
#include "search/domains/countdown/fraction.h"

enum { PUZZLE_MAX_NUMBERS = 16, PUZZLE_MAX_VALUE = 1000000 };

typedef struct {
    Fraction numbers[PUZZLE_MAX_NUMBERS]; /* those left, from least to greatest */
    int count;
    Fraction target;
} Puzzle;

typedef struct {
    Fraction a, b, result;
    char operation;
} Move;

bool puzzle_parse(const char *text, Puzzle *puzzle, Error *error);
void puzzle_add_numbers(Text *text, const Puzzle *puzzle);
uint64_t puzzle_key(const Puzzle *puzzle);

/* The puzzle as it stands after a node. It has no numbers if the node holds no legal step. */
Puzzle puzzle_at(const State *state, NodeId id);

/* Reads the move of a stored step. */
bool move_parse(const char *text, Move *move);

/* Finds the places of a move's operands, each the first that will do. False if one is missing. */
bool puzzle_find(const Puzzle *puzzle, const Move *move, int *a, int *b);

/* Swaps the numbers at two places for `result`. */
void puzzle_swap(Puzzle *puzzle, int a, int b, Fraction result);

/* Swaps a move's operands for its result. False if it lacks one. */
bool puzzle_play(Puzzle *puzzle, const Move *move);

/* Fills in the step that plays a legal move after `parent` and leaves `after`. */
void puzzle_write_step(const State *state, NodeId parent, const Move *move, const Puzzle *after,
                       Step *step);
