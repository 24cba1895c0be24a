#include "search/answers/sides.h"

#include "search/answers/units.h"

enum { LONGEST_SIDE = 400, LONGEST_UNIT = 3 }; /* in tokens */

/* Words that relate the numbers on either side of them, so that neither can be read alone. */
static const char RELATING[] = "of than by from off more less fewer out dozen dozens";

static bool is_arithmetic(const Token *token)
{
    return token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_POWER &&
           token->kind != TOKEN_VARIABLE && token->kind != TOKEN_FUNCTION;
}

/* Shorter words may be variables. */
static bool is_unit_word(const Token *token)
{
    return token->kind == TOKEN_WORD &&
           (token->length > 2 || (token->length == 2 && unit_named(token))) &&
           !word_is_arithmetic(token) && !token_among(token, RELATING) &&
           !token_among(token, "are was were then for with has have had gives");
}

/* Whether a token may be part of a unit such as "miles/hour". */
static bool is_unit_part(const Token *token)
{
    return is_unit_word(token) || (token->kind == TOKEN_DIVIDE && is_unit_word(token + 1) &&
                                   !token->spaced && !token[1].spaced);
}

/* Whether a unit that ends before `next` is inside an expression, as in "3 bags * 6". */
static bool may_follow_unit(const Token *next)
{
    return (token_is_operator(next) && next->kind != TOKEN_POWER) || next->kind == TOKEN_CLOSE ||
           next->kind == TOKEN_EQUALS;
}

/* Past the unit that starts at `at`; `at` itself if none does. */
static const Token *skip_unit(const Token *at)
{
    const Token *end = at;
    while (end - at < LONGEST_UNIT && is_unit_part(end))
        end++;
    return token_ends_operand(at - 1) ? end : at;
}

/* The start of the unit that ends at `end`; `end` itself if none does. */
static const Token *skip_unit_back(const Token *end)
{
    const Token *at = end;
    while (end - at < LONGEST_UNIT && is_unit_part(at - 1))
        at--;
    return token_ends_operand(at - 1) && may_follow_unit(end) ? at : end;
}

/* Copies the arithmetic. False if two operands are side by side with a space between them, for
 * that is more often a remark, "12 (3 * 4)", than a product. */
static bool fill(Side *side, Span source)
{
    const Token edge = {.kind = TOKEN_EDGE, .start = ""};
    side->source = source;
    VEC_PUSH(&side->tokens, edge);
    for (const Token *token = source.at; token < source.end; token++) {
        if (token > source.at && token_among(token, "(") && token->spaced &&
            token[-1].kind == TOKEN_NUMBER)
            return false;

        if (!is_unit_part(token))
            VEC_PUSH(&side->tokens, *token);
    }
    VEC_PUSH(&side->tokens, edge);
    return span_length(source) > 0 && span_length(source) < LONGEST_SIDE;
}

static bool is_line_break(const Token *token)
{
    return token->kind == TOKEN_NEWLINE || token->kind == TOKEN_ROW;
}

/* Whether the words that end at `word` follow an operator, as in "25 pupils + his 1 teacher". */
static bool is_inside_expression(const Token *word)
{
    const Token *at = word;
    while (at->kind == TOKEN_WORD && word - at < LONGEST_UNIT)
        at--;
    return token_is_operator(at) && at->spaced && !is_line_break(at - 1) &&
           at[-1].kind != TOKEN_EDGE;
}

/* Whether `word` ties the next number to an earlier one: "24 eggs in 1 tray". */
static bool links_a_rate(const Token *word)
{
    return token_among(word, "in for per at every each") &&
           (word[-1].kind == TOKEN_NUMBER ||
            (word[-1].kind == TOKEN_WORD && word[-2].kind == TOKEN_NUMBER));
}

/* "pages 3-7". */
static bool starts_range(const Token *first)
{
    return first[1].kind == TOKEN_MINUS && !first[1].spaced &&
           token_among(first - 1, "day days week weeks month months year years step steps page "
                                  "pages row rows round rounds grade grades age ages");
}

/* Whether the remark that `open` starts is followed by more arithmetic: "3 (red) + 4 (blue)". */
static bool interrupts_expression(const Token *open)
{
    const Token *at = open + 1;
    while (at->kind != TOKEN_CLOSE && at->kind != TOKEN_EDGE && at - open < LONGEST_SIDE)
        at++;
    return at->kind != TOKEN_CLOSE || token_is_operator(at + 1) || word_is_arithmetic(open + 1);
}

