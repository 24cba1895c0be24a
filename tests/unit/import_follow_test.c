/* Following a file or a pipe while it is written. */
#include "tests/unit/unit.h"

#include "search/base/path.h"
#include "sessions/import/follow.h"
#include "tests/unit/imported.h"
#include "tests/unit/mock_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOT "{\"id\":0,\"text\":\"P\"}\n"
#define FIRST "{\"id\":1,\"parent\":0,\"text\":\"a\"}\n"

typedef struct {
    char *folder, *path;
    int writer;
    Follower *follower;
} Feed;

static void put(const Feed *feed, const char *text)
{
    assert_true(write_all(feed->writer, text, strlen(text)));
}

static void open_writer(Feed *feed)
{
    feed->writer = open(feed->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    assert_true(feed->writer >= 0);
}

static Feed start(bool piped, const char *text)
{
    Feed feed = {.folder = scratch_folder_new()};
    feed.path = string_format("%s/log", feed.folder);
    assert_true(!piped || mkfifo(feed.path, 0600) == 0);
    open_writer(&feed);
    put(&feed, text);
    Error error;
    feed.follower = follower_open(feed.path, &error);
    assert_non_null(feed.follower);
    return feed;
}

static void finish(Feed *feed)
{
    follower_close(feed->follower);
    if (feed->writer >= 0)
        close(feed->writer);
    free(feed->path);
    scratch_folder_free(feed->folder);
}

static bool is_awake(const Feed *feed)
{
    return poll(&(struct pollfd){.fd = follower_fd(feed->follower), .events = POLLIN}, 1, 0) > 0;
}

/* The follower must have woken, and must be quiet again afterwards. */
static void expect(const Feed *feed, const char *expected, const char *complaint)
{
    GraftList grafts = {0};
    Error error = {0};
    assert_true(is_awake(feed));
    assert_int_equal(follower_read(feed->follower, &grafts, &error), !complaint);
    assert_contains(error.message, complaint ? complaint : "");
    assert_grafts(&grafts, expected);
    assert_false(is_awake(feed));
}

TEST(lines_arrive_in_pieces_and_in_any_order)
{
    for (int piped = 0; piped < 2; piped++) {
        Feed feed = start(piped, "{\"id\":\"c\",\"parent\":1,\"text\":\"b\"}\n{\"id\":0,\"par");
        expect(&feed, "", NULL);
        assert_null(follower_problem(feed.follower));
        put(&feed, "ent\":null,\"text\":\"P\",\"visits\":1}\r\n\n");
        expect(&feed, "0<0 n1\n", NULL);
        assert_string_equal(follower_problem(feed.follower), "P");
        put(&feed, "{\"id\":\"1\",\"parent\":0,\"text\":\"a\xFF\",\"score\":0.5,\"value\":NaN}\n");
        expect(&feed, "1<0 a\uFFFD s0.5\n2<1 b\n", NULL);
        put(&feed,
            "{\"id\":1,\"visits\":2}\n{\"id\":1,\"visits\":3}\n{\"id\":\"c\",\"answer\":7}\n");
        expect(&feed, "1<0 n3 s0.5\n2<1 =7\n", NULL);
        finish(&feed);
    }
}

TEST(a_bad_line_is_named_and_passed_over)
{
    Feed feed = start(false, ROOT "oops\n{\"text\":\"a\"}\n" FIRST);
    expect(&feed, "1<0 a\n", "log:2: not valid JSON");
    put(&feed, "{\"id\":1,\"parent\":5}\n");
    expect(&feed, "", "log:5: node `1` has come before with another parent");
    finish(&feed);
}

TEST(the_end_of_a_pipe_ends_its_last_line)
{
    Feed feed =
        start(true, ROOT "{\"id\":2,\"parent\":9,\"text\":\"b\"}\n{\"id\":1,\"text\":\"a\"}");
    expect(&feed, "", NULL);
    close(feed.writer);
    feed.writer = -1;
    expect(&feed, "1<0 a\n", "log:2: node `2` has the parent `9`");
    assert_int_equal(follower_fd(feed.follower), -1);
    finish(&feed);
}

TEST(a_file_that_starts_again_keeps_the_nodes_that_it_repeats)
{
    Feed feed = start(false, ROOT FIRST);
    expect(&feed, "1<0 a\n", NULL);
    assert_int_equal(ftruncate(feed.writer, 0), 0);
    put(&feed, ROOT "{\"id\":1,\"parent\":0,\"text\":\"another step\"}\n");
    expect(&feed, "2<0 another step\n", NULL);

    close(feed.writer);
    assert_int_equal(unlink(feed.path), 0);
    open_writer(&feed);
    expect(&feed, "", NULL);
    put(&feed, ROOT FIRST);
    expect(&feed, "1<0 a\n", NULL);

    assert_int_equal(ftruncate(feed.writer, 0), 0);
    put(&feed, "{\"id\":0,\"text\":\"Q\"}\n" FIRST);
    expect(&feed, "", "another problem");
    finish(&feed);
}

TEST(only_what_exists_can_be_followed)
{
    Error error;
    assert_null(follower_open(SAMPLES "absent", &error));
    assert_contains(error.message, "cannot follow " SAMPLES "absent");
    assert_null(follower_open(SAMPLES, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_arrive_in_pieces_and_in_any_order),
        cmocka_unit_test(a_bad_line_is_named_and_passed_over),
        cmocka_unit_test(the_end_of_a_pipe_ends_its_last_line),
        cmocka_unit_test(a_file_that_starts_again_keeps_the_nodes_that_it_repeats),
        cmocka_unit_test(only_what_exists_can_be_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
