#include "tests/unit/unit.h"

#include "search/domains/countdown/countdown.h"
#include "search/domains/countdown/moves.h"
#include "search/llm/chat.h"
#include "tests/unit/sample.h"

TEST(a_puzzle_is_stored_in_one_form_or_refused)
{
    static const char *const cases[][2] = {
        {"13 4 10 9", "4 9 10 13 = 24"},
        {" 3,2, 1=6\n", "1 2 3 = 6"},
        {"0 1000000 = 0", "0 1000000 = 0"},
        {"", ""},
        {"7 = 7", ""},
        {"1 2 =", ""},
        {"1 2 = 3 4", ""},
        {"1 -2", ""},
        {"1 2.5", ""},
        {"1 4/2", ""},
        {"1 1000001", ""},
        {"1 99999999999999999999", ""},
        {"1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text problem = {0};
        Error error;
        assert_int_equal(countdown_domain.pose(cases[i][0], &problem, &error), *cases[i][1] != 0);
        assert_string_equal(text_string(&problem), cases[i][1]);
        text_free(&problem);
    }
}

static bool read_move(const State *state, NodeId parent, const char *said, Step *step)
{
    ChatReply reply = {0};
    Error error;
    text_add(&reply.content, said);
    bool ok = countdown_model_domain.read(&(Question){state, parent}, &reply, step, &error);
    chat_reply_free(&reply);
    return ok;
}

TEST(a_solution_is_one_expression_with_the_brackets_it_needs)
{
    static const struct {
        const char *puzzle, *moves[3], *expression;
    } cases[] = {
        {"3 3 8 8 = 24", {"8 / 3 = 8/3", "3 - 8/3 = 1/3", "8 / (1/3) = 24"}, "8 / (3 - 8 / 3)"},
        {"4 9 10 13 = 24", {"13 - 9 = 4", "10 - 4 = 6", "4 * 6 = 24"}, "4 * (10 - (13 - 9))"},
        {"1 2 3 4 = 21", {"1 + 2 = 3", "3 + 4 = 7", "3 * 7 = 21"}, "3 * (1 + 2 + 4)"},
        {"1 2 3 48 = 9", {"2 * 3 = 6", "48 / 6 = 8", "1 + 8 = 9"}, "1 + 48 / (2 * 3)"},
        {"1 2 3 4 = 24", {"1 + 2 = 3", "3 + 3 = 6", "4 + 6 = 10"}, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        State state = sample_state("countdown", cases[i].puzzle);
        Step steps[3] = {0};
        for (NodeId id = 0; id < 3; id++) {
            assert_true(read_move(&state, id, cases[i].moves[id], &steps[id]));
            sample_step(&state, id, text_string(&steps[id].text));
        }
        assert_string_equal(text_string(&steps[2].answer), cases[i].expression);
        assert_int_equal(steps[2].end, *cases[i].expression ? END_SOLVED : END_DEAD);
        for (size_t j = 0; j < 3; j++)
            step_free(&steps[j]);
        state_free(&state);
    }
}

TEST(a_models_move_is_read_and_checked)
{
    static const struct {
        const char *said, *step, *flaw;
    } cases[] = {
        {"Move: 13 - 9 = 4.", "13 - 9 = 4 (left: 2 2 4)"},
        {"1. $2 \\times 9 = 18$", "2 * 9 = 18 (left: 2 13 18)"},
        {"9 − 13 = -4", "13 - 9 = 4 (left: 2 2 4)"},
        {"9/2 = 4.5", "9 / 2 = 9/2 (left: 2 9/2 13)"},
        {"13 ÷ 9 = 1.44", "13 / 9 = 13/9 (left: 13/9 2 2)"},
        {"Let me think."},
        {"2 + 9 + 13 = 24"},
        {"9 + 9 = 18", .flaw = "listed numbers"},
        {"13 + 9 = 24", .flaw = "is 22"},
        {"2 + 2 = 4.1", .flaw = "is 4"},
        {"13 - 9 = -4", .flaw = "13 - 9 is 4"},
    };
    State state = sample_state("countdown-model", "2 2 9 13 = 24");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Step step = {0};
        assert_int_equal(read_move(&state, NODE_ROOT, cases[i].said, &step),
                         cases[i].step || cases[i].flaw);
        if (cases[i].step)
            assert_string_equal(text_string(&step.text), cases[i].step);
        if (cases[i].flaw)
            assert_contains(text_string(&step.flaw), cases[i].flaw);
        assert_int_equal(step.end, cases[i].flaw ? END_DEAD : END_NONE);
        step_free(&step);
    }
    state_free(&state);
}

/* Plays every move, and keeps the first that reaches each position. */
static size_t list_slowly(const Puzzle *puzzle, Move *moves, uint64_t *keys)
{
    size_t count = 0;
    for (int i = 0; i < puzzle->count; i++) {
        for (int j = i + 1; j < puzzle->count; j++) {
            Fraction a = puzzle->numbers[i], b = puzzle->numbers[j], none = {0, 1};
            Move five[] = {{a, b, none, '+'},
                           {b, a, none, '-'},
                           {a, b, none, '*'},
                           {b, a, none, '/'},
                           {a, b, none, '/'}};
            for (Move *move = five; move < five + COUNT_OF(five); move++) {
                Puzzle after = *puzzle;
                if (!fraction_apply(move->a, move->operation, move->b, &move->result))
                    continue;
                assert_true(puzzle_play(&after, move));
                size_t first = 0;
                for (keys[count] = puzzle_key(&after); keys[first] != keys[count];)
                    first++;
                moves[count] = *move;
                count += first == count;
            }
        }
    }
    return count;
}

static void check_moves(const Puzzle *puzzle, const Plays *plays, Random *random)
{
    Move moves[MOST_PLAYS + 1] = {0};
    uint64_t keys[MOST_PLAYS + 1] = {0};
    assert_int_equal(plays->count, list_slowly(puzzle, moves, keys));
    for (size_t i = 0; i < plays->count; i++) {
        Puzzle after = *puzzle;
        Move move = moves_make(&after, &plays->at[i]);
        assert_true(fraction_equal(move.a, moves[i].a) && move.operation == moves[i].operation);
        assert_int_equal(puzzle_key(&after), keys[i]);
    }

    /* Any way of writing a move strikes out the one that leads to the same position. */
    int a = (int)random_below(random, (uint32_t)puzzle->count);
    int b = (a + 1 + (int)random_below(random, (uint32_t)puzzle->count - 1)) % puzzle->count;
    Move move = {puzzle->numbers[a], puzzle->numbers[b], {0, 1}, "+-*/"[random_below(random, 4)]};
    Puzzle struck = *puzzle;
    Plays left = *plays;
    if (!fraction_apply(move.a, move.operation, move.b, &move.result))
        return;
    puzzle_play(&struck, &move);
    moves_strike(puzzle, &left, &move);
    assert_int_equal(left.count, plays->count - 1);
    for (size_t i = 0; i < left.count; i++) {
        Puzzle after = *puzzle;
        moves_make(&after, &left.at[i]);
        assert_int_not_equal(puzzle_key(&after), puzzle_key(&struck));
    }
}

TEST(each_position_is_offered_once_and_in_a_fixed_order)
{
    static const char *const puzzles[] = {
        "0 0 1 1 2 2 3 4 4 9", "1 2 3 4 5 6 7 8 9 10 25 50", "2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2",
        "1 7 65536 65536 65536 65536 524288 999979 999983 1000000 1000000"};
    for (uint64_t seed = 0; seed < 120; seed++) {
        Random random = {.seed = seed};
        Puzzle puzzle;
        Plays plays;
        Error error;
        assert_true(puzzle_parse(puzzles[seed % COUNT_OF(puzzles)], &puzzle, &error));
        for (moves_list(&puzzle, &plays); plays.count; moves_list(&puzzle, &plays)) {
            check_moves(&puzzle, &plays, &random);
            moves_make(&puzzle, &plays.at[random_below(&random, (uint32_t)plays.count)]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_puzzle_is_stored_in_one_form_or_refused),
        cmocka_unit_test(a_solution_is_one_expression_with_the_brackets_it_needs),
        cmocka_unit_test(a_models_move_is_read_and_checked),
        cmocka_unit_test(each_position_is_offered_once_and_in_a_fixed_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
