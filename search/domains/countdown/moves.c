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

static inline bool result_of(const Puzzle *puzzle, Play play, Fraction *result)
{
    return fraction_apply_unreduced(puzzle->numbers[play.a], play.operation,
                                    puzzle->numbers[play.b], result);
}

/* Whether two numbers surely make five more, all different and none too large. Most pairs do. */
static bool are_plain(Fraction less, Fraction more)
{
    uint64_t p = (uint64_t)less.above, q = (uint64_t)less.below;
    uint64_t r = (uint64_t)more.above, s = (uint64_t)more.below;
    uint64_t x = p * s, y = r * q, m = p * r;
    /* The two and the five, each times pqrs. They may wrap round, but equal ones stay equal. */
    uint64_t values[] = {x * m, y * m, (x + y) * m, (y - x) * m, m * m, y * y, x * x};
    bool plain = (p | q | r | s) <= INT32_MAX && x < y;
#pragma GCC unroll 8
    for (size_t i = 1; i < COUNT_OF(values); i++)
#pragma GCC unroll 8
        for (size_t j = 0; j < i; j++)
            plain &= values[i] != values[j];
    return plain;
}

/* Of a pair's five moves, keeps those that are legal and lead somewhere new, and says how many.
 * `dropped` has the numbers that some move has spent alone. */
static size_t sift(const Puzzle *puzzle, Play *five, unsigned *dropped)
{
    Fraction results[PLAYS_A_PAIR];
    int less = five->a, more = five->b;
    size_t kept = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < PLAYS_A_PAIR; i++) {
        Play play = five[i];
        if (!result_of(puzzle, play, &results[kept]))
            continue;
        play.spent = spent_by(puzzle, less, more, results[kept]);
        bool known = spends_one(play.spent) && *dropped & play.spent;
        for (size_t other = 0; !known && other < kept; other++)
            known = fraction_same_value(results[other], results[kept]);
        *dropped |= spends_one(play.spent) ? play.spent : 0;
        five[kept] = play;
        kept += !known;
    }
    return kept;
}

static size_t list_pair(const Puzzle *puzzle, uint8_t less, uint8_t more, Play *five,
                        unsigned *dropped)
{
    unsigned both = 1U << less | 1U << more;
    five[0] = (Play){both, less, more, '+'};
    five[1] = (Play){both, more, less, '-'};
    five[2] = (Play){both, less, more, '*'};
    five[3] = (Play){both, more, less, '/'};
    five[4] = (Play){both, less, more, '/'};
    return are_plain(puzzle->numbers[less], puzzle->numbers[more]) ? PLAYS_A_PAIR
                                                                   : sift(puzzle, five, dropped);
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
    unsigned dropped = 0;
    plays->count = 0;
    for (int less = 0; less < puzzle->count; less = next_unlike(puzzle, less))
        for (int more = less + 1; more < puzzle->count; more = next_unlike(puzzle, more))
            plays->count +=
                list_pair(puzzle, (uint8_t)less, (uint8_t)more, &plays->at[plays->count], &dropped);
}

void moves_strike(const Puzzle *puzzle, Plays *plays, const Move *move)
{
    int a, b;
    if (!puzzle_find(puzzle, move, &a, &b))
        return;
    unsigned spent = spent_by(puzzle, MIN_OF(a, b), MAX_OF(a, b), move->result);
    for (Play *play = plays->at; play < plays->at + plays->count; play++) {
        Fraction result = {0};
        if (play->spent == spent && result_of(puzzle, *play, &result) &&
            (spends_one(spent) || fraction_same_value(result, move->result))) {
            VEC_REMOVE(plays, play);
            return;
        }
    }
}

Move moves_make(Puzzle *puzzle, const Play *play)
{
    Move move = {puzzle->numbers[play->a], puzzle->numbers[play->b], .operation = play->operation};
    fraction_apply(move.a, move.operation, move.b, &move.result);
    puzzle_swap(puzzle, play->a, play->b, move.result);
    return move;
}
