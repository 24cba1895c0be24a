#include "search/domains/countdown/features.h"

#include "search/base/hash.h"
#include "search/domains/countdown/countdown.h"

#include <math.h>
#include <string.h>

static bool is_whole(Fraction value)
{
    return value.below == 1;
}

static bool divides_target(Fraction value, const Puzzle *puzzle)
{
    int64_t target = puzzle->target.above;
    return is_whole(value) && value.above > 1 && value.above < target && target % value.above == 0;
}

static bool makes_factor(const Move *move, const Puzzle *after)
{
    return divides_target(move->result, after);
}

static bool keeps_factor(const Move *move, const Puzzle *after)
{
    int factors = 0;
    for (int i = 0; i < after->count; i++)
        factors += divides_target(after->numbers[i], after);
    return factors > makes_factor(move, after);
}

static bool makes_multiple(const Move *move, const Puzzle *after)
{
    int64_t made = move->result.above, target = after->target.above;
    return is_whole(move->result) && made && target && made % target == 0;
}

/* Near enough for the other numbers to close the gap by adding and subtracting. */
static bool comes_near(const Move *move, const Puzzle *after)
{
    double others = -fraction_real(move->result), target = fraction_real(after->target);
    for (int i = 0; i < after->count; i++)
        others += fraction_real(after->numbers[i]);
    double gap = fabs(fraction_real(move->result) - target);
    return is_whole(move->result) && gap <= others && gap <= target / 2;
}

static bool makes_fraction(const Move *move, const Puzzle *after)
{
    return !is_whole(move->result);
}

static bool keeps_fraction(const Move *move, const Puzzle *after)
{
    int fractions = 0;
    for (int i = 0; i < after->count; i++)
        fractions += !is_whole(after->numbers[i]);
    return fractions > makes_fraction(move, after);
}

static bool makes_zero(const Move *move, const Puzzle *after)
{
    return move->result.above == 0;
}

static bool overshoots(const Move *move, const Puzzle *after)
{
    double greatest = fraction_real(after->numbers[after->count - 1]);
    return greatest > 2 * fraction_real(after->target) && !makes_multiple(move, after);
}

static bool falls_short(const Move *move, const Puzzle *after)
{
    double product = 1, sum = 0;
    for (int i = 0; i < after->count; i++) {
        product *= fmax(fraction_real(after->numbers[i]), 1);
        sum += fraction_real(after->numbers[i]);
    }
    return fmax(product, sum) < fraction_real(after->target);
}

/* A feature's key in memory is its row, from 1. Sessions store keys, so only ever add rows. */
static const struct {
    const char *name;
    const char *keyword; /* by which the user's advice may name it */
    bool (*holds)(const Move *move, const Puzzle *after);
    double weight;
} features[] = {
    {"makes a factor of the target", "factor", makes_factor, 1.4},
    {"keeps a factor of the target", NULL, keeps_factor, 1.0},
    {"makes a multiple of the target", "multiple", makes_multiple, 1.2},
    {"comes near the target", "near", comes_near, 1.2},
    {"makes a fraction", "fraction", makes_fraction, -1.6},
    {"keeps a fraction", NULL, keeps_fraction, -1.6},
    {"makes zero", "zero", makes_zero, -1.4},
    {"goes far past the target", "large", overshoots, -1.4},
    {"leaves too little to reach the target", "small", falls_short, -3.0},
};

#define INTERCEPT (-0.2)

static uint64_t number_pattern(Fraction made)
{
    return hash_mix((uint64_t)made.above, (uint64_t)made.below);
}

Patterns features_patterns(const Move *move, const Puzzle *after)
{
    Patterns patterns = {.keys = {number_pattern(move->result)}, .count = 1};
    for (size_t i = 0; after->count > 1 && i < COUNT_OF(features); i++)
        if (features[i].holds(move, after))
            patterns.keys[patterns.count++] = i + 1;
    return patterns;
}

const char *features_name(uint64_t key)
{
    return key && key <= COUNT_OF(features) ? features[key - 1].name : NULL;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if (at == text || !is_letter(at[-1]))
            return true;
    return false;
}

bool features_understand(const char *text, Advice *advice)
{
    static const char *const negations[] = {"avoid", "never", "no ", "not ", "don't", "without"};
    for (size_t i = 0; i < COUNT_OF(negations); i++)
        advice->against |= has_word(text, negations[i]);

    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (features[i].keyword && has_word(text, features[i].keyword)) {
            advice->pattern = i + 1;
            text_add(&advice->meaning, features[i].name);
            return true;
        }
    }
    const char *equals = strchr(text, '=');
    const char *digits = strpbrk(equals ? equals : text, "0123456789");
    Fraction number;
    if (digits && fraction_read(&digits, &number)) {
        advice->pattern = number_pattern(number);
        text_add(&advice->meaning, "makes ");
        fraction_add(&advice->meaning, number, false);
        return true;
    }
    text_add(&advice->meaning, "with no model, try \"make 6\" or \"avoid fractions\"");
    return false;
}

/* A logistic model. Its reason lists the features, and its lesson is the one that pulled hardest
 * in the direction of the verdict. */
static void score(const State *state, NodeId id, Opinion *opinion)
{
    Puzzle after = puzzle_at(state, id);
    Move move;
    if (after.count < 2 || !move_parse(tree_node(&state->tree, id)->text, &move))
        return;
    Patterns patterns = features_patterns(&move, &after);
    double sum = INTERCEPT, hardest = 0;
    for (size_t i = 1; i < patterns.count; i++)
        sum += features[patterns.keys[i] - 1].weight;
    for (size_t i = 1; i < patterns.count; i++) {
        size_t row = patterns.keys[i] - 1;
        text_addf(&opinion->reason, "%s%s", i > 1 ? ", " : "", features[row].name);
        if (features[row].weight * sum > hardest) {
            hardest = features[row].weight * sum;
            opinion->pattern = row + 1;
            opinion->lesson = features[row].name;
        }
    }
    opinion->value = score_from_real(round(1000 / (1 + exp(-sum))) / 1000);
}

const Scorer features_scorer = {
    .name = "features",
    .help = "for puzzles: a small logistic model over readable features of a move",
    .suits = IN_PUZZLES,
    .score = score,
};
