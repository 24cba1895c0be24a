/* Files that are unknown, damaged or past a limit. */
#include "tests/unit/unit.h"

#include "search/base/random.h"
#include "search/base/utf8.h"
#include "sessions/textfile.h"
#include "tests/unit/imported.h"

#include <glob.h>

#define GOOD "{\"problem\":\"P\",\"response\":\"R\"}"
#define ROOT "{\"id\":0,\"parent\":null,\"text\":\"P\"}\n"

TEST(a_refusal_names_the_line_and_what_was_expected)
{
    static const char *const cases[][2] = {
        {GOOD "\n\n{\"problem\":\"P\n" GOOD, ":3: not valid JSON: expected a closing quote"},
        {GOOD "\n{\"problem\":\"P\",\n" GOOD, ":2: not valid JSON: expected a name"},
        {"[\n" GOOD ",\n {\n  \"problem\" \"P\"\n }\n]", ":4: not valid JSON: expected `:`"},
        {"[\n" GOOD ",\n" GOOD "\n", ":3: not valid JSON: expected `,` or `]`"},
        {"[\n" GOOD ",\n{\"problem\":\"P\"}\n]", ":3: expected traces, as in the first row"},
        {"{'problem': 'P'}", ":1: not valid JSON: expected a name in double quotes"},
        {"{\"problem\":\"\\sqrt 2\"}", "a backslash is written"},
        {"oblem\":\"P\"}\n" GOOD "\n" GOOD, ":1: not valid JSON"},
        {"{\"response\":\"R\"}", ":1: expected the problem's text"},
        {"{\"problem\":\"P\",\"steps\":[\"a\",2]}", "step 2 to be a text"},
        {"{\"problem\":\"P\",\"steps\":[\"a\"],\"label\":1}", "from 0 to 0"},
        {"{\"problem\":\"P\",\"answer\":\"7\"}", " --item N`"},
        {"{\"colour\":\"red\"}", "this row has `colour`"},
        {"{\"id\":1,\"text\":\"a\"}\n{\"id\":2,\"text\":\"b\"}",
         ":1: expected {\"id\", \"parent\""},
        {"{\"messages\":[{\"role\":\"user\",\"content\":\"P\"}]}", "`assistant`"},
        {"[1, 2]", "expected an object"},
        {"[]", "there is none"},
        {" \n", "is empty"},
        {"problem,response\n\"a, b\",c\n", "CSV"},
        {"\x7F"
         "ELF\x02\x01\x01",
         "not plain text"},
        {"Question: Why?", "prism --file"},
        {ROOT "{\"id\":1,\"parent\":9,\"text\":\"a\"}", ":2: node `1` has the parent `9`"},
        {ROOT "{\"id\":1,\"parent\":2,\"text\":\"a\"}\n{\"id\":2,\"parent\":1,\"text\":\"b\"}",
         "cycle"},
        {ROOT "{\"id\":1,\"parent\":1,\"text\":\"a\"}", "cycle"},
        {ROOT "{\"id\":1,\"parent\":0}", ":2: expected `text`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void assert_repeated_refused(const char *before, const char *piece, int count,
                                    const char *after, const char *complaint)
{
    Text text = {0};
    text_add(&text, before);
    for (int i = 0; i < count; i++)
        text_add(&text, piece);
    text_add(&text, after);
    assert_refused(text.data, complaint);
    text_free(&text);
}

TEST(the_limits_are_named)
{
    assert_repeated_refused("{\"problem\":\"P\",\"steps\":[", "\"a\",", 1000, "\"a\"]}", "of 1000");
    assert_repeated_refused("{\"steps\":[],\"problem\":\"", "a", TEXT_LIMIT + 1, "\"}", "1 MiB");
    assert_repeated_refused("", "\\[", TEXT_LIMIT, "", "a step is longer than the limit of 1 MiB");
    assert_repeated_refused("", "[", 100000, "", "1,000 deep");
}

TEST(a_tree_may_be_a_thousand_deep_in_any_order)
{
    Text text = {0};
    for (int id = 1000; id > 0; id--)
        text_addf(&text, "{\"id\":%d,\"parent\":%d,\"text\":\"a\"}\n", id, id - 1);
    text_add(&text, ROOT);
    import_free(imported_text(text.data, NULL));
    text_add(&text, "{\"id\":1001,\"parent\":1000,\"text\":\"a\"}");
    assert_refused(text.data, ":1002: node `1001` is deeper than the limit");
    text_free(&text);
}

static void assert_valid(const char *string)
{
    Text valid = {0};
    utf8_add_valid(&valid, string ? string : "");
    assert_string_equal(text_string(&valid), string ? string : "");
    text_free(&valid);
}

static void assert_sound(const Import *import, size_t index)
{
    GraftList grafts = {0};
    uint64_t focus = import_tree(import, index, &grafts), nodes = 0;
    bool *ended = alloc_zeroed(grafts.count + 1, sizeof *ended);
    VEC_EACH(graft, &grafts) {
        if (graft->id == GRAFT_ROOT)
            continue;
        assert_int_equal(graft->id, ++nodes);
        assert_true(graft->parent < graft->id && !ended[graft->parent] && *graft->text);
        ended[graft->id] = graft->answer;
        assert_valid(graft->text);
        assert_valid(graft->answer);
    }
    assert_true(focus <= nodes && *import_item(import, index)->problem);
    assert_valid(import_item(import, index)->problem);
    assert_valid(import_item(import, index)->gold);
    free(ended);
    grafts_free(&grafts);
}

static void mutate_bytes(Text *text, Random *random)
{
    static const char marks[] = "{}[]\",:\\\n-019. \xE2\xFF";
    size_t at = random_below(random, (uint32_t)text->length);
    if (random_below(random, 8))
        text->data[at] = marks[random_below(random, sizeof marks - 1)];
    else
        text_truncate(text, at + 1);
}

/* Changing a value's type keeps the file JSON, and so reaches the importer itself. */
static void mutate_value(Text *text, Random *random)
{
    static const char *const values[] = {"null", "-1", "1e99", "\"\"", "[]", "{}", "[[0]]", "true"};
    const char *colon = strstr(text->data + random_below(random, (uint32_t)text->length), "\":");
    if (!colon)
        return;
    char *changed = string_format("%.*s\":%s,\"was\":%s", (int)(colon - text->data), text->data,
                                  values[random_below(random, COUNT_OF(values))], colon + 2);
    text_clear(text);
    text_add(text, changed);
    free(changed);
}

static void read_mutants(const char *original, Random *random)
{
    for (int round = 0; round < 300; round++) {
        Text text = {0};
        text_add(&text, original);
        for (int i = 0; i <= round % 3; i++)
            (round % 4 ? mutate_value : mutate_bytes)(&text, random);
        Error error = {0};
        Import *import = imported_bytes(text.data, text.length, NULL, &error);
        assert_true(import || error.kind == ERROR_INPUT);
        for (size_t i = 0; import && i < import_count(import); i++)
            assert_sound(import, i);
        import_free(import);
        text_free(&text);
    }
}

TEST(a_mutated_sample_is_refused_or_gives_a_sound_tree)
{
    glob_t found;
    assert_int_equal(glob(SAMPLES "{*.json*,*.txt,rstar/*/*}", GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Text original = {0};
        Error error;
        assert_true(textfile_read(found.gl_pathv[i], TEXT_LIMIT, &original, &error));
        read_mutants(text_string(&original), &(Random){.seed = 1, .stream = i});
        text_free(&original);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_names_the_line_and_what_was_expected),
        cmocka_unit_test(the_limits_are_named),
        cmocka_unit_test(a_tree_may_be_a_thousand_deep_in_any_order),
        cmocka_unit_test(a_mutated_sample_is_refused_or_gives_a_sound_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
