/* The sanitiser, JSON's limits and the keys of texts. */
#include "tests/unit/unit.h"

#include "search/base/json.h"
#include "search/base/utf8.h"
#include "search/base/words.h"

#define UNKNOWN "\uFFFD"

TEST(the_sanitiser_leaves_nothing_that_a_terminal_obeys)
{
    static const char *const cases[][2] = {
        {"é 日本 ×\n\tx", "é 日本 ×\n\tx"},
        {"\033]0;title\a", UNKNOWN "]0;title" UNKNOWN},
        {"\302\2332J \2332J", UNKNOWN "2J " UNKNOWN "2J"},
        {"a\rb\177", "ab" UNKNOWN},
        {"a\u200Fb\u2028c", "ab\nc"},
        {"\300\233", UNKNOWN UNKNOWN},             /* an overlong escape */
        {"\355\240\200", UNKNOWN UNKNOWN UNKNOWN}, /* a surrogate */
        {"x\346\227", "x" UNKNOWN UNKNOWN},        /* cut short */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        utf8_add_sanitised(&text, cases[i][0]);
        assert_string_equal(text_string(&text), cases[i][1]);
        text_free(&text);
    }
    assert_int_equal(utf8_prefix("a日本", 6), 4);
}

TEST(json_is_mended_or_refused)
{
    static const char *const cases[][2] = {
        {"\"a\\u0000b\"", "\"a" UNKNOWN "b\""},
        {"\"\\ud83d!\"", "\"" UNKNOWN "!\""},
        {"\"\\ud83d\\ude00\"", "\"\U0001F600\""},
        {"\"\\\\u0000\"", "\"\\\\u0000\""},
        {"\"\\u009b\\u001b\\u202e\"", "\"\\u009b\\u001b\\u202e\""},
        {" [1, \"]\"] \n", "[1,\"]\"]"},
        {"\"\\u123\xE2\x82\xAC.\"", "\"" UNKNOWN "??.\""},
        {"{} x", NULL},
        {"\"\\u12", NULL},
        {"\"\\", NULL},
        {"", NULL},
    };
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *json = json_parse(cases[i][0], strlen(cases[i][0]), &error);
        Text text = {0};
        if (json)
            json_print(&text, json);
        assert_string_equal(text_string(&text), cases[i][1] ? cases[i][1] : "");
        text_free(&text);
        cJSON_Delete(json);
    }
    assert_null(json_parse("{}\0{}", 5, &error));
}

TEST(strings_and_integers_print_as_they_do_in_a_document)
{
    static const int64_t integers[] = {0, 9, 10, 99, 100, 1005, -1, -10, INT64_MAX, INT64_MIN};
    Text direct = {0}, through = {0};
    for (size_t i = 0; i < 256 + COUNT_OF(integers); i++) {
        char *string = string_format("a%c\"é\u202E\u202C\xF0\x9F%c", (int)i, (int)i);
        cJSON *json = cJSON_CreateArray();
        if (i < 256) {
            json_print_string(&direct, string);
            json_add_string(json, NULL, string);
        } else {
            text_add_integer(&direct, integers[i - 256]);
            json_add_integer(json, NULL, integers[i - 256]);
        }
        json_print(&through, json->child);
        assert_string_equal(text_string(&direct), text_string(&through));
        cJSON_Delete(json);
        free(string);
    }
    text_free(&direct);
    text_free(&through);
}

TEST(json_has_limits)
{
    Text text = {0};
    Error error;
    for (int depth = JSON_MAX_DEPTH; depth <= JSON_MAX_DEPTH + 1; depth++) {
        for (int i = 0; i < 2 * depth; i++)
            text_add_char(&text, i < depth ? '[' : ']');
        cJSON *json = json_parse(text.data, text.length, &error);
        assert_int_equal(json != NULL, depth == JSON_MAX_DEPTH);
        cJSON_Delete(json);
        text_clear(&text);
    }
    assert_contains(error.message, "deep");
    for (int i = 0; i <= JSON_MAX_VALUES; i++)
        text_add_bytes(&text, i ? ",0" : "[0", 2);
    text_add_char(&text, ']');
    assert_null(json_parse(text.data, text.length, &error));
    assert_contains(error.message, "values");
    text_free(&text);
}

TEST(json_integers_are_exact_or_absent)
{
    static const char source[] =
        "{\"a\":-9007199254740991,\"b\":1.5,\"c\":1e300,\"d\":\"1\",\"E\":1}";
    Error error;
    cJSON *json = json_parse(source, sizeof source - 1, &error);
    assert_int_equal(json_integer(json, "a", 7), -9007199254740991);
    for (const char *name = "bcde"; *name; name++)
        assert_int_equal(json_integer(json, (char[]){*name, '\0'}, 7), 7);
    cJSON_Delete(json);
}

TEST(a_key_ignores_case_spacing_and_markup)
{
    static const char *const cases[][2] = {
        {"So 48 / 2 = 24.", "so  48/2=24"},
        {"**Total:** $3 + 4 = 7$", "Total: 3 + 4 = 7"},
        {"First, add `x`", "first add x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (words_key(cases[i][0]) != words_key(cases[i][1]))
            fail_msg("\"%s\" and \"%s\" differ", cases[i][0], cases[i][1]);
}

TEST(a_key_heeds_every_digit_sign_and_operator)
{
    static const char *const texts[] = {
        "23",  "32",   "-23",     "2.3",    ".23", "2,3",     "2 3",   "2+3", "2-3",
        "2*3", "2/3",  "2^3",     "2×3",    "2÷3", "2<3",     "2>3",   "2=3", "23%",
        "23!", "2*-3", "(2+3)*4", "2+3*4",  "x2",  "2x",      "2:3",   "230", "023",
        "x-2", "5**7", "57",      "4 ** 7", "47",  "is 5. 3", "is 53",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        for (size_t j = 0; j < i; j++)
            if (words_key(texts[i]) == words_key(texts[j]))
                fail_msg("\"%s\" and \"%s\" share a key", texts[i], texts[j]);
}

TEST(a_key_heeds_the_case_of_units_and_variables)
{
    static const char *const cases[][2] = {
        {"It draws 5 mW.", "It draws 5 MW."},
        {"So 3Mg is left", "So 3mg is left"},
        {"R = 2r", "r = 2R"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_not_equal(words_key(cases[i][0]), words_key(cases[i][1]));
        assert_int_equal(words_caseless_key(cases[i][0]), words_caseless_key(cases[i][1]));
    }
    assert_int_equal(words_key("It is 5. So 3 EGGS"), words_key("it is 5. so 3 eggs"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sanitiser_leaves_nothing_that_a_terminal_obeys),
        cmocka_unit_test(json_is_mended_or_refused),
        cmocka_unit_test(strings_and_integers_print_as_they_do_in_a_document),
        cmocka_unit_test(json_has_limits),
        cmocka_unit_test(json_integers_are_exact_or_absent),
        cmocka_unit_test(a_key_ignores_case_spacing_and_markup),
        cmocka_unit_test(a_key_heeds_the_case_of_units_and_variables),
        cmocka_unit_test(a_key_heeds_every_digit_sign_and_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
