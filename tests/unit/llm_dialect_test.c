#include "tests/unit/unit.h"

#include "search/llm/dialect.h"
#include "tests/unit/llm_talk.h"

static const ChatRequest plain = {.stops = {"\n\n"}, .max_tokens = 9, .seed = 0x80000007};

static void expect_body(ServerKind kind, ChatRequest request, const char *prefill,
                        const char *present, const char *absent)
{
    chat_add(&request, CHAT_USER, "q\xFF");
    if (prefill)
        chat_add(&request, CHAT_ASSISTANT, prefill);
    char *body = dialect_body(kind, "m", &request, dialect_choose(kind, &request, 0));
    assert_contains(body, "\"q\uFFFD\"");
    assert_contains(body, "\"include_usage\":true");
    assert_lacks(body, "\"n\"");
    assert_contains(body, present);
    assert_lacks(body, absent);
    free(body);
    chat_request_free(&request);
}

TEST(each_server_gets_the_names_it_knows)
{
    expect_body(SERVER_UNKNOWN, plain, NULL, "\"seed\":7,", "logprobs");
    expect_body(SERVER_OLLAMA, plain, NULL, "\"max_tokens\":9", "max_completion_tokens");
    expect_body(SERVER_OPENAI, plain, NULL, "\"max_completion_tokens\":9", "max_tokens");
    expect_body(SERVER_GEMINI, plain, NULL, "\"temperature\":0", "seed");
    expect_body(SERVER_VLLM, (ChatRequest){.alternatives = 50}, NULL, "\"top_logprobs\":20",
                "stop");
}

TEST(thinking_is_turned_off_in_each_servers_way)
{
    expect_body(SERVER_LLAMA, plain, NULL, "{\"enable_thinking\":false}", "reasoning");
    expect_body(SERVER_OLLAMA, plain, NULL, "\"reasoning_effort\":\"none\"", "kwargs");
    expect_body(SERVER_VLLM, plain, NULL, "{\"enable_thinking\":false}", "reasoning");
    expect_body(SERVER_SGLANG, plain, NULL, "\"reasoning_effort\":\"none\"", "\"reasoning\"");
    expect_body(SERVER_DEEPSEEK, plain, NULL, "\"thinking\":{\"type\":\"disabled\"}", "effort");
    expect_body(SERVER_OPENROUTER, plain, NULL, "\"reasoning\":{\"enabled\":false}", "effort");
}

TEST(thinking_rules_out_stop_strings)
{
    ChatRequest thinking = plain;
    thinking.think = true;
    expect_body(SERVER_LLAMA, plain, NULL, "\"stop\":[\"\\n\\n\"]", "continue");
    expect_body(SERVER_LLAMA, thinking, NULL, "\"seed\"", "stop");
    expect_body(SERVER_LLAMA, thinking, NULL, "\"seed\"", "enable_thinking");
}

TEST(a_prefill_is_marked_where_it_must_be)
{
    expect_body(SERVER_LLAMA, plain, "So", "\"assistant\"", "continue_final_message");
    expect_body(SERVER_VLLM, plain, "So", "\"add_generation_prompt\":false", "prefix");
    expect_body(SERVER_SGLANG, plain, "So", "\"continue_final_message\":true", "prefix");
    expect_body(SERVER_DEEPSEEK, plain, "So", "\"So\",\"prefix\":true", "continue_final_message");
}

TEST(hosted_services_are_known_by_name)
{
    assert_int_equal(dialect_of_host("openrouter.ai"), SERVER_OPENROUTER);
    assert_int_equal(dialect_of_host("localhost"), SERVER_UNKNOWN);
    assert_int_equal(dialect_of_owner(NULL), SERVER_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_server_gets_the_names_it_knows),
        cmocka_unit_test(thinking_is_turned_off_in_each_servers_way),
        cmocka_unit_test(thinking_rules_out_stop_strings),
        cmocka_unit_test(a_prefill_is_marked_where_it_must_be),
        cmocka_unit_test(hosted_services_are_known_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
