#include "tests/unit/unit.h"

#include "search/llm/reader.h"
#include "tests/unit/llm_talk.h"

#define TOKEN(text, other)                                                     \
    CHOICE("\"delta\":{\"content\":\"" text "\"},\"logprobs\":{\"content\":[{" \
           "\"token\":\"" text "\",\"top_logprobs\":[{\"token\":\"" text "\"," \
           "\"logprob\":0},{\"token\":\"" other "\",\"logprob\":-9999}]}]}")

static void drain(Reader *reader)
{
    while (reader_next(reader))
        continue;
}

/* Reads `first` bytes, then the rest `step` at a time. */
static Reader read_in_pieces(const char *body, size_t first, size_t step)
{
    Reader reader = reader_start(&(ChatRequest){0});
    for (size_t length = first; *body; length = step) {
        length = strnlen(body, length);
        reader_feed(&reader, body, length);
        body += length;
        drain(&reader);
    }
    reader_end(&reader);
    drain(&reader);
    reader_finish(&reader, CHAT_STOPPED);
    return reader;
}

static Reader read_all(const char *body)
{
    return read_in_pieces(body, 1, 1);
}

static void expect_content(const char *body, const char *content, const char *reasoning)
{
    for (size_t split = 0; split <= strlen(body); split++) {
        Reader reader = split ? read_in_pieces(body, split, strlen(body)) : read_all(body);
        assert_string_equal(text_string(&reader.reply.content), content);
        assert_string_equal(text_string(&reader.reply.reasoning), reasoning);
        assert_string_equal(text_string(&reader.finish_reason), "stop");
        assert_in_range(reader.state, READER_OPEN, READER_DONE);
        reader_free(&reader);
    }
}

TEST(every_split_of_every_framing_reads_the_same)
{
    expect_content(SAY("caf\u00e9 ") SAY("\u20ac") FINISH("stop") DONE, "caf\u00e9 \u20ac", "");
    expect_content(":\n\n: keep-alive\n\ndata:\n\nevent: ping\ndata: 1\n\n" STREAM("a"), "a", "");
    expect_content("\xEF\xBB\xBF" STREAM("a"), "a", "");
    expect_content("data:{\"choices\":\r\ndata: [{\"delta\":{\"content\":\"a\"}}]}\r\n\r\n"
                   "data: {\"choices\":[{\"delta\":{\"content\":\"b\"}}]}\r\r"
                   "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}",
                   "ab", "");
    expect_content(CHOICE("\"delta\":{\"role\":\"assistant\",\"content\":null}") STREAM("a\xFF"),
                   "a\uFFFD", "");
}

TEST(an_escape_that_cjson_mishandles_loses_nothing_after_it)
{
    expect_content(STREAM("a\\u0000b\\uZZZZc\\ud83dd"), "a\uFFFDb\uFFFDc\uFFFDd", "");
}

TEST(one_whole_completion_is_read_too)
{
    expect_content("\n\n{\"choices\":[{\"message\":{\"content\":\"a\",\"reasoning\":\"r\"}}]}", "a",
                   "r");
    expect_content("{\"choices\":[{\"message\":{\"content\":[{\"text\":\"a\"}]}}]}", "a", "");
}

TEST(reasoning_has_two_names)
{
    expect_content(CHOICE("\"delta\":{\"reasoning_content\":\"r\",\"reasoning\":\"r\"}")
                       CHOICE("\"delta\":{\"reasoning\":\"s\"}") STREAM("\\n\\na"),
                   "a", "rs");
}

static void expect_sifted(const char *prefill, const char *text, const char *content,
                          const char *reasoning)
{
    for (size_t split = 0; split <= strlen(text); split++) {
        if ((text[split] & 0xC0) == 0x80)
            continue;
        Sieve sieve = {.prefill = prefill};
        ChatReply reply = {0};
        char *start = alloc_substring(text, split);
        sieve_add(&sieve, start, &reply);
        if (string_starts(text, "<think>"))
            assert_true(string_starts(content, text_string(&reply.content)));
        sieve_add(&sieve, text + split, &reply);
        sieve_end(&sieve, &reply);
        assert_string_equal(text_string(&reply.content), content);
        assert_string_equal(text_string(&reply.reasoning), reasoning);
        free(start);
        sieve_free(&sieve);
        chat_reply_free(&reply);
    }
}

