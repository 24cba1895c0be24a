/* From a model's reply to one step. */
#include "tests/unit/unit.h"

#include "search/base/arena.h"
#include "search/domains/reasoning/cut.h"
#include "search/domains/reasoning/reasoning.h"
#include "search/llm/chat.h"
#include "tests/unit/sample.h"

TEST(a_step_is_the_same_wherever_the_stream_is_split)
{
    static const struct {
        const char *reply, *step;
        CutRule rule;
    } cases[] = {
        {"Step 1: 7 * 12 = 84\nStep 2: 84 - 59 = 25\n", "7 * 12 = 84"},
        {"**Step 1: Count them.**\r\n\r\n7 * 12 = 84\r\nMore", "Count them. 7 * 12 = 84"},
        {"### Step 1\nWe have:\n\\[\nx = 3\n\\]\nNext", "We have: \\[ x = 3 \\]"},
        {"1. Name the rolls x.\n2. Count them.", "Name the rolls x."},
        {"The cost is\n2.5 * 4 =\n10\nSo", "The cost is 2.5 * 4 = 10"},
        {"Hmm, 1 = 1.\nWait.\n\nNo.", "Hmm, 1 = 1. Wait.", CUT_AT_PARAGRAPH},
        {"1. The loss:\n  - rate = 15\n  - loss = 90\n2. Next\n",
         "The loss: - rate = 15 - loss = 90"},
        {"Step 1 - 15 * 6 = 90\nMore", "15 * 6 = 90"},
        {"### Step 2: Final Answer\n\n190\nStep 3: Rest.\n", "Final Answer: 190"},
        {"So the answer\nis 5\nNext", "So the answer is 5"},
        {"$$\nx = 1\n$$ and \\begin{a}\ny\n\\end{a}\nNext",
         "$$ x = 1 $$ and \\begin{a} y \\end{a}"},
        {"Look back.\nStep 2 gave 5, so x = 5\nNext", "Look back. Step 2 gave 5, so x = 5"},
    };
    Text step = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool whole = false;
        for (size_t length = 0; length <= strlen(cases[i].reply); length++) {
            char *so_far = alloc_substring(cases[i].reply, length);
            const char *cursor = so_far;
            whole = cut_step(&cursor, cases[i].rule, &step);
            if (whole)
                assert_string_equal(text_string(&step), cases[i].step);
            free(so_far);
        }
        assert_true(whole);
    }
    text_free(&step);
}

typedef struct {
    const char *said, *step, *answer, *complaint;
    ChatOutcome outcome;
} Heard;

static void check_readings(const char *depth, const Heard *cases, size_t count)
{
    State state = sample_state("reasoning", "?");
    sample_set(&state, "depth", depth);
    NodeId parent = sample_step(&state, NODE_ROOT, "7 * 12 = 84");
    for (const Heard *each = cases; each < cases + count; each++) {
        ChatReply reply = {.outcome = each->outcome};
        Step step = {0};
        Error error = {0};
        text_add(&reply.content, each->said);
        if (reasoning_domain.read(&(Question){&state, parent}, &reply, &step, &error)) {
            assert_string_equal(text_string(&step.text), each->step ? each->step : "an error");
            assert_string_equal(text_string(&step.answer), each->answer ? each->answer : "");
            assert_int_equal(step.end, each->answer ? END_ANSWER : END_NONE);
        } else {
            assert_contains(error.message, each->complaint ? each->complaint : "no error");
        }
        step_free(&step);
        chat_reply_free(&reply);
    }
    state_free(&state);
}

TEST(a_reply_gives_its_first_new_step_or_an_error)
{
    static const Heard cases[] = {
        {"Step 2: 84 - 59 = 25\nThe answer is 9.", "84 - 59 = 25"},
        {"Step 1: 7*12 = 84.\nStep 2: 84 - 59 = 25", "84 - 59 = 25"},
        {"The answer is 9.", "The answer is 9.", "9"},
        {"She sells some. That leaves 2", "She sells some.", .outcome = CHAT_TRUNCATED},
        {"The answer is 1", .complaint = "cut off", .outcome = CHAT_TRUNCATED},
        {"7 * 12 = 84", .complaint = "repeated"},
        {" \n", .complaint = "empty"},
    };
    check_readings("10", cases, COUNT_OF(cases));
}

TEST(the_last_step_takes_all_that_leads_to_the_answer)
{
    static const Heard cases[] = {
        {"84 - 75 = 9\nThe answer is 9.", "84 - 75 = 9 The answer is 9.", "9"},
        {"84 - 75 = 9", "84 - 75 = 9", "9"},
    };
    check_readings("2", cases, COUNT_OF(cases));
}

TEST(past_many_different_answers_the_rest_match_to_the_letter)
{
    State state = sample_state("reasoning", "?");
    Arena arena = {0};
    for (int i = 1; i <= MOST_WEIGHED_ANSWERS + 1; i++) {
        char *answer = string_format("%d", i);
        sample_answer(&state, NODE_ROOT, arena_string(&arena, answer));
        free(answer);
    }
    assert_int_equal(domain_answer_class(&reasoning_domain, &state.tree, "256.0"), 256);
    assert_int_equal(domain_answer_class(&reasoning_domain, &state.tree, "257"), 257);
    assert_int_equal(domain_answer_class(&reasoning_domain, &state.tree, "257.0"), 0);
    state_free(&state);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_the_same_wherever_the_stream_is_split),
        cmocka_unit_test(a_reply_gives_its_first_new_step_or_an_error),
        cmocka_unit_test(the_last_step_takes_all_that_leads_to_the_answer),
        cmocka_unit_test(past_many_different_answers_the_rest_match_to_the_letter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
