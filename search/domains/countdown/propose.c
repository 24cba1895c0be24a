#include "search/domains/countdown/propose.h"

#include "search/domains/countdown/features.h"

#include <math.h>

/* How a pattern's bias turns into odds: one of 0.1 makes a move e^2, about 7, times as likely. */
#define ODDS_PER_BIAS 20.0

/* A move into a state known to be dead is still offered in the end, so the search stays whole. */
#define DEAD_END_ODDS 0.01

typedef struct {
    Move move;
    double odds;
} Choice;

typedef struct {
    const State *state;
    Puzzle puzzle;
    Map seen; /* the states that a child, or an earlier choice, leads to */
    VEC(Choice) choices;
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

static double odds_of(const State *state, const Move *move, const Puzzle *after, uint64_t key)
{
    if (!state->memory.live.count && !state->annex.prior.count)
        return 1;
    double odds = odds_from(state, MATCHER_ANYWHERE, key);
    Patterns patterns = features_patterns(move, after);
    for (size_t i = 0; i < patterns.count; i++)
        odds *= odds_from(state, MATCHER_PATTERN, patterns.keys[i]);
    return odds * exp(patterns_logit(state, &patterns));
}

static void offer(Menu *menu, Fraction a, char operation, Fraction b)
{
    Move move = {a, b, .operation = operation};
    Puzzle after = menu->puzzle;
    if (!fraction_apply(a, operation, b, &move.result) || !puzzle_play(&after, &move))
        return;
    uint64_t key = puzzle_key(&after);
    if (map_get(&menu->seen, key))
        return;
    map_put(&menu->seen, key, 1);
    VEC_PUSH(&menu->choices, (Choice){move, odds_of(menu->state, &move, &after, key)});
}

static void list_choices(Menu *menu, NodeId parent)
{
    const Tree *tree = &menu->state->tree;
    CHILD_EACH(child, tree, parent)
        map_put(&menu->seen, tree_node(tree, child)->key, 1);
    for (int i = 0; i < menu->puzzle.count; i++) {
        for (int j = i + 1; j < menu->puzzle.count; j++) {
            Fraction less = menu->puzzle.numbers[i], more = menu->puzzle.numbers[j];
            offer(menu, less, '+', more);
            offer(menu, more, '-', less);
            offer(menu, less, '*', more);
            offer(menu, more, '/', less);
            offer(menu, less, '/', more);
        }
    }
}

static Move draw(Menu *menu, Random *random)
{
    double total = 0;
    VEC_EACH(choice, &menu->choices)
        total += choice->odds;
    double point = random_unit(random) * total;
    size_t at = 0;
    while (at + 1 < menu->choices.count && (point -= menu->choices.at[at].odds) >= 0)
        at++;
    Move move = menu->choices.at[at].move;
    menu->choices.at[at] = menu->choices.at[--menu->choices.count];
    return move;
}

bool countdown_propose(const State *state, NodeId parent, Random *random, StepList *steps)
{
    Menu menu = {state, .puzzle = puzzle_at(state, parent)};
    list_choices(&menu, parent);
    while (menu.choices.count && (int64_t)steps->count < state->options.branch) {
        Move move = draw(&menu, random);
        Puzzle after = menu.puzzle;
        Step step = {0};
        puzzle_play(&after, &move);
        puzzle_write_step(state, parent, &move, &after, &step);
        VEC_PUSH(steps, step);
    }
    bool complete = !menu.choices.count;
    map_free(&menu.seen);
    VEC_FREE(&menu.choices);
    return complete;
}
