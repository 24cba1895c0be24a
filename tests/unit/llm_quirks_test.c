/* What particular servers are known to do, from the request to the reply that prism makes of it. */
#include "tests/unit/unit.h"

#include "tests/unit/llm_scene.h"

#define UNKNOWN(name) "Invalid JSON payload received. Unknown name '" name "': Cannot find field. "
#define LISTED(members) LINE("/v1/models", 200, "{\"data\":[{\"id\":\"m\"," members "}]}")

static void expect_context(Scene *scene, const MockLine *script, const char *server, int context)
{
    assert_int_equal(meet(scene, "m", script), CHAT_STOPPED);
    assert_string_equal(endpoint_server_name(scene->endpoint), server);
    assert_int_equal(endpoint_context(scene->endpoint), context);
}

/* Ollama and OpenRouter would cut a longer prompt in silence. */
TEST(each_server_tells_its_context_in_its_own_way)
{
    Scene *scene = *fixture;
    expect_context(scene, SCRIPT(LISTED("\"owned_by\":\"vllm\",\"max_model_len\":900")), "vLLM",
                   900);
    expect_context(scene, SCRIPT(LISTED("\"context_length\":800")), "OpenAI-compatible server",
                   800);
    expect_context(scene,
                   SCRIPT(LISTED("\"owned_by\":\"library\""),
                          LINE("/api/ps", 200,
                               "{\"models\":[{\"name\":\"m:latest\",\"context_length\":700}]}")),
                   "Ollama", 700);
    assert_false(endpoint_can_prefill(scene->endpoint));
}

TEST(lm_studio_answers_a_wrong_path_with_200)
{
    Scene *scene = *fixture;
    scene->server = mock_start(
        SCRIPT({"/", 200, "{\"error\":\"Unexpected endpoint or method.\"}", .lasts = true}));
    scene->endpoint = endpoint_remote(mock_url(scene->server), NULL, (ApiKey){0}, &(Error){0});
    assert_int_equal(meet_again(scene), CHAT_FAILED);
    assert_contains(scene->notes.reply.error.message, "try adding /v1");

    endpoint_free(scene->endpoint);
    scene->endpoint = endpoint_remote(mock_url(scene->server), "m", (ApiKey){0}, &(Error){0});
    assert_int_equal(meet_again(scene), CHAT_STOPPED);
    assert_int_equal(ask(scene), CHAT_FAILED);
    assert_contains(scene->notes.reply.error.message,
                    "(Unexpected endpoint or method); try adding /v1");
}

TEST(deepseek_continues_a_prefill_only_under_beta)
{
    Scene *scene = *fixture;
    const char *list = MODEL_LIST("m", "deepseek");
    meet(scene, "m", SCRIPT(LINE("/v1/models", 200, list), LINE("/beta/models", 200, list)));
    assert_false(endpoint_can_prefill(scene->endpoint));

    char *url = string_format("%s/beta", mock_url(scene->server));
    endpoint_free(scene->endpoint);
    scene->endpoint = endpoint_remote(url, "m", (ApiKey){0}, &(Error){0});
    free(url);
    meet_again(scene);
    assert_true(endpoint_can_prefill(scene->endpoint));
}

TEST(gemini_names_several_fields_at_once)
{
    Scene *scene = *fixture;
    meet(scene, "m",
         SCRIPT(
             LINE(CHAT, 400,
                  "[{\"error\":{\"message\":\"" UNKNOWN("seed")
                      UNKNOWN("chat_template_kwargs") "\"}}]"),
             LINE(CHAT, 400, "[{\"error\":{\"message\":\"" UNKNOWN("chat_template_kwargs") "\"}}]"),
             LINE(CHAT, 200, STREAM("a"))));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_string_equal(endpoint_refusals(scene->endpoint), "seed, chat_template_kwargs");
}