TEST(think_tags_hold_reasoning)
{
    expect_sifted(NULL, "<think>\nr\n\ns</think>\n\na", "a", "r\n\ns");
    expect_sifted(NULL, "<think>never closed", "", "never closed");
    expect_sifted(NULL, "r</think> a", "a", "r");
    expect_sifted(NULL, "<think>r</think>a</think>b", "ab", "r");
}

TEST(control_tokens_go_and_mathematics_stays)
{
    expect_sifted(NULL, "a<|im_end|>b</s>[INST]<extra_0>", "ab", "");
    expect_sifted(NULL, "a<\uFF5Cend\u2581of\u2581sentence\uFF5C>", "a", "");
    expect_sifted(NULL, "<|im_<|x|>end|>a", "a", "");
    expect_sifted(NULL, "1 <|x| < [2] <<3>> <th", "1 <|x| < [2] <<3>> <th", "");
}

TEST(an_echoed_prefill_goes)
{
    expect_sifted("Step 1.\n", "Step 1.\nStep 2.", "Step 2.", "");
    expect_sifted("Step 1.\n", "Step 1. Then", " Then", "");
    expect_sifted("Step 1.\n", "Step 2.", "Step 2.", "");
    expect_sifted("Step 1.\n", "Step", "Step", "");
    expect_sifted("\u00e9a", "\u00e8", "\u00e8", "");
}

static void expect_usage(const char *body, int prompt, int completion, int cached)
{
    Reader reader = read_all(body);
    assert_int_equal(reader.reply.estimated, !prompt);
    assert_int_equal(reader.reply.prompt_tokens, prompt);
    assert_int_equal(reader.reply.completion_tokens, completion);
    assert_int_equal(reader.reply.cached_tokens, cached);
    reader_free(&reader);
}

TEST(usage_is_reported_or_else_estimated)
{
    expect_usage(FINISH("stop") "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":9,"
                                "\"completion_tokens\":2,"
                                "\"prompt_tokens_details\":{\"cached_tokens\":8}}}\n\n",
                 9, 2, 8);
    expect_usage("data: {\"usage\":{\"prompt_tokens\":9,\"prompt_cache_hit_tokens\":4}}", 9, 0, 4);
    expect_usage("data: {\"timings\":{\"cache_n\":3,\"prompt_n\":4,\"predicted_n\":5}}", 7, 5, 3);
    expect_usage("data: {\"usage\":{\"prompt_tokens\":9,\"prompt_tokens_details\":null}}", 9, 0, 0);
    expect_usage(STREAM("word 12"), 0, 4, 0);
}

static void expect_alternatives(const char *body, const char *first)
{
    Reader reader = read_all(body);
    assert_int_equal(reader.reply.alternatives.count, 2);
    assert_string_equal(reader.reply.alternatives.at[0].token, first);
    assert_true(reader.reply.alternatives.at[0].probability == 1);
    assert_true(reader.reply.alternatives.at[1].probability == 0);
    reader_free(&reader);
}

TEST(alternatives_are_those_of_the_first_word)
{
    expect_alternatives(TOKEN("**", "x") TOKEN("Yes", "No") TOKEN(" it", "x"), "Yes");
    expect_alternatives(TOKEN(" ", "x") TOKEN("-", "+"), "-");
    expect_alternatives(TOKEN("<", "x") TOKEN("think", "x") TOKEN(">", "x") TOKEN("Hm", "x")
                            TOKEN("</think>", "x") TOKEN("No", "Yes"),
                        "No");
    expect_alternatives(TOKEN("Hm", "x") TOKEN("</think>", "x") TOKEN("No", "Yes"), "No");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_split_of_every_framing_reads_the_same),
        cmocka_unit_test(an_escape_that_cjson_mishandles_loses_nothing_after_it),
        cmocka_unit_test(one_whole_completion_is_read_too),
        cmocka_unit_test(reasoning_has_two_names),
        cmocka_unit_test(think_tags_hold_reasoning),
        cmocka_unit_test(control_tokens_go_and_mathematics_stays),
        cmocka_unit_test(an_echoed_prefill_goes),
        cmocka_unit_test(usage_is_reported_or_else_estimated),
        cmocka_unit_test(alternatives_are_those_of_the_first_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