/* Whether an expression that starts at `first` can owe nothing to what comes before it. */
static bool starts_cleanly(const Token *first)
{
    const Token *before = first - 1;
    switch (before->kind) {
    case TOKEN_WORD:
        return first->spaced && !word_is_arithmetic(before) && !token_among(before, RELATING) &&
               !starts_range(first) && !links_a_rate(before) && !is_inside_expression(before) &&
               (token_starts_operand(first) || token_among(before, "is get gives have"));
    case TOKEN_COMMA:
    case TOKEN_COLON:
    case TOKEN_AND:
        return first->spaced && !(before->kind == TOKEN_AND && before[-1].kind == TOKEN_NUMBER);
    case TOKEN_NEWLINE:
    case TOKEN_ROW:
        return !token_is_operator(before - 1) && first->kind != TOKEN_PLUS;
    case TOKEN_OPEN: /* a remark: "(3 * 4 = 12)" */
        return before->detail == BRACKET_ROUND && before->spaced;
    default:
        return before->kind == TOKEN_EDGE || before->kind == TOKEN_STOP ||
               before->kind == TOKEN_EQUALS;
    }
}

/* Whether an expression that ends before `next` can owe nothing to what comes after it. */
static bool ends_cleanly(const Token *next)
{
    switch (next->kind) {
    case TOKEN_WORD:
        return (next->spaced || unit_named(next)) && !word_is_arithmetic(next) &&
               !token_among(next, "of dozen dozens") &&
               !(token_is_operator(skip_unit(next)) || skip_unit(next)->kind == TOKEN_NUMBER);
    case TOKEN_COMMA:
    case TOKEN_COLON:
        return next[1].kind != TOKEN_NUMBER || next[1].spaced;
    case TOKEN_AND:
        return next[1].kind != TOKEN_NUMBER && next[1].kind != TOKEN_FRACTION;
    case TOKEN_NEWLINE:
    case TOKEN_ROW:
        return next[1].kind != TOKEN_COLUMN && next[1].kind != TOKEN_PLUS &&
               next[1].kind != TOKEN_TIMES;
    case TOKEN_OPEN:
        return !interrupts_expression(next);
    default:
        return next->kind == TOKEN_EDGE || next->kind == TOKEN_STOP || next->kind == TOKEN_EQUALS ||
               next->kind == TOKEN_ABOUT || next->kind == TOKEN_CLOSE;
    }
}

bool side_before(Side *side, const Token *equals)
{
    const Token *end = equals;
    while (is_line_break(end - 1) && equals - end < 2)
        end--;
    const Token *at = end;
    for (long depth = 0; end - at < LONGEST_SIDE; at--) {
        at = skip_unit_back(at);
        depth += (at[-1].kind == TOKEN_CLOSE) - (at[-1].kind == TOKEN_OPEN);
        if (!is_arithmetic(at - 1) || depth < 0)
            break;
    }
    /* Only the next link of a chain goes on from the line above. */
    return starts_cleanly(at) && (end == equals || at[-1].kind == TOKEN_EQUALS) &&
           fill(side, (Span){at, end});
}

bool side_after(Side *side, const Token *equals)
{
    const Token *at = equals + 1, *end = at;
    for (long depth = 0; end - at < LONGEST_SIDE; end++) {
        const Token *next = skip_unit(end);
        if (may_follow_unit(next) && next->kind != TOKEN_EQUALS)
            end = next;
        depth += (end->kind == TOKEN_OPEN) - (end->kind == TOKEN_CLOSE);
        bool is_remark = token_among(end, "(") && end->spaced && end[1].kind == TOKEN_WORD;
        if (!is_arithmetic(end) || depth < 0 || is_remark)
            break;
    }
    side->goes_on = skip_unit(end)->kind == TOKEN_EQUALS;

    return ends_cleanly(end) && fill(side, (Span){at, end});
}

Span side_arithmetic(const Side *side)
{
    return (Span){side->tokens.at + 1, side->tokens.at + side->tokens.count - 1};
}

void side_free(Side *side)
{
    VEC_FREE(&side->tokens);
}
