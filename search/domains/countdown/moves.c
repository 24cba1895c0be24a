#include "search/domains/countdown/moves.h"

static bool spends_one(unsigned spent)
{
    return !(spent & (spent - 1));
}

/* `less` and `more` are places, each the first that will do among equal numbers. */
static inline unsigned spent_by(const Puzzle *puzzle, int less, int more, Fraction result)
{
    if (fraction_same_value(result, puzzle->numbers[more]))
        return 1U << less;
    return 1U << more | (fraction_same_value(result, puzzle->numbers[less]) ? 0 : 1U << less);
}

typedef struct {
    const Puzzle *puzzle;
    Play *pair, *end; /* the moves so far of the two numbers in hand */
    unsigned spent;   /* by the moves that spend only one */
} Listing;

/* Inlined, each operation gets code of its own. */
ALWAYS_INLINE void offer(Listing *listing, int a, char operation, int b)
{
    const Puzzle *puzzle = listing->puzzle;
    Fraction result;
    if (!fraction_apply_unreduced(puzzle->numbers[a], operation, puzzle->numbers[b], &result))
        return;
    unsigned spent = spent_by(puzzle, MIN_OF(a, b), MAX_OF(a, b), result);
    if (spends_one(spent)) {
        if (listing->spent & spent)
            return;
        listing->spent |= spent;
    }
    for (const Play *other = listing->pair; other < listing->end; other++)
        if (fraction_same_value(other->result, result))
            return;
    *listing->end++ = (Play){result, spent, (uint8_t)a, (uint8_t)b, operation};
}

/* The place of the first number that differs from this one. */
static int next_unlike(const Puzzle *puzzle, int place)
{
    int next = place + 1;
    while (next < puzzle->count && fraction_equal(puzzle->numbers[next], puzzle->numbers[place]))
        next++;
    return next;
}

void moves_list(const Puzzle *puzzle, Plays *plays)
{
    Listing listing = {puzzle, .end = plays->at};
    for (int less = 0; less < puzzle->count; less = next_unlike(puzzle, less)) {
        for (int more = less + 1; more < puzzle->count; more = next_unlike(puzzle, more)) {
            listing.pair = listing.end;
            offer(&listing, less, '+', more);
            offer(&listing, more, '-', less);
            offer(&listing, less, '*', more);
            offer(&listing, more, '/', less);
            offer(&listing, less, '/', more);
        }
    }
    plays->count = (size_t)(listing.end - plays->at);
}

void moves_strike(const Puzzle *puzzle, Plays *plays, const Move *move)
{
    int a, b;
    if (!puzzle_find(puzzle, move, &a, &b))
        return;
    unsigned spent = spent_by(puzzle, MIN_OF(a, b), MAX_OF(a, b), move->result);
    for (Play *play = plays->at; play < plays->at + plays->count; play++) {
        if (play->spent == spent &&
            (spends_one(spent) || fraction_same_value(play->result, move->result))) {
            VEC_REMOVE(plays, play);
            return;
        }
    }
}

Move moves_make(Puzzle *puzzle, const Play *play)
{
    Move move = {puzzle->numbers[play->a], puzzle->numbers[play->b], fraction_reduced(play->result),
                 play->operation};
    puzzle_swap(puzzle, play->a, play->b, move.result);
    return move;
}
