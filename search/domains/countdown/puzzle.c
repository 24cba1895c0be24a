#include "search/domains/countdown/puzzle.h"

#include "search/base/hash.h"

#include <string.h>

enum { USUAL_TARGET = 24 };

static const char left_mark[] = "(left: ";

static void insert(Puzzle *puzzle, Fraction number)
{
    int at = puzzle->count++;
    for (; at && fraction_compare(puzzle->numbers[at - 1], number) > 0; at--)
        puzzle->numbers[at] = puzzle->numbers[at - 1];
    puzzle->numbers[at] = number;
}

static bool read_given(const char **cursor, Fraction *number, Error *error)
{
    const char *word = *cursor;
    int length = (int)strcspn(word, " \t\r\n,=");
    if (!fraction_read(cursor, number) || *cursor != word + length ||
        memchr(word, '/', (size_t)length) || number->above > PUZZLE_MAX_VALUE)
        return fail(
            error,
            "`%.*s` is not a whole number from 0 to %d; a puzzle reads like \"4 9 10 13 = 24\"",
            MAX_OF(length, 1), word, PUZZLE_MAX_VALUE);
    return true;
}

bool puzzle_parse(const char *text, Puzzle *puzzle, Error *error)
{
    *puzzle = (Puzzle){.target = {USUAL_TARGET, 1}};
    while (*(text += strspn(text, " \t\r\n,")) && *text != '=') {
        Fraction number;
        if (!read_given(&text, &number, error))
            return false;
        if (puzzle->count == PUZZLE_MAX_NUMBERS)
            return fail(error, "a puzzle may have at most %d numbers", PUZZLE_MAX_NUMBERS);
        insert(puzzle, number);
    }
    if (puzzle->count < 2)
        return fail(error, "a puzzle needs at least two numbers, as in \"4 9 10 13 = 24\"");
    if (!*text)
        return true;
    if (!*(text = string_skip_space(text + 1)))
        return fail(error, "the puzzle has no target after its `=`");
    if (!read_given(&text, &puzzle->target, error))
        return false;
    return !*string_skip_space(text) ||
           fail(error, "a puzzle has one target, and nothing after it");
}

void puzzle_add_numbers(Text *text, const Puzzle *puzzle)
{
    for (int i = 0; i < puzzle->count; i++) {
        if (i)
            text_add_char(text, ' ');
        fraction_add(text, puzzle->numbers[i], false);
    }
}

uint64_t puzzle_key(const Puzzle *puzzle)
{
    uint64_t key = 0;
    for (int i = 0; i < puzzle->count; i++)
        key = hash_mix(hash_mix(key, (uint64_t)puzzle->numbers[i].above),
                       (uint64_t)puzzle->numbers[i].below);
    return key;
}

Puzzle puzzle_at(const State *state, NodeId id)
{
    Puzzle puzzle;
    Error ignored;
    if (id == NODE_ROOT) {
        puzzle_parse(state_problem(state), &puzzle, &ignored);
        return puzzle;
    }
    const char *equals = strchr(state_problem(state), '=');
    if (!equals || !fraction_read_operand(&(const char *){equals + 1}, &puzzle.target))
        puzzle.target = (Fraction){USUAL_TARGET, 1};
    puzzle.count = 0;
    const char *at = strstr(tree_node(&state->tree, id)->text, left_mark);
    Fraction number;
    for (at = at ? at + strlen(left_mark) : "";
         puzzle.count < PUZZLE_MAX_NUMBERS && fraction_read(&at, &number); at += *at == ' ')
        insert(&puzzle, number);
    return puzzle;
}

bool move_parse(const char *text, Move *move)
{
    if (!fraction_read_operand(&text, &move->a) || !*text || !strchr("+-*/", *text))
        return false;
    move->operation = *text++;
    if (!fraction_read_operand(&text, &move->b))
        return false;
    text += *text == '=';
    return fraction_read_operand(&text, &move->result);
}

static int place_of(const Puzzle *puzzle, Fraction number, int from)
{
    for (int place = from; place < puzzle->count; place++)
        if (fraction_equal(puzzle->numbers[place], number))
            return place;
    return -1;
}

