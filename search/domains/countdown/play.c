#include "search/domains/countdown/play.h"

#include "search/base/words.h"
#include "search/domains/countdown/puzzle.h"
#include "search/llm/chat.h"

#include <math.h>
#include <string.h>

enum { QUOTE_BYTES = 120 };

void play_ask(const Question *question, ChatRequest *request)
{
    Puzzle puzzle = puzzle_at(question->state, question->parent);
    Text numbers = {0}, target = {0}, prompt = {0};
    puzzle_add_numbers(&numbers, &puzzle);
    fraction_add(&target, puzzle.target, false);
    template_fill(&prompt, state_template(question->state, TEMPLATE_MOVE),
                  (Blank[]){{"numbers", text_string(&numbers)},
                            {"target", text_string(&target)},
                            {"notes", question->notes},
                            {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    text_free(&numbers);
    text_free(&target);
    text_free(&prompt);
}

/* A move as a model wrote it, which may be neither legal nor right. */
typedef struct {
    Move move;
    double claimed;   /* the result that it gave */
    double tolerance; /* for a rounded decimal */
    const char *start, *end;
} Claim;

static char read_operation(const char **cursor)
{
    static const struct {
        const char *spelling;
        char operation;
    } spellings[] = {{"+", '+'}, {"-", '-'},      {"\u2212", '-'},  {"*", '*'},
                     {"x", '*'}, {"\u00d7", '*'}, {"\\times", '*'}, {"\\cdot", '*'},
                     {"/", '/'}, {"\u00f7", '/'}, {"\\div", '/'}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (string_starts(*cursor, spellings[i].spelling)) {
            *cursor += strlen(spellings[i].spelling);
            return spellings[i].operation;
        }
    }
    return 0;
}

static bool read_result(const char *at, Claim *claim)
{
    at += strspn(at, " (*");
    bool negative = *at == '-';
    at += negative;
    Fraction value;
    if (!fraction_read(&at, &value))
        return false;
    claim->claimed = fraction_real(value);
    claim->tolerance = 1e-9;
    if (*at == '.' && is_digit(at[1])) {
        for (claim->tolerance = 1; is_digit(*++at);) {
            claim->tolerance /= 10;
            claim->claimed += (*at - '0') * claim->tolerance;
        }
    }
    claim->claimed *= negative ? -1 : 1;
    claim->end = at;
    return true;
}

static bool read_claim(const char *at, Claim *claim)
{
    Move *move = &claim->move;
    claim->start = at;
    if (!fraction_read_operand(&at, &move->a))
        return false;
    if (*at == '=') {
        /* `8/4 = 2`: what looked like a fraction was the whole move. */
        char *slash;
        move->a = (Fraction){strtoll(claim->start + strspn(claim->start, " ("), &slash, 10), 1};
        move->b = (Fraction){*slash == '/' ? strtoll(slash + 1, NULL, 10) : 0, 1};
        move->operation = '/';
        return *slash == '/' && read_result(at + 1, claim);
    }
    move->operation = read_operation(&at);
    return move->operation && fraction_read_operand(&at, &move->b) && *at == '=' &&
           read_result(at + 1, claim);
}

/* The first `a op b = c` that is not the tail of a longer sum. */
static bool find_claim(const char *text, Claim *claim)
{
    bool in_sum = false;
    for (const char *at = text; *at; at++) {
        if (is_digit(*at) && !in_sum && read_claim(at, claim))
            return true;
        in_sum = is_digit(*at) || (in_sum && strchr(" ()+-*/x", *at));
    }
    return false;
}

bool play_heard_enough(const Question *question, const ChatReply *so_far)
{
    Claim claim;
    return find_claim(text_string(&so_far->content), &claim) && claim.end[0] && claim.end[1];
}

/* Plays the move, or says what is wrong with it. A negative difference is taken the other way. */
static void check(Claim *claim, Puzzle *puzzle, Text *flaw)
{
    Move *move = &claim->move;
    if (move->operation == '-' && claim->claimed < 0 && fraction_compare(move->a, move->b) < 0) {
        *move = (Move){move->b, move->a, .operation = '-'};
        claim->claimed = -claim->claimed;
    }
    bool defined = fraction_apply(move->a, move->operation, move->b, &move->result);
    if (!puzzle_play(puzzle, move)) {
        text_add(flaw, "a move may only use two of the listed numbers");
    } else if (!defined ||
               fabs(fraction_real(move->result) - claim->claimed) >= 0.999 * claim->tolerance) {
        fraction_add(flaw, move->a, true);
        text_addf(flaw, " %c ", move->operation);
        fraction_add(flaw, move->b, true);
        text_add(flaw, defined ? " is " : " has no value of zero or more");
        if (defined)
            fraction_add(flaw, move->result, false);
    }
}

static bool read_move(const State *state, NodeId parent, const char *content, Step *step,
                      Error *error)
{
    Claim claim = {.move.result = {0, 1}};
    if (!find_claim(content, &claim)) {
        words_add_line(&step->text, content, QUOTE_BYTES);
        return fail(error, "there is no move like `13 - 9 = 4` in \"%s\"",
                    text_string(&step->text));
    }
    Puzzle puzzle = puzzle_at(state, parent);
    check(&claim, &puzzle, &step->flaw);
    if (!step->flaw.length) {
        puzzle_write_step(state, parent, &claim.move, &puzzle, step);
        return true;
    }
    text_add_bytes(&step->text, claim.start, (size_t)(claim.end - claim.start));
    step->key = words_key(text_string(&step->text));
    step->end = END_DEAD;
    return true;
}

bool play_read(const Question *question, const ChatReply *reply, Step *step, Error *error)
{
    return read_move(question->state, question->parent, text_string(&reply->content), step, error);
}

/* A model's illegal move is part of the record. The user's is only a slip. */
bool play_accept(const State *state, NodeId parent, const char *text, Step *step, Error *error)
{
    return read_move(state, parent, text, step, error) &&
           (!step->flaw.length || fail(error, "%s", step->flaw.data));
}
