#include "search/answers/claim.h"

#include "search/answers/expression.h"
#include "search/answers/numeral.h"
#include "search/answers/units.h"

enum { NEARBY = 40 }; /* how many tokens around a claim are searched for its writer's doubts */

/* A result with this many decimals came from floating point, as 0.30000000000000004 does. */
enum { CALCULATOR_PLACES = 8 };
static const double CALCULATOR_ERROR = 1e-12;

static Number value_of(Pool *pool, Span span, bool percent_plain)
{
    return expression_value(pool, span,
                            (Convention){.percent_plain = percent_plain, .cautious = true});
}

Claim claim_of(Pool *pool, Span left, Span right)
{
    return (Claim){.pool = pool,
                   .left = left,
                   .right = right,
                   .computed = value_of(pool, left, false),
                   .stated = value_of(pool, right, false)};
}

/* The share of its value by which a side may be off because its own numbers were rounded. Those
 * with one or two decimals are taken to be exact, as prices are, unless they look like thirds. */
static double inherited_error(Pool *pool, Span span)
{
    double error = 0;
    for (const Token *token = span.at; token < span.end; token++) {
        int places = token->kind == TOKEN_NUMBER ? numeral_places(token) : 0;
        if (places < 2)
            continue;
        const Token ending = {.start = token->start + token->length - 2, .length = 2};
        double size = cabs(numeral_value(pool, token).near);
        if (size > 0 && (places > 2 || token_among(&ending, "33 66 67")))
            error += numeral_step(token) / size;
    }
    return error;
}

/* Whether `stated` is `computed`, or that rounded up or down to the digits that are shown. */
static bool agree(const Claim *claim, Number computed, Number stated)
{
    double margin = inherited_error(claim->pool, claim->left) * cabs(computed.near);
    const Token *numeral = span_numeral(claim->right);
    if (numeral) {
        double written = cabs(numeral_value(claim->pool, numeral).near);
        margin += numeral_step(numeral) * (written > 0 ? cabs(stated.near) / written : 1);
        if (numeral_places(numeral) >= CALCULATOR_PLACES)
            margin += CALCULATOR_ERROR * written;
    } else {
        margin += inherited_error(claim->pool, claim->right) * cabs(stated.near);
    }
    return number_equal(computed, stated) || number_within(claim->pool, computed, stated, margin);
}

bool claim_holds(const Claim *claim)
{
    if (agree(claim, claim->computed, claim->stated))
        return true;
    if (!span_has(claim->left, TOKEN_PERCENT) && !span_has(claim->right, TOKEN_PERCENT))
        return false;
    /* "20/50 * 100 = 40%", "20% + 30% = 50". */
    Number computed = value_of(claim->pool, claim->left, true);
    Number stated = value_of(claim->pool, claim->right, true);
    return agree(claim, claim->computed, stated) || agree(claim, computed, claim->stated) ||
           agree(claim, computed, stated);
}

static bool holds_as(const Claim *claim, Span left, Span right)
{
    Claim other = claim_of(claim->pool, left, right);
    return claim_holds(&other);
}

static bool is_sum(Span span)
{
    span.at++; /* a sign there is no subtraction */
    return span_has(span, TOKEN_PLUS) || span_has(span, TOKEN_MINUS);
}

/* "Box 1 = 5", "1 foot = 12 inches", "1/2 inch = 20 miles", "1/4 = 30 pupils". */
static bool is_definition(const Claim *claim)
{
    Span left = claim->left;
    bool is_fraction = left.at->kind == TOKEN_FRACTION
                           ? span_length(left) <= 7
                           : span_length(left) == 3 && left.at[1].kind == TOKEN_DIVIDE;
    bool is_share = is_fraction && cabs(claim->computed.near) < 1 && cabs(claim->stated.near) > 1;
    return span_numeral(left) || is_share;
}

/* "3 + 4 = 7 * 2 = 14": the right side starts with the result and goes on. */
static bool is_running_total(const Claim *claim)
{
    Span first = {claim->right.at, claim->right.at + 1};
    while (first.end < claim->right.end && !token_is_operator(first.end))
        first.end++;
    return claim->after->goes_on && holds_as(claim, claim->left, first);
}

