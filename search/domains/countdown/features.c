#include "search/domains/countdown/features.h"

#include "search/base/hash.h"
#include "search/domains/countdown/countdown.h"
#include "search/domains/countdown/weights.h"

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

static double sum_of(const Puzzle *puzzle)
{
    double sum = 0;
    for (int i = 0; i < puzzle->count; i++)
        sum += fraction_real(puzzle->numbers[i]);
    return sum;
}

/* Near enough for other numbers, whose sum is `others`, to close the gap by adding and subtracting.
 */
static bool is_near(double value, double target, double others)
{
    return fabs(value - target) <= fmin(others, target / 2);
}

static bool comes_near(const Move *move, const Puzzle *after)
{
    double made = fraction_real(move->result);
    return is_whole(move->result) &&
           is_near(made, fraction_real(after->target), sum_of(after) - made);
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
    double product = 1;
    for (int i = 0; i < after->count; i++)
        product *= fmax(fraction_real(after->numbers[i]), 1);
    return fmax(product, sum_of(after)) < fraction_real(after->target);
}

/* Times one of the others it would come near, with at least one more left to close the gap. */
static bool sets_up_product(const Move *move, const Puzzle *after)
{
    double made = fraction_real(move->result), target = fraction_real(after->target);
    double others = sum_of(after) - made;
    if (after->count < 3 || !is_whole(move->result) || made <= 1)
        return false;
    bool passed = false; /* the result's own place among the numbers */
    for (int i = 0; i < after->count; i++) {
        double other = fraction_real(after->numbers[i]);
        if (!passed && fraction_equal(after->numbers[i], move->result))
            passed = true;
        else if (other > 1 && is_near(made * other, target, others - other))
            return true;
    }
    return false;
}

/* A feature's key in memory is its row, from 1. Sessions store keys, so only ever add rows,
 * and then `make weights`. */
static const struct {
    const char *name;
    const char *keyword; /* by which the user's advice may name it */
    bool (*holds)(const Move *move, const Puzzle *after);
} features[] = {
    {"makes a factor of the target", "factor", makes_factor},
    {"keeps a factor of the target", NULL, keeps_factor},
    {"makes a multiple of the target", "multiple", makes_multiple},
    {"comes near the target", "near", comes_near},
    {"makes a fraction", "fraction", makes_fraction},
    {"keeps a fraction", NULL, keeps_fraction},
    {"makes zero", "zero", makes_zero},
    {"goes far past the target", "large", overshoots},
    {"leaves too little to reach the target", "small", falls_short},
    {"sets up a product near the target", NULL, sets_up_product},
};

_Static_assert(COUNT_OF(features) == FEATURE_COUNT, "each feature has a weight");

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

bool features_read(const State *state, NodeId id, Traits *step)
{
    const Node *node = tree_node(&state->tree, id);
    Puzzle after = puzzle_at(state, id);
    Move move;
    if (after.count < 2 || !move_parse(node->text, &move))
        return false;
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        step->shows[i] = features[i].holds(&move, &after);
    step->progress = (node->depth - 1.0) / (node->depth + after.count - 1);
    return true;
}

/* A value cannot fall below 0, so a first move would never score under a half. Every move is
 * therefore valued as if its parent stood here, and the same features score the same anywhere. */
#define MIDWAY 0.5

/* The reason lists the features, and the lesson is the one that pulled hardest in the direction of
 * the verdict. */
static void score(const State *state, NodeId id, Opinion *opinion)
{
    const Weights *weights = &trained_weights;
    Traits step;
    if (!features_read(state, id, &step))
        return;
    step.progress = MIDWAY;
    double value = ordinal_value(weights, ordinal_sum(weights, &step));
    double verdict = grade_score(value, MIDWAY), hardest = 0;
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        if (!step.shows[i])
            continue;
        text_addf(&opinion->reason, "%s%s", opinion->reason.length ? ", " : "", features[i].name);
        double pull = weights->features[i] * (verdict - 0.5);
        if (pull > hardest) {
            hardest = pull;
            opinion->pattern = i + 1;
            opinion->lesson = features[i].name;
        }
    }
    opinion->value = score_from_real(round(1000 * verdict) / 1000);
}

const Scorer features_scorer = {
    .name = "features",
    .help = "for puzzles: a small trained model over readable features of a move",
    .suits = IN_PUZZLES,
    .score = score,
};
