#include "tests/unit/unit.h"

#include "tests/unit/llm_scene.h"

#include <pthread.h>

TEST(a_server_without_a_list_needs_a_name)
{
    Scene *scene = *fixture;
    assert_int_equal(meet(scene, NULL, SCRIPT({0})), CHAT_FAILED);
    assert_contains(scene->notes.reply.error.message, "--model");
    assert_false(endpoint_is_met(scene->endpoint));

    assert_int_equal(meet(scene, "m", SCRIPT(LINE(CHAT, 200, STREAM("4")))), CHAT_STOPPED);
    assert_false(endpoint_can_prefill(scene->endpoint));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_string_equal(scene->notes.reply.content.data, "4");
    assert_contains(mock_request(scene->server, CHAT, 0), "Authorization: Bearer " KEY);
}

TEST(the_models_on_offer_are_named)
{
    Scene *scene = *fixture;
    const MockLine *two =
        SCRIPT(LINE("/v1/models", 200, "{\"data\":[{\"id\":\"a\"},{\"id\":\"b\"}]}"));
    assert_int_equal(meet(scene, NULL, two), CHAT_FAILED);
    assert_contains(scene->notes.reply.error.message, "from a, b");
    assert_int_equal(meet(scene, "c", two), CHAT_FAILED);
    assert_contains(scene->notes.reply.error.message, "no model named c; it has a, b");
    assert_int_equal(meet(scene, "b", two), CHAT_STOPPED);
}

TEST(servers_are_told_apart)
{
    Scene *scene = *fixture;
    meet(scene, "any",
         SCRIPT(LINE("/v1/models", 200, MODEL_LIST("m.gguf", "llamacpp")),
                LINE("/props", 200,
                     "{\"total_slots\":3,\"default_generation_settings\":{\"n_ctx\":99}}")));
    assert_string_equal(endpoint_model(scene->endpoint), "m.gguf");
    assert_int_equal(endpoint_slots(scene->endpoint), 3);
    assert_int_equal(endpoint_context(scene->endpoint), 99);
    assert_true(endpoint_can_prefill(scene->endpoint));

    meet(scene, "me/m",
         SCRIPT(LINE("/v1/models", 200, MODEL_LIST("me/m:latest", "me")),
                LINE("/api/ps", 200, "{\"models\":[]}")));
    assert_string_equal(endpoint_server_name(scene->endpoint), "Ollama");
    assert_int_equal(endpoint_context(scene->endpoint), 4096);
}

TEST(a_refused_parameter_costs_no_retry_and_is_remembered)
{
    Scene *scene = *fixture;
    meet(scene, "m",
         SCRIPT(LINE(CHAT, 400, "no seed"), LINE(CHAT, 400, "no max_tokens"),
                LINE(CHAT, 200, STREAM("a")), LINE(CHAT, 400, "no max_completion_tokens")));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_int_equal(scene->notes.sent, 3);
    assert_string_equal(endpoint_refusals(scene->endpoint), "max_tokens, seed");
    assert_int_equal(ask(scene), CHAT_FAILED);
    assert_lacks(mock_request(scene->server, CHAT, 3), "seed");
    assert_contains(mock_request(scene->server, CHAT, 3), "\"max_completion_tokens\":9");
}

TEST(a_model_that_thinks_anyway_gets_no_stop_strings)
{
    Scene *scene = *fixture;
    meet(scene, "m", SCRIPT(LINE(CHAT, 200, STREAM("<think>Hm")), LINE(CHAT, 200, STREAM("a"))));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_string_equal(scene->notes.reply.content.data, "a");
    assert_lacks(mock_request(scene->server, CHAT, 1), "\"stop\"");
}

TEST(passing_faults_are_retried_and_others_are_not)
{
    Scene *scene = *fixture;
    scene->limits.retries = 2;
    meet(scene, "m",
         SCRIPT(LINE(CHAT, 429, SOON), LINE(CHAT, 200, SAY("void")),
                LINE(CHAT, 200, SAY("a") FINISH("length")),
                LINE(CHAT, 429, .headers = "Retry-After: 7200\r\n"),
                LINE(CHAT, 500, .headers = "x-should-retry: false\r\n"),
                LINE(CHAT, 307, .headers = "Location: /elsewhere\r\n"),
                {CHAT, 500, "bad " KEY, SOON, .lasts = true}));
    assert_int_equal(ask(scene), CHAT_TRUNCATED);
    assert_string_equal(scene->notes.reply.content.data, "a");
    for (int i = 0; i < 3; i++) {
        assert_int_equal(ask(scene), CHAT_FAILED);
        assert_int_equal(scene->notes.retried, 0);
    }
    assert_string_equal(mock_request(scene->server, "/elsewhere", 0), "");
    assert_int_equal(ask(scene), CHAT_FAILED);
    assert_int_equal(scene->notes.sent, 7); /* a retry has worked here */
    assert_string_equal(scene->notes.reply.raw.data, "bad ***");
}

