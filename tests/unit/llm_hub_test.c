#include "tests/unit/unit.h"

#include "search/llm/gguf.h"
#include "search/llm/hub.h"
#include "tests/unit/llm_talk.h"
#include "tests/unit/mock_server.h"

#include <stdio.h>

#define LISTING "/api/models/o/r/tree/main"
#define FILES "/o/r/resolve/main/"
#define ENTRY(name) "{\"path\":\"" name "\",\"size\":6}"
#define SCRIPT(...) ((const MockLine[]){__VA_ARGS__, {0}})

typedef struct {
    char *cache;
    MockServer *hub;
    Error error;
} Scene;

static int open_scene(void **fixture)
{
    Scene *scene = *fixture = NEW(Scene);
    scene->cache = scratch_folder_new();
    return setenv("XDG_CACHE_HOME", scene->cache, true) || setenv("HF_TOKEN", "hf_token", true);
}

static int close_scene(void **fixture)
{
    Scene *scene = *fixture;
    mock_stop(scene->hub);
    scratch_folder_free(scene->cache);
    free(scene);
    return 0;
}

static void serve(Scene *scene, const MockLine *script)
{
    mock_stop(scene->hub);
    scene->hub = mock_start(script);
    setenv("HF_ENDPOINT", mock_url(scene->hub), true);
}

static void expect_model(Scene *scene, const char *name, const char *file_name)
{
    char *path = hub_fetch(name, NULL, &scene->error), bytes[16] = "";
    char *wanted = string_format("%s/prism/models/o/r/%s", scene->cache, file_name);
    assert_string_equal(path ? path : scene->error.message, wanted);
    FILE *file = fopen(wanted, "r");
    assert_non_null(fgets(bytes, sizeof bytes, file));
    assert_string_equal(bytes, "GGUF42");
    fclose(file);
    free(path);
    free(wanted);
}

static void expect_failure(Scene *scene, const char *name, const char *message)
{
    assert_null(hub_fetch(name, NULL, &scene->error));
    assert_contains(scene->error.message, message);
}

TEST(a_quantisation_is_chosen_by_name)
{
    static const char *const names[] = {"mmproj-Q4_K_M.gguf", "m-BF16.gguf",
                                        "m-Q6_K_L.gguf",      "m.q8_0.gguf",
                                        "README.md",          "m-Q4_K_M-00001-of-00002.gguf"};
    GgufFiles files = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        gguf_add(&files, names[i], 1);
    assert_string_equal(gguf_choose(&files, NULL)->name, "m.q8_0.gguf");
    assert_null(gguf_choose(&files, "F16"));
    assert_null(gguf_choose(&files, "Q6_K"));
    gguf_add(&files, "m-Q4_K_M-00002-of-00002.gguf", 1);
    assert_string_equal(gguf_choose(&files, NULL)->name, "m-Q4_K_M-00001-of-00002.gguf");
    gguf_free(&files);
}

TEST(all_parts_are_fetched_and_then_the_cache_serves)
{
    Scene *scene = *fixture;
    serve(scene, SCRIPT({LISTING, 200,
                         .body = "[" ENTRY("Q2/m-Q2-00001-of-00002.gguf") "," ENTRY(
                             "Q2/m-Q2-00002-of-00002.gguf") "]"},
                        {FILES "Q2/m-", 200, "GGUF42", .lasts = true}));
    expect_model(scene, "o/r", "m-Q2-00001-of-00002.gguf");
    assert_contains(mock_request(scene->hub, FILES, 1), "00002-of");
    serve(scene, SCRIPT({0}));
    expect_model(scene, "o/r:q2", "m-Q2-00001-of-00002.gguf");
    assert_string_equal(mock_request(scene->hub, "", 0), "");
}

TEST(a_broken_download_is_resumed_or_started_over)
{
    Scene *scene = *fixture;
    serve(scene, SCRIPT({LISTING, 200, "[" ENTRY("a.gguf") "," ENTRY("b.gguf") "]", .lasts = true},
                        {FILES, 200, .body = "GGUF"},
                        {FILES, 206, "42", .headers = "Content-Range: bytes 4-5/6\r\n"},
                        {FILES, 200, .body = "far too long"}, {FILES, 200, .body = "old"},
                        {FILES, 200, "GGUF42", .lasts = true}));
    expect_failure(scene, "o/r:a", "only 4 of 6 bytes");
    expect_model(scene, "o/r:a", "a.gguf");
    assert_contains(mock_request(scene->hub, FILES, 1), "Range: bytes=4-");
    expect_failure(scene, "o/r:b", "too large");
    expect_failure(scene, "o/r:b", "only 3 of 6 bytes");
    expect_model(scene, "o/r:b", "b.gguf");
}

TEST(the_token_and_the_file_stay_where_they_belong)
{
    Scene *scene = *fixture;
    MockServer *mirror = mock_start(SCRIPT({"/blob", 200, .body = "GGUF42"}));
    char *location = string_format("Location: %s/blob\r\n", mock_url(mirror));
    serve(scene, SCRIPT({LISTING, 200, .body = "[" ENTRY("../../.a b.gguf") "]"},
                        {FILES, 302, "moved", .headers = location}));
    expect_model(scene, "o/r", "_a_b.gguf");
    assert_contains(mock_request(scene->hub, FILES, 0), "Bearer hf_token");
    assert_lacks(mock_request(mirror, "/blob", 0), "hf_token");
    mock_stop(mirror);
    free(location);
}

static bool give_up(__attribute__((unused)) void *context, const char *what, int64_t done,
                    int64_t total)
{
    return !(string_equal(what, "downloading m-Q8_0.gguf") && done == 0 && total == 6);
}

TEST(failures_say_what_to_do)
{
    Scene *scene = *fixture;
    serve(scene, SCRIPT({LISTING, .status = 401}, {LISTING, 200, .body = "<html>"},
                        {LISTING, 200, .body = "[" ENTRY("model.safetensors") "]"},
                        {LISTING, 200, "[" ENTRY("m-Q8_0.gguf") "]", .lasts = true},
                        {FILES, 200, "GG", .stalls = true}));
    expect_failure(scene, "../r", "hf:OWNER/REPO");
    expect_failure(scene, "o/r", "$HF_TOKEN");
    expect_failure(scene, "o/r", "malformed");
    expect_failure(scene, "o/r", "no GGUF model");
    expect_failure(scene, "o/r:Q3", "has no Q3; it has Q8_0");
    assert_null(hub_fetch("o/r", &(Progress){.report = give_up}, &scene->error));
    assert_contains(scene->error.message, "interrupted");
}

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_quantisation_is_chosen_by_name),
        IN_SCENE(all_parts_are_fetched_and_then_the_cache_serves),
        IN_SCENE(a_broken_download_is_resumed_or_started_over),
        IN_SCENE(the_token_and_the_file_stay_where_they_belong),
        IN_SCENE(failures_say_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
