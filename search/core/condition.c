#include "search/core/condition.h"

#include "search/base/pattern.h"
#include "search/core/priority.h"
#include "search/core/suspect.h"

#include <math.h>
#include <string.h>

enum { MOST_TERMS = 64 };

typedef enum {
    /* Numbers, which are compared. */
    TERM_PRM,
    TERM_Q,
    TERM_N,
    TERM_VISITS,
    TERM_UCT,
    TERM_DEPTH,
    TERM_ID,
    /* Facts. */
    TERM_TEXT,
    TERM_ANSWER,
    TERM_FALLACY,
    TERM_LEADER,
    TERM_ERROR,
    TERM_PRUNED,
    TERM_WRONG,
    TERM_SUSPECT,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
} TermType;

const char *const condition_words[] = {
    "prm",    "q",     "n",      "visits", "uct",     "depth", "id",  "text", "answer", "fallacy",
    "leader", "error", "pruned", "wrong",  "suspect", "not",   "and", "or",   NULL};

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct {
    TermType type;
    unsigned accepts; /* which outcomes of a comparison */
    double number;    /* to compare with; or an entry */
    Pattern *pattern;
} Term;

/* In postfix order. */
struct Condition {
    Term terms[MOST_TERMS];
    size_t count;
    bool gave_up;
};

typedef struct {
    const char *at;
    Condition *condition;
    int depth;
    Error *error;
} Parser;

static bool accept(Parser *parser, const char *token)
{
    const char *at = string_skip_space(parser->at);
    if (!string_starts(at, token) || (is_letter(*token) && is_letter(at[strlen(token)])))
        return false;
    parser->at = at + strlen(token);
    return true;
}

static bool expected(Parser *parser, const char *what)
{
    const char *at = string_skip_space(parser->at);
    return *at ? fail(parser->error, "expected %s at `%s`", what, at)
               : fail(parser->error, "expected %s at the end", what);
}

static bool push(Parser *parser, Term term)
{
    if (parser->condition->count == MOST_TERMS) {
        pattern_free(term.pattern);
        return fail(parser->error, "a condition may have at most %d terms", MOST_TERMS);
    }
    parser->condition->terms[parser->condition->count++] = term;
    return true;
}

static bool parse_comparison(Parser *parser, Term *term)
{
    static const struct {
        const char *sign;
        unsigned accepts;
    } signs[] = {{"<=", LESS | EQUAL},
                 {">=", GREATER | EQUAL},
                 {"!=", LESS | GREATER},
                 {"==", EQUAL},
                 {"<", LESS},
                 {">", GREATER},
                 {"=", EQUAL}};
    for (size_t i = 0; !term->accepts && i < COUNT_OF(signs); i++)
        term->accepts = accept(parser, signs[i].sign) ? signs[i].accepts : 0;
    if (!term->accepts)
        return expected(parser, "<, <=, =, !=, >= or >");
    char *end;
    term->number = strtod(parser->at, &end);
    if (end == parser->at || isnan(term->number))
        return expected(parser, "a number");
    parser->at = end;
    return true;
}

/* Where a bare expression ends: before an `and`, an `or` or a bracket that is not its own. */
static const char *bare_end(const char *at)
{
    for (int depth = 0; *at; at += *at == '\\' && at[1] ? 2 : 1) {
        bool joins = string_starts(at, " and ") || string_starts(at, " or ");
        if ((depth += (*at == '(') - (*at == ')')) < 0 || (joins && !depth))
            break;
    }
    return at;
}

static bool parse_pattern(Parser *parser, Term *term)
{
    const char *start = string_skip_space(parser->at);
    const char *close = *start && strchr("\"'/", *start) ? strchr(start + 1, *start) : NULL;
    parser->at = close ? close + 1 : bare_end(start);
    Text source = {0};
    text_add_bytes(&source, start + (close != NULL),
                   (size_t)((close ? close - 1 : parser->at) - start));
    if (!close)
        text_trim(&source);
    if (source.length)
        term->pattern = pattern_compile(source.data, parser->error);
    else
        expected(parser, "a regular expression");
    text_free(&source);
    return term->pattern != NULL;
}

static void parse_entry(Parser *parser, Term *term)
{
    const char *at = string_skip_space(parser->at);
    at += *at == 'F' || *at == 'f';
    char *end;
    if (!is_digit(*at))
        return;
    term->number = (double)MIN_OF(strtoull(at, &end, 10), UINT32_MAX);
    parser->at = end;
}

