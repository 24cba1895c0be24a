#include "tests/unit/unit.h"

#include "search/llm/fault.h"
#include "tests/unit/llm_talk.h"

#define KEY "sk-top/secret"
#define OBJECT(members) "{\"error\":{" members "}}"
#define MESSAGE(text) OBJECT("\"message\":\"" text "\"")
#define EVENT(json) "data: " json "\n\n"

enum { ALL_PARAMETERS = ~(PARAMETER_MAX_COMPLETION_TOKENS | PARAMETER_THINKING) & 0xFFFF };

typedef struct {
    int status;
    FaultKind kind;
    const char *body, *message;
} Example;

static Fault judge(int status, const char *body)
{
    Error error;
    Endpoint *endpoint =
        endpoint_remote("http://user:hunter2@localhost:1/", "m", (ApiKey){KEY, "$MY_KEY"}, &error);
    Reader reader = reader_start(&(ChatRequest){0});
    reader_feed(&reader, body, strlen(body));
    reader_end(&reader);
    while (reader_next(&reader))
        continue;
    ChatOutcome outcome;
    Fault fault = status == 200 ? fault_of_reply(endpoint, &reader, ALL_PARAMETERS, &outcome)
                                : fault_of_complaint(endpoint, &(HttpResult){.status = status},
                                                     body, ALL_PARAMETERS);
    reader_free(&reader);
    endpoint_free(endpoint);
    return fault;
}

static void expect_all(const Example *examples, size_t count)
{
    for (const Example *example = examples; example < examples + count; example++) {
        Fault fault = judge(example->status, example->body);
        if (fault.kind != example->kind)
            fail_msg("%s gave %d: %s", example->body, fault.kind, fault.error.message);
        assert_contains(fault.error.message, example->message);
        assert_contains(fault.error.message, "http://localhost:1 ");
        assert_lacks(fault.error.message, "secret");
        assert_lacks(fault.error.message, "\n");
    }
}

TEST(every_shape_of_error_is_quoted)
{
    static const Example examples[] = {
        {400, FAULT_PERMANENT, OBJECT("\"message\":\"no\\n  way.\",\"code\":null"), ": no way)"},
        {400, FAULT_PERMANENT, "{\"object\":\"error\",\"message\":\"flat\"}", ": flat)"},
        {400, FAULT_PERMANENT, "[" MESSAGE("wrapped") "]", ": wrapped)"},
        {400, FAULT_PERMANENT, "{\"error\":\"bare\"}", ": bare)"},
        {422, FAULT_PERMANENT, "{\"detail\":\"detailed\"}", ": detailed)"},
        {500, FAULT_PASSING, "plain " KEY, ": plain ***)"},
        {502, FAULT_PASSING, "<html>Bad gateway</html>", "(HTTP 502)"},
        {501, FAULT_PERMANENT, "", "(HTTP 501)"},
    };
    expect_all(examples, COUNT_OF(examples));
}

TEST(each_cause_has_its_remedy)
{
    static const Example examples[] = {
        {401, FAULT_PERMANENT, MESSAGE("Incorrect: " KEY), "$MY_KEY"},
        {400, FAULT_PERMANENT, "[" MESSAGE("API key not valid") "]", "$MY_KEY"},
        {404, FAULT_PERMANENT, "404 page not found", "/v1"},
        {404, FAULT_PERMANENT, MESSAGE("model 'm' not found"), "no model named m"},
        {308, FAULT_PERMANENT, "", "redirects"},
        {402, FAULT_PERMANENT, MESSAGE("Insufficient Balance"), "quota"},
        {429, FAULT_PERMANENT, OBJECT("\"code\":\"insufficient_quota\""), "quota is spent"},
        {429, FAULT_PASSING, MESSAGE("You exceeded your current quota"), "rate"},
        {429, FAULT_PERMANENT, OBJECT("\"details\":[{\"retryDelay\":\"7200s\"}]"), "120 minutes"},
        {429, FAULT_PERMANENT,
         OBJECT("\"details\":[{\"violations\":[{\"quotaId\":\"RequestsPerDay\"}]}]"), "spent"},
        {429, FAULT_PERMANENT,
         MESSAGE("Your quota has been exhausted. The quota will reset at 07-28 09:00:00 UTC."),
         "reset at 07-28"},
        {429, FAULT_PASSING,
         "[" OBJECT("\"message\":\"quota\",\"details\":[{\"retryDelay\":\"9s\"},"
                    "{\"violations\":[{\"quotaId\":\"RequestsPerMinute\"}]}]") "]",
         "rate"},
        {408, FAULT_PASSING, "", "try later"},
        {409, FAULT_PASSING, "", "try later"},
        {503, FAULT_PASSING, MESSAGE("server busy: maximum pending requests exceeded"), "busy"},
        {503, FAULT_LOADING, MESSAGE("Loading model"), "loading"},
        {400, FAULT_REFUSED, OBJECT("\"type\":\"exceed_context_size_error\""), "context"},
        {400, FAULT_REFUSED, MESSAGE("max_tokens is over the maximum context length"), "context"},
        {400, FAULT_REFUSED, OBJECT("\"code\":\"content_filter\""), "filtered"},
        {500, FAULT_REFUSED, MESSAGE("Failed to parse input at pos 0"), "text"},
        {500, FAULT_REFUSED, MESSAGE("[json.exception.parse_error.101] parse error"), "text"},
        {500, FAULT_REFUSED, MESSAGE("invalid UTF-8 byte at index 9"), "text"},
        {400, FAULT_PERMANENT, MESSAGE("max_tokens is too large"), "too large"},
    };
    expect_all(examples, COUNT_OF(examples));
}

