#include "search/domains/countdown/propose.h"

#include "search/domains/countdown/features.h"
#include "search/domains/countdown/moves.h"

#include <math.h>

/* How a pattern's bias turns into odds: one of 0.1 makes a move e^2, about 7, times as likely. */
#define ODDS_PER_BIAS 20.0

/* A move into a state known to be dead is still offered in the end, so the search stays whole. */
#define DEAD_END_ODDS 0.01

/* The moves that a node lacks. */
typedef struct {
    Puzzle puzzle;
    Plays plays;
    bool even; /* nothing has been learnt, and `odds` is unused */
    double odds[MOST_PLAYS];
} Menu;

static double odds_from(const State *state, Matcher matcher, uint64_t key)
{
    double odds = 1;
    for (const Entry *entry = memory_find(&state->memory, matcher, key); entry;
         entry = memory_find_next(&state->memory, entry))
        if (state_uses_entry(state, entry))
            odds *= entry->effect == EFFECT_PRUNE ? DEAD_END_ODDS
                                                  : exp(ODDS_PER_BIAS * score_to_real(entry->bias));
    return odds;
}

static double odds_of(const State *state, Puzzle puzzle, const Play *play)
{
    Move move = moves_make(&puzzle, play);
    double odds = odds_from(state, MATCHER_ANYWHERE, puzzle_key(&puzzle));
    Patterns patterns = features_patterns(&move, &puzzle);
    for (size_t i = 0; i < patterns.count; i++)
        odds *= odds_from(state, MATCHER_PATTERN, patterns.keys[i]);
    return odds * exp(patterns_logit(state, &patterns));
}

static void fill(Menu *menu, const State *state, NodeId parent)
{
    Move move;
    menu->puzzle = puzzle_at(state, parent);
    moves_list(&menu->puzzle, &menu->plays);
    CHILD_EACH(child, &state->tree, parent)
        if (move_parse(tree_node(&state->tree, child)->text, &move))
            moves_strike(&menu->puzzle, &menu->plays, &move);
    menu->even = !state->memory.live.count && !state->annex.prior.count;
    for (size_t i = 0; !menu->even && i < menu->plays.count; i++)
        menu->odds[i] = odds_of(state, menu->puzzle, &menu->plays.at[i]);
}

/* Takes out the odds on which a point from 0 to 1 falls, and returns their place. */
static size_t take_odds(double *odds, size_t count, double point)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += odds[i];
    point *= total;
    size_t at = 0;
    while (at + 1 < count && (point -= odds[at]) >= 0)
        at++;
    odds[at] = odds[count - 1];
    return at;
}

static Play draw(Menu *menu, Random *random)
{
    Plays *plays = &menu->plays;
    double point = random_unit(random);
    size_t at = menu->even ? (size_t)(point * (double)plays->count)
                           : take_odds(menu->odds, plays->count, point);
    Play play = plays->at[at];
    plays->at[at] = plays->at[--plays->count];
    return play;
}

bool countdown_propose(const State *state, NodeId parent, Random *random, StepList *steps)
{
    Menu menu;
    fill(&menu, state, parent);
    while (menu.plays.count && (int64_t)steps->count < state->options.branch) {
        Play play = draw(&menu, random);
        Puzzle after = menu.puzzle;
        Move move = moves_make(&after, &play);
        Step step = {0};
        puzzle_write_step(state, parent, &move, &after, &step);
        VEC_PUSH(steps, step);
    }
    return !menu.plays.count;
}