static bool parse_test(Parser *parser)
{
    Term term = {0};
    while (term.type < TERM_NOT && !accept(parser, condition_words[term.type]))
        term.type++;
    if (term.type == TERM_NOT)
        return expected(parser, "prm, q, n, uct, depth, id, text, answer, fallacy, leader, error, "
                                "pruned, wrong or suspect");
    if (term.type < TERM_TEXT && !parse_comparison(parser, &term))
        return false;
    bool matches = (term.type == TERM_TEXT || term.type == TERM_ANSWER) && accept(parser, "~");
    if (term.type == TERM_TEXT && !matches)
        return expected(parser, "~ and a regular expression");
    if (term.type == TERM_FALLACY)
        parse_entry(parser, &term);
    return (!matches || parse_pattern(parser, &term)) && push(parser, term);
}

/* NOLINTBEGIN(misc-no-recursion): `depth` bounds it */
static bool parse_joined(Parser *parser, TermType joint);

static bool parse_factor(Parser *parser)
{
    if (++parser->depth > MOST_TERMS)
        return fail(parser->error, "the condition is nested too deeply");
    bool ok;
    if (accept(parser, "not"))
        ok = parse_factor(parser) && push(parser, (Term){.type = TERM_NOT});
    else if (accept(parser, "("))
        ok = parse_joined(parser, TERM_OR) && (accept(parser, ")") || expected(parser, ")"));
    else
        ok = parse_test(parser);
    parser->depth--;
    return ok;
}

/* `and` binds more tightly than `or`. */
static bool parse_joined(Parser *parser, TermType joint)
{
    for (bool first = true; first || accept(parser, condition_words[joint]); first = false) {
        if (!(joint == TERM_OR ? parse_joined(parser, TERM_AND) : parse_factor(parser)))
            return false;
        if (!first && !push(parser, (Term){.type = joint}))
            return false;
    }
    return true;
}
/* NOLINTEND(misc-no-recursion) */

Condition *condition_parse(const char *text, Error *error)
{
    Parser parser = {text, NEW(Condition), .error = error};
    if (parse_joined(&parser, TERM_OR) &&
        (!*string_skip_space(parser.at) || expected(&parser, "`and` or `or`")))
        return parser.condition;
    condition_free(parser.condition);
    return NULL;
}

void condition_free(Condition *condition)
{
    for (size_t i = 0; condition && i < condition->count; i++)
        pattern_free(condition->terms[i].pattern);
    free(condition);
}

static bool compares(const Term *term, const State *state, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    Figures figures = node_figures(&state->tree, node);
    bool ranked = term->type == TERM_UCT && id != NODE_ROOT && !node->closed;
    const double numbers[] = {
        [TERM_PRM] = figures.score,
        [TERM_Q] = figures.value,
        [TERM_N] = figures.visits,
        [TERM_VISITS] = figures.visits,
        [TERM_DEPTH] = node->depth,
        [TERM_ID] = id,
        [TERM_UCT] = ranked ? priority_of(state, id).total : NAN,
    };
    double number = numbers[term->type];
    return term->accepts &
           ((number < term->number ? LESS : 0U) | (number == term->number ? EQUAL : 0U) |
            (number > term->number ? GREATER : 0U));
}

static bool matches(Condition *condition, const Term *term, const char *text)
{
    PatternResult result =
        text && term->pattern ? pattern_match(term->pattern, text) : text != NULL;
    condition->gave_up |= result == PATTERN_GAVE_UP;
    return result == PATTERN_MATCHES;
}

static bool test(Condition *condition, const Term *term, const State *state, NodeId id,
                 NodeId leader)
{
    const Node *node = tree_node(&state->tree, id);
    switch (term->type) {
    case TERM_TEXT:
        return matches(condition, term, node->text);
    case TERM_ANSWER:
        return matches(condition, term, node->answer);
    case TERM_FALLACY:
        return node_meets_fallacy(state, node, (EntryId)term->number);
    case TERM_LEADER:
        return id == leader;
    case TERM_ERROR:
        return node->erred;
    case TERM_PRUNED:
        return tree_inherited_prunes(&state->tree, id) != 0;
    case TERM_WRONG:
        return node->label == LABEL_WRONG;
    case TERM_SUSPECT:
        return node_suspicion(state, id) != NULL;
    default:
        return compares(term, state, id);
    }
}

bool condition_holds(Condition *condition, const State *state, NodeId id, NodeId leader)
{
    uint64_t stack = 0; /* of truths, the top one in the lowest bit */
    for (const Term *term = condition->terms; term < condition->terms + condition->count; term++) {
        if (term->type == TERM_NOT)
            stack ^= 1;
        else if (term->type == TERM_AND)
            stack = stack >> 1 & (stack | ~UINT64_C(1));
        else if (term->type == TERM_OR)
            stack = stack >> 1 | (stack & 1);
        else
            stack = stack << 1 | test(condition, term, state, id, leader);
    }
    return stack & 1;
}

bool condition_gave_up(const Condition *condition)
{
    return condition->gave_up;
}