TEST(status_200_proves_nothing)
{
    static const Example examples[] = {
        {200, FAULT_CROWDED,
         SAY("a") EVENT(OBJECT("\"code\":500,\"message\":\"Context size has been exceeded.\"")),
         "share"},
        {200, FAULT_REFUSED,
         "error: {\"code\":400,\"message\":\"exceeds the available context size\"}\n\n" DONE,
         "too small a context"},
        {200, FAULT_PASSING, SAY("a") EVENT("{\"error\":\"boom\"}") DONE, "(boom)"},
        {200, FAULT_PASSING, FINISH("stop") EVENT(MESSAGE("late")) DONE, "(late)"},
        {200, FAULT_PASSING, CHOICE("\"error\":{\"message\":\"inside\"}"), "(inside)"},
        {200, FAULT_PASSING,
         EVENT("{\"error\":{\"code\":502,\"message\":\"gone\",\"metadata\":{\"raw\":\"upstream\"}},"
               "\"choices\":[{\"delta\":{},\"finish_reason\":\"error\"}]}"),
         "(HTTP 502: gone upstream)"},
        {200, FAULT_PASSING, "\n\n" OBJECT("\"code\":429,\"message\":\"whole\""), "rate"},
        {200, FAULT_PASSING, CHOICE("\"logprobs\":-Infinity") STREAM("a"), "malformed"},
        {200, FAULT_PASSING, SAY("a") SAY(""), "unfinished"},
        {200, FAULT_PASSING, SAY("a") DONE, "unfinished"},
        {200, FAULT_PASSING, "", "unfinished"},
        {200, FAULT_PASSING, SAY("a") FINISH("abort") DONE, "(abort)"},
        {200, FAULT_REFUSED, SAY("a") FINISH("content_filter") DONE, "filtered"},
        {200, FAULT_PASSING, EVENT("{\"choi") STREAM("a"), "malformed"},
        {200, FAULT_PASSING, "{\"choices\":[]}", "malformed"},
        {200, FAULT_PERMANENT, "<!doctype html>", "/v1"},
        {200, FAULT_PERMANENT, "{\"error\":\"Unexpected endpoint or method.\"}", "/v1"},
    };
    expect_all(examples, COUNT_OF(examples));
}

TEST(a_refused_parameter_is_found)
{
    static const struct {
        const char *body;
        Parameter parameter;
    } examples[] = {
        {"[" MESSAGE("Unknown name \\\"seed\\\": Cannot find field.") "]", PARAMETER_SEED},
        {MESSAGE("'max_tokens' is not supported with this model. Use 'max_completion_tokens'"),
         PARAMETER_MAX_TOKENS},
        {OBJECT("\"message\":\"stop that\",\"param\":\"temperature\""), PARAMETER_TEMPERATURE},
        {MESSAGE("stream_options is extra in {stream: true}"), PARAMETER_STREAM_OPTIONS},
        {"{\"detail\":[{\"loc\":[\"body\",\"top_logprobs\"]}]}", PARAMETER_LOGPROBS},
        {MESSAGE("This model only works in thinking mode"), PARAMETER_REASONING_EFFORT},
        {MESSAGE("Unsupported parameter: 'stop' is not supported with this model."),
         PARAMETER_STOP},
        {MESSAGE("upstream stopped"), 0},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_int_equal(judge(400, examples[i].body).parameter, examples[i].parameter);
}

TEST(a_key_is_blanked_however_it_comes)
{
    Error error;
    Endpoint *endpoint =
        endpoint_remote("http://localhost/v1", NULL, (ApiKey){KEY "\n", "$MY_KEY"}, &error);
    Text text = {0};
    endpoint_redact(endpoint, &text, KEY " sk-top\\/secret sk-top/sec", 100);
    assert_string_equal(text.data, "*** *** ***");
    text_free(&text);
    endpoint_free(endpoint);
}

TEST(bad_addresses_and_keys_are_refused)
{
    Error error;
    assert_null(endpoint_remote("localhost:8080", NULL, (ApiKey){0}, &error));
    assert_contains(error.message, "localhost:8080 is not");
    assert_null(endpoint_remote("ftp://me:hunter2@localhost", NULL, (ApiKey){0}, &error));
    assert_lacks(error.message, "hunter2");
    assert_null(
        endpoint_remote("http://localhost", NULL, (ApiKey){"two\nlines", "$MY_KEY"}, &error));
    assert_contains(error.message, "$MY_KEY");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_of_error_is_quoted),
        cmocka_unit_test(each_cause_has_its_remedy),
        cmocka_unit_test(status_200_proves_nothing),
        cmocka_unit_test(a_refused_parameter_is_found),
        cmocka_unit_test(a_key_is_blanked_however_it_comes),
        cmocka_unit_test(bad_addresses_and_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
