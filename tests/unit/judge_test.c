#include "tests/unit/unit.h"

#include "search/llm/chat.h"
#include "search/prm/scorers.h"

typedef struct {
    const char *said;
    Score score; /* SCORE_NONE if the reply is to be an error */
    const char *reason;
    struct {
        const char *token;
        double probability;
    } odds[4];
} Verdict;

static void check(const Verdict *verdict)
{
    ChatReply reply = {0};
    Opinion opinion = {.value = SCORE_NONE};
    Error error;
    text_add(&reply.content, verdict->said);
    for (size_t i = 0; verdict->odds[i].token; i++)
        VEC_PUSH(&reply.alternatives, (ChatAlternative){alloc_string(verdict->odds[i].token),
                                                        verdict->odds[i].probability});
    bool read = judge_scorer.read(&reply, &opinion, &error);
    if (opinion.value != verdict->score)
        fail_msg("\"%s\" scored %d", verdict->said, opinion.value);
    assert_int_equal(read, verdict->score != SCORE_NONE);
    if (verdict->reason)
        assert_string_equal(text_string(&opinion.reason), verdict->reason);
    text_free(&opinion.reason);
    chat_reply_free(&reply);
}

TEST(a_grade_is_read_with_its_reason)
{
    static const Verdict cases[] = {
        {"Perfect", 900000, ""},
        {"**Good.** It adds\nthe trays.", 700000, "It adds the trays."},
        {" fair - no progress", 500000, "no progress"},
        {"Grade: poor", 300000},
        {"The step is **Bad**: 48/2 is 24", 100000, "48/2 is 24"},
        {"Bad. A Good step would divide.", 100000},
        {"Bad arithmetic in the sum", 100000},
        {"Perfect square is misread.\nVerdict: Bad", 100000},
        {"Good try, but wrong.", SCORE_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check(&cases[i]);
}

TEST(a_doubtful_reply_is_an_error_and_never_a_score)
{
    static const char *const replies[] = {
        "",
        "Goodness me",
        "This is not good.",
        "Either Good or Bad",
        "This step is not Perfect.",
        "Perfect, Good, Fair, Poor or Bad",
    };
    for (size_t i = 0; i < COUNT_OF(replies); i++)
        check(&(Verdict){replies[i], SCORE_NONE});
}

TEST(the_odds_of_the_labels_give_an_expectation)
{
    static const Verdict cases[] = {
        {"Good", 550000, .odds = {{"Good", 0.6}, {" Bad", 0.2}, {"The", 0.2}}},
        {"Perfect", 600000, .odds = {{"Per", 0.5}, {"Po", 0.25}, {"poor", 0.25}}},
        {"Good", 700000, .odds = {{"The", 0.7}, {"Good", 0.1}, {"Bad", 0.1}}},
        {"Grade: Good", 700000, .odds = {{"Bad", 0.6}, {"Grade", 0.4}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check(&cases[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grade_is_read_with_its_reason),
        cmocka_unit_test(a_doubtful_reply_is_an_error_and_never_a_score),
        cmocka_unit_test(the_odds_of_the_labels_give_an_expectation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
