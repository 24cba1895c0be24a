/* The moves of a position, one for each position that they lead to. There are up to 600, and an
 * expansion takes a few, so they are listed without being played.
 *
 * Two moves lead to the same position if they make the same from equal numbers; or if each gives
 * back one of its numbers, as `5 * 1` and `4 - 2` do, and the other that they spend is equal. */
#pragma once

#include "search/domains/countdown/puzzle.h"

typedef struct {
    unsigned spent; /* a bit for the place of each number that it takes away */
    uint8_t a, b;   /* the places of its operands */
    char operation;
} Play;

enum { PLAYS_A_PAIR = 5 };
enum { MOST_PLAYS = PLAYS_A_PAIR * PUZZLE_MAX_NUMBERS * (PUZZLE_MAX_NUMBERS - 1) / 2 };

typedef struct {
    Play at[MOST_PLAYS];
    size_t count;
} Plays;

/* The order never changes, since a seed draws from it. */
void moves_list(const Puzzle *puzzle, Plays *plays);

/* Takes out the one that leads where `move` does, if there is one, and keeps the order. */
void moves_strike(const Puzzle *puzzle, Plays *plays, const Move *move);

/* Plays one, in place of the position that it was listed for. */
Move moves_make(Puzzle *puzzle, const Play *play);