/* "- 3 * 4 = 12". */
static bool starts_with_bullet(const Claim *claim)
{
    Span left = claim->left;
    return left.at->kind == TOKEN_MINUS && (left.at[1].spaced || left.at[1].priced) &&
           holds_as(claim, (Span){left.at + 1, left.end}, claim->right);
}

/* "32 / 2 = 16 million". */
static bool scales_late(const Claim *claim)
{
    Span right = claim->right;
    return right.end[-1].kind == TOKEN_SCALE &&
           holds_as(claim, claim->left, (Span){right.at, right.end - 1});
}

/* "80 + 25% = 100". */
static bool adds_a_percentage(const Claim *claim)
{
    return claim->left.end[-1].kind == TOKEN_PERCENT && is_sum(claim->left) &&
           !span_has(claim->right, TOKEN_PERCENT);
}

/* "Step 1 - 15 * 6 = 90": the first number and its dash may be only a heading. */
static bool starts_with_heading(const Claim *claim)
{
    const Token *first = claim->before->source.at;
    return first->kind == TOKEN_NUMBER && first[1].kind == TOKEN_MINUS &&
           token_among(first - 1, "step day week month year hour case part option question "
                                  "problem line round stage item");
}

/* "0900 - 0130 = 0730". */
static bool tells_the_time(const Claim *claim)
{
    for (const Token *token = claim->left.at; token < claim->left.end; token++)
        if (token->kind == TOKEN_NUMBER && token->start[0] == '0' && is_digit(token->start[1]))
            return true;
    return false;
}

/* "1 hour + 30 minutes = 1.5 hours", "3 adults + 2 children = $50", "2 * 3 feet = 2 yards". */
static bool mixes_units(const Claim *claim)
{
    const Token *result = claim->after->source.end;
    Span source = claim->before->source;
    bool any_differs = false, any_measure = false, any_same = false;
    for (const Token *token = source.at; token < source.end; token++) {
        if (token->kind != TOKEN_WORD)
            continue;
        bool same =
            unit_named(token) ? unit_named(token) == unit_named(result) : token_same(token, result);
        any_differs |= !same;
        any_same |= same;
        any_measure |= unit_named(token) != NULL;
    }
    if (is_sum(claim->left))
        return any_differs;
    return any_measure && unit_named(result) && !any_same;
}

/* "4 * 25 = $1", "2 * 3 = 360 minutes". */
static bool converts_units(const Claim *claim)
{
    static const long FACTORS[] = {7, 12, 16, 24, 60, 100, 1000, 3600};
    if (!unit_named(claim->after->source.end) && !claim->right.at->priced)
        return false;
    for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
        Number factor = number_ratio(claim->pool, FACTORS[i], 1);
        if (number_equal(number_multiply(claim->pool, claim->computed, factor), claim->stated) ||
            number_equal(number_divide(claim->pool, claim->computed, factor), claim->stated))
            return true;
    }
    return false;
}

/* Whether the sentence, from `start` in the direction of `step`, has one of `words`. */
static bool sentence_has(const Token *start, int step, const char *words)
{
    for (int i = 0; i < NEARBY; i++, start += step) {
        if (token_among(start, words))
            return true;
        if (start->kind == TOKEN_EDGE || start->kind == TOKEN_NEWLINE || token_among(start, "."))
            break;
    }
    return false;
}

/* "Is 3 + 4 = 8?", "2 + 2 = 5, which is false", "roughly 38 * 21 = 800". */
static bool is_not_asserted(const Claim *claim)
{
    return sentence_has(claim->before->source.at - 1, -1,
                        "whether check test claim claims wrote roughly estimate") ||
           sentence_has(claim->after->source.end, 1,
                        "? not false contradiction impossible incorrect wrong mistake nearest "
                        "approximately");
}

bool claim_is_excused(const Claim *claim)
{
    static bool (*const EXCUSES[])(const Claim *) = {
        is_definition,  is_running_total, starts_with_bullet, scales_late,     adds_a_percentage,
        tells_the_time, mixes_units,      converts_units,     is_not_asserted, starts_with_heading,
    };
    for (size_t i = 0; i < COUNT_OF(EXCUSES); i++)
        if (EXCUSES[i](claim))
            return true;
    return false;
}