TEST(a_reasoning_model_takes_no_temperature_stop_or_logprobs)
{
    Scene *scene = *fixture;
    scene->request.alternatives = 5;
    meet(scene, "m",
         SCRIPT(LINE(CHAT, 400, "Unsupported value: 'temperature' does not support 0"),
                LINE(CHAT, 400, "Unsupported parameter: 'stop'"),
                LINE(CHAT, 403, "You are not allowed to request logprobs from this model"),
                LINE(CHAT, 200, STREAM("a"))));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    const char *const gone[] = {"temperature", "stop", "logprobs"};
    for (size_t i = 0; i < COUNT_OF(gone); i++) {
        assert_contains(mock_request(scene->server, CHAT, 0), gone[i]);
        assert_lacks(mock_request(scene->server, CHAT, 3), gone[i]);
    }
}

TEST(a_stop_string_inside_reasoning_leaves_null_content)
{
    Scene *scene = *fixture;
    meet(scene, "m",
         SCRIPT(LINE(CHAT, 200,
                     CHOICE("\"delta\":{\"reasoning\":\"Hm\",\"content\":null}") FINISH("stop")
                         DONE),
                LINE(CHAT, 200, STREAM("a"))));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_string_equal(scene->notes.reply.content.data, "a");
    assert_lacks(mock_request(scene->server, CHAT, 1), "\"stop\"");
}

TEST(headers_say_whether_to_try_again)
{
    Scene *scene = *fixture;
    scene->limits.retries = 1;
    meet(scene, "m",
         SCRIPT(LINE(CHAT, 402, SOON), LINE(CHAT, 200, STREAM("a")),
                LINE(CHAT, 400, .headers = "x-should-retry: true\r\nretry-after-ms: 1\r\n"),
                LINE(CHAT, 200, STREAM("b")),
                LINE(CHAT, 429, .headers = "Retry-After: Thu, 01 Jan 2099 00:00:00 GMT\r\n")));
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ask(scene), CHAT_STOPPED);
        assert_int_equal(scene->notes.retried, 1);
    }
    assert_int_equal(ask(scene), CHAT_FAILED);
    assert_contains(scene->notes.reply.error.message, "asks for a wait of");
}

TEST(a_model_that_is_loading_costs_no_retry)
{
    Scene *scene = *fixture;
    assert_int_equal(
        meet(scene, NULL,
             SCRIPT(LINE("/v1/models", 503, "{\"error\":{\"message\":\"Loading model\"}}"),
                    LISTED("\"owned_by\":\"llamacpp\""))),
        CHAT_STOPPED);
    assert_int_equal(scene->notes.retried, 1);
}

TEST(a_server_that_has_recovered_gets_more_retries_until_it_dies)
{
    Scene *scene = *fixture;
    const MockLine oops = LINE(CHAT, 500, SOON), fine = LINE(CHAT, 200, STREAM("a"));
    scene->limits.retries = 1;
    meet(scene, "m", SCRIPT(oops, oops, oops, fine, oops, oops, oops, fine));
    assert_int_equal(ask(scene), CHAT_FAILED);
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_int_equal(scene->notes.retried, 3);

    mock_stop(scene->server);
    scene->server = NULL;
    assert_int_equal(ask(scene), CHAT_FAILED);
    assert_int_equal(scene->notes.retried, 1);
}

TEST(a_large_request_does_not_wait_to_be_invited)
{
    Scene *scene = *fixture;
    char *large = string_format("%0*d", (1 << 20) + 1, 0);
    chat_add(&scene->request, CHAT_USER, large);
    free(large);
    meet(scene, "m", SCRIPT(LINE(CHAT, 200, STREAM("a"))));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_null(strstr(mock_request(scene->server, CHAT, 0), "Expect:"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(each_server_tells_its_context_in_its_own_way),
        IN_SCENE(lm_studio_answers_a_wrong_path_with_200),
        IN_SCENE(deepseek_continues_a_prefill_only_under_beta),
        IN_SCENE(gemini_names_several_fields_at_once),
        IN_SCENE(a_reasoning_model_takes_no_temperature_stop_or_logprobs),
        IN_SCENE(a_stop_string_inside_reasoning_leaves_null_content),
        IN_SCENE(headers_say_whether_to_try_again),
        IN_SCENE(a_model_that_is_loading_costs_no_retry),
        IN_SCENE(a_server_that_has_recovered_gets_more_retries_until_it_dies),
        IN_SCENE(a_large_request_does_not_wait_to_be_invited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
