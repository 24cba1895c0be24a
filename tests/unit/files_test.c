/* Text files and problem sets, as people save them. */
#include "tests/unit/unit.h"

#include "sessions/problem.h"
#include "sessions/textfile.h"
#include "tests/unit/mock_server.h"
#include "tests/unit/sample.h"

#include <pthread.h>
#include <unistd.h>

#define BYTES(literal) literal, sizeof(literal) - 1

TEST(text_arrives_as_utf8_with_plain_line_ends)
{
    static const struct {
        const char *bytes;
        size_t length;
        const char *text;
    } cases[] = {
        {BYTES(""), ""},
        {BYTES("\357\273\277é\r\nb\rc\n"), "é\nb\nc\n"},
        {BYTES("\377\376\351\0\r\0\n\0"), "é\n"},
        {BYTES("\376\377\0\351"), "é"},
        {BYTES("caf\351 \200"), "café €"},
        {BYTES("é \377"), "é \uFFFD"},
        {BYTES("a\0b"), NULL},
        {BYTES("\377\376a"), NULL},
        {BYTES("more than sixteen bytes"), NULL},
    };
    char *folder = scratch_folder_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *path = sample_file(folder, "text", cases[i].bytes, cases[i].length);
        Text text = {0};
        Error error;
        assert_int_equal(textfile_read(path, 16, &text, &error), cases[i].text != NULL);
        if (cases[i].text)
            assert_string_equal(text_string(&text), cases[i].text);
        else
            assert_contains(error.message, path);
        text_free(&text);
        free(path);
    }
    scratch_folder_free(folder);
}

TEST(nothing_is_overwritten)
{
    char *folder = scratch_folder_new(), *path = sample_file(folder, "text", BYTES(""));
    Text text = {0};
    Error error;
    text_add(&text, "once");
    assert_true(textfile_write(path, &text, &error));
    text_add(&text, " more");
    assert_false(textfile_write(path, &text, &error));
    text_clear(&text);
    assert_true(textfile_read(path, 16, &text, &error));
    assert_string_equal(text_string(&text), "once");
    text_free(&text);
    free(path);
    scratch_folder_free(folder);
}

typedef struct {
    int fd;
    size_t count;
} Sipper;

static void *sip(void *context)
{
    Sipper *sipper = context;
    char drop[64];
    for (ssize_t count; (count = read(sipper->fd, drop, sizeof drop)) > 0;)
        sipper->count += (size_t)count;
    return NULL;
}

TEST(a_pipe_with_a_slow_reader_gets_all_of_a_file)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    Sipper sipper = {ends[0]};
    pthread_t reader;
    assert_int_equal(pthread_create(&reader, NULL, sip, &sipper), 0);

    Text text = {0};
    Error error;
    text_addf(&text, "%*s", TEXT_LIMIT, "");
    char *path = string_format("/dev/fd/%d", ends[1]);
    bool written = textfile_write(path, &text, &error);
    close(ends[1]);
    pthread_join(reader, NULL);
    close(ends[0]);
    assert_true(written);
    assert_int_equal(sipper.count, text.length);
    text_free(&text);
    free(path);
}

TEST(a_problem_is_found_in_a_file_without_its_answer)
{
    static const char set[] = "{\"id\":1,\"question\":\"A?\",\"answer\":\"7\"}\n\n"
                              "{\"id\":\"b\",\"Problem\":\"B?\",\"choices\":[\"x\",\"y\"]}\n"
                              "{\"puzzle\":\"1 2 = 3\"}\n{\"answer\":\"7\"}";
    static const struct {
        const char *file, *item, *text, *complaint;
        bool puzzle;
    } cases[] = {
        {"[1, 2] is a list. Sum it.", NULL, "[1, 2] is a list. Sum it."},
        {"[{\"Body\":\"Ann has 3\",\"Question\":\"How many?\"}]", NULL, "Ann has 3. How many?"},
        {"{\"input\":\"1,2\",\"output\":\"3\"}", NULL, "1,2 = 3", .puzzle = true},
        {set, "1", "A?"},
        {set, "b", "B?\n(A) x\n(B) y"},
        {set, "2", "1 2 = 3", .puzzle = true},
        {set, "3", .complaint = "`question`"},
        {set, "4", .complaint = "0 to 3"},
        {set, NULL, .complaint = "--item"},
        {"{\"question\":\"A?\"}\n{oops\n", "0", .complaint = ":2:"},
        {"{\"format\":\"prism-session\",\"version\":1}\n", NULL, .complaint = "prism open"},
    };
    char *folder = scratch_folder_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *path = sample_file(folder, "problems", cases[i].file, strlen(cases[i].file));
        Problem problem = {0};
        Error error;
        assert_int_equal(problem_read(path, cases[i].item, NULL, &problem, &error),
                         !cases[i].complaint);
        if (cases[i].complaint)
            assert_contains(error.message, cases[i].complaint);
        else
            assert_string_equal(text_string(&problem.text), cases[i].text);
        assert_int_equal(problem.puzzle, cases[i].puzzle);
        problem_free(&problem);
        free(path);
    }
    scratch_folder_free(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_arrives_as_utf8_with_plain_line_ends),
        cmocka_unit_test(nothing_is_overwritten),
        cmocka_unit_test(a_pipe_with_a_slow_reader_gets_all_of_a_file),
        cmocka_unit_test(a_problem_is_found_in_a_file_without_its_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