TEST(an_overflow_of_shared_context_is_retried_with_fewer_slots)
{
    Scene *scene = *fixture;
    scene->limits.retries = 1;
    meet(scene, "m",
         SCRIPT(LINE("/props", 200, "{\"total_slots\":4,\"default_generation_settings\":{}}"),
                LINE(CHAT, 500, "Context size has been exceeded.", SOON),
                LINE(CHAT, 200, STREAM("a"))));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    assert_int_equal(endpoint_slots(scene->endpoint), 2);
}

TEST(a_server_that_never_answered_is_not_retried)
{
    Scene *scene = *fixture;
    MockServer *gone = mock_start(SCRIPT({0}));
    scene->endpoint = endpoint_remote(mock_url(gone), NULL, (ApiKey){0}, &(Error){0});
    mock_stop(gone);
    scene->limits.retries = 5;
    assert_int_equal(meet_again(scene), CHAT_FAILED);
    assert_int_equal(scene->notes.retried, 0);
    assert_contains(scene->notes.reply.error.message, "cannot connect to http://127.0.0.1:");
}

TEST(comments_do_not_keep_a_reply_alive)
{
    Scene *scene = *fixture;
    meet(scene, "m", SCRIPT({CHAT, 200, SAY("a"), .stalls = true}));
    scene->limits.timeout = 1;
    assert_int_equal(ask(scene), CHAT_FAILED);
    assert_contains(scene->notes.reply.error.message, "`set timeout`");
}

TEST(a_reply_ends_without_the_server_hanging_up)
{
    Scene *scene = *fixture;
    meet(scene, "m", SCRIPT({CHAT, 200, SAY("ab") STREAM("c"), .stalls = true, .lasts = true}));
    assert_int_equal(ask(scene), CHAT_STOPPED);
    scene->notes.cut_at = "b";
    assert_int_equal(ask(scene), CHAT_CUT);
    assert_string_equal(scene->notes.reply.content.data, "ab");
    assert_true(scene->notes.reply.estimated && scene->notes.reply.completion_tokens);
    scene->limits.max_reply_bytes = 1;
    assert_int_equal(ask(scene), CHAT_REFUSED);
}

typedef struct {
    Scene *scene;
    Transfer *transfer;
} Swap;

static bool cancel_and_resend(void *context, __attribute__((unused)) const ChatReply *so_far)
{
    Swap *swap = context;
    client_cancel(swap->transfer);
    for (int i = 0; i < 40; i++)
        client_cancel(send_with(swap->scene, &(ChatListener){0}, NULL));
    send_with(swap->scene, &note_taker, &swap->scene->notes);
    return false;
}

TEST(a_listener_may_cancel_and_send)
{
    Scene *scene = *fixture;
    meet(scene, "m", SCRIPT(LINE(CHAT, 200, STREAM("a")), LINE(CHAT, 200, STREAM("b"))));
    clear_notes(scene);
    Swap swap = {.scene = scene};
    swap.transfer = send_with(scene, &(ChatListener){.grew = cancel_and_resend}, &swap);
    poll_until(scene->client, &scene->notes.done);
    assert_string_equal(scene->notes.reply.content.data, "b");
}

static void *wake(void *client)
{
    client_wake(client);
    return NULL;
}

TEST(a_wake_is_not_lost)
{
    Scene *scene = *fixture;
    client_wake(scene->client);
    client_poll(scene->client, -1);
    pthread_t thread;
    pthread_create(&thread, NULL, wake, scene->client);
    client_poll(scene->client, -1);
    pthread_join(thread, NULL);
}

TEST(this_machine_is_reached_without_the_proxy)
{
    Scene *scene = *fixture;
    MockServer *proxy = mock_start(SCRIPT({0}));
    setenv("http_proxy", mock_url(proxy), true);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    meet(scene, "m", SCRIPT({0}));
    unsetenv("http_proxy");
    assert_string_equal(mock_request(proxy, "", 0), "");
    mock_stop(proxy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_server_without_a_list_needs_a_name),
        IN_SCENE(the_models_on_offer_are_named),
        IN_SCENE(servers_are_told_apart),
        IN_SCENE(a_refused_parameter_costs_no_retry_and_is_remembered),
        IN_SCENE(a_model_that_thinks_anyway_gets_no_stop_strings),
        IN_SCENE(passing_faults_are_retried_and_others_are_not),
        IN_SCENE(an_overflow_of_shared_context_is_retried_with_fewer_slots),
        IN_SCENE(a_server_that_never_answered_is_not_retried),
        IN_SCENE(comments_do_not_keep_a_reply_alive),
        IN_SCENE(a_reply_ends_without_the_server_hanging_up),
        IN_SCENE(a_listener_may_cancel_and_send),
        IN_SCENE(a_wake_is_not_lost),
        IN_SCENE(this_machine_is_reached_without_the_proxy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