bool puzzle_find(const Puzzle *puzzle, const Move *move, int *a, int *b)
{
    *a = place_of(puzzle, move->a, 0);
    *b = place_of(puzzle, move->b, fraction_equal(move->a, move->b) ? *a + 1 : 0);
    return *a >= 0 && *b >= 0;
}

void puzzle_swap(Puzzle *puzzle, int a, int b, Fraction result)
{
    int kept = 0;
    for (int place = 0; place < puzzle->count; place++) {
        puzzle->numbers[kept] = puzzle->numbers[place];
        kept += place != a && place != b;
    }
    puzzle->count = kept;
    insert(puzzle, result);
}

bool puzzle_play(Puzzle *puzzle, const Move *move)
{
    int a, b;
    if (!puzzle_find(puzzle, move, &a, &b))
        return false;
    puzzle_swap(puzzle, a, b, move->result);
    return true;
}

/* A number that is still in play, and the expression that made it. */
typedef struct {
    Fraction value;
    char *text;
    char operation; /* its outermost; 0 for a number as given */
} Term;

typedef VEC(Term) TermList;

static bool is_sum(char operation)
{
    return operation == '+' || operation == '-';
}

static void add_operand(Text *text, TermList *terms, Fraction value, char operation, bool right)
{
    VEC_EACH(term, terms) {
        if (!fraction_equal(term->value, value))
            continue;
        bool looser = is_sum(term->operation) && !is_sum(operation);
        bool inverted = right && term->operation &&
                        (operation == '/' || (operation == '-' && is_sum(term->operation)));
        text_addf(text, looser || inverted ? "(%s)" : "%s", term->text);
        free(term->text);
        VEC_REMOVE(terms, term);
        return;
    }
    fraction_add(text, value, true);
}

static void combine(TermList *terms, const Move *move)
{
    Text text = {0};
    add_operand(&text, terms, move->a, move->operation, false);
    text_addf(&text, " %c ", move->operation);
    add_operand(&text, terms, move->b, move->operation, true);
    VEC_PUSH(terms, (Term){move->result, text_take(&text), move->operation});
}

/* The moves on the way to `parent`, and then `last`, as one infix expression. */
static void add_expression(Text *text, const State *state, NodeId parent, const Move *last)
{
    NodeList path = {0};
    TermList terms = {0};
    Move move;
    tree_path(&state->tree, parent, &path);
    for (size_t i = 1; i < path.count; i++)
        if (move_parse(tree_node(&state->tree, path.at[i])->text, &move))
            combine(&terms, &move);
    combine(&terms, last);
    text_add(text, terms.at[terms.count - 1].text);
    VEC_EACH(term, &terms)
        free(term->text);
    VEC_FREE(&terms);
    VEC_FREE(&path);
}

/* A search spends much of its time here, so the line is built in one piece. */
static void add_line(Text *text, const Move *move, const Puzzle *after)
{
    char line[(PUZZLE_MAX_NUMBERS + 4) * (FRACTION_BYTES + 1)];
    char *at = fraction_put(line, move->a, true);
    at = mempcpy(at, (char[]){' ', move->operation, ' '}, 3);
    at = fraction_put(at, move->b, true);
    at = fraction_put(stpcpy(at, " = "), move->result, false);
    if (after->count > 1) {
        at = stpcpy(stpcpy(at, " "), left_mark);
        for (int i = 0; i < after->count; i++) {
            at = fraction_put(at, after->numbers[i], false);
            *at++ = i + 1 < after->count ? ' ' : ')';
        }
    }
    text_add_bytes(text, line, (size_t)(at - line));
}

void puzzle_write_step(const State *state, NodeId parent, const Move *move, const Puzzle *after,
                       Step *step)
{
    step->key = puzzle_key(after);
    add_line(&step->text, move, after);
    if (after->count > 1)
        return;
    step->end = fraction_equal(move->result, after->target) ? END_SOLVED : END_DEAD;
    if (step->end == END_SOLVED)
        add_expression(&step->answer, state, parent, move);
}
