/* The bank as a file: missing, damaged, shared, and left by a process that was killed. */
#include "tests/unit/unit.h"

#include "tests/unit/banked.h"
#include "tests/unit/mock_server.h"
#include "tests/unit/sample.h"

#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096 };

static Text read_bytes(const char *path)
{
    Text bytes = {0};
    char block[PAGE];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    for (size_t length; (length = fread(block, 1, sizeof block, file));)
        text_add_bytes(&bytes, block, length);
    fclose(file);
    return bytes;
}

static void run_sql(const char *path, const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static void assert_alone(const char *path)
{
    char *pattern = string_format("%s?*", path);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
    free(pattern);
}

static int64_t entries_in(Bank *bank)
{
    Census census;
    assert_ok(bank_census(bank, NULL, &census, &error));
    return census.entries;
}

/* It asserts nothing, so a child process may call it. */
static bool put_some(Bank *bank, int count, int width, Error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        Card card = card_new(KIND_FALLACY);
        free(card.text);
        card.text = string_format("w%0*d", width, i);
        ok = bank_put(bank, &card, "added", error);
        card_free(&card);
    }
    return ok;
}

static bool add_some(Bank *bank, int count, int width, Error *error)
{
    return bank_begin(bank, "add", error) &&
           bank_end(bank, put_some(bank, count, width, error), NULL, error);
}

TEST(only_a_change_makes_the_file)
{
    Bank *bank = banked_new(), *watcher = banked_open(bank_path(bank));
    uint64_t generation = bank_generation(watcher);
    assert_selects(bank, "word sort:hits", "");
    assert_ok(bank_note_uses(bank, "s", &(Use){"unknown"}, 1, &error));
    assert_ok(bank_begin(bank, "nothing", &error) && bank_end(bank, true, NULL, &error));
    assert_ok(bank_begin(bank, "dropped", &error) && put_some(bank, 1, 1, &error) &&
              !bank_end(bank, false, NULL, &error));
    assert_int_equal(entries_in(bank), 0);
    struct stat status;
    assert_int_equal(stat(bank_path(bank), &status), -1);
    assert_int_equal(bank_generation(watcher), generation);

    for (int count = 1; count <= 2; count++) {
        assert_ok(add_some(bank, 1, 1, &error));
        assert_int_not_equal(bank_generation(watcher), generation);
        generation = bank_generation(watcher);
        assert_int_equal(entries_in(watcher), count);
    }
    assert_int_equal(stat(bank_path(bank), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);

    assert_int_equal(truncate(bank_path(bank), 0), 0);
    assert_int_equal(entries_in(watcher), 0);
    assert_ok(add_some(bank, 1, 1, &error));
    assert_int_equal(entries_in(watcher), 1);
    bank_close(watcher);
    banked_free(bank);
}

static void assert_untouched(const char *path, const char *complaint)
{
    Text before = read_bytes(path);
    Error error = {0};
    Bank *bank = bank_open(path, "me", &error);
    assert_false(bank && add_some(bank, 1, 1, &error));
    bank_close(bank);
    assert_contains(error.message, path);
    assert_contains(error.message, complaint);
    assert_int_equal(error.kind, ERROR_INPUT);
    Text after = read_bytes(path);
    assert_int_equal(after.length, before.length);
    assert_memory_equal(after.data, before.data, after.length);
    assert_alone(path);
    text_free(&before);
    text_free(&after);
}

static void assert_bytes_refused(const char *bytes, size_t length, const char *sql,
                                 const char *complaint)
{
    char *folder = scratch_folder_new(), *path = sample_file(folder, "bank.db", bytes, length);
    if (sql)
        run_sql(path, sql);
    assert_untouched(path, complaint);
    free(path);
    scratch_folder_free(folder);
}

TEST(what_is_no_sound_bank_is_refused_and_left_alone)
{
    assert_bytes_refused("\n", 1, NULL, "not a bank");
    assert_bytes_refused("", 0, "PRAGMA journal_mode = WAL; CREATE TABLE t (x)", "not a bank");
    for (int width = 1; width <= 5000; width *= 5000) { /* checked at once, and before a batch */
        Bank *bank = banked_new();
        assert_ok(add_some(bank, 100, width, &error));
        Text good = read_bytes(bank_path(bank));
        assert_bytes_refused(good.data, good.length, "PRAGMA user_version = 2", "newer prism");
        assert_bytes_refused(good.data, good.length, "DROP TABLE history", "damaged");
        assert_bytes_refused(good.data, 50, NULL, "damaged");
        assert_bytes_refused(good.data, good.length / 2, NULL, "damaged");
        assert_bytes_refused(good.data, good.length - 1, NULL, "damaged");
        memset(good.data + good.length - 2 * PAGE, 0x55, 2 * PAGE);
        assert_bytes_refused(good.data, good.length, NULL, "damaged");
        text_free(&good);
        banked_free(bank);
    }
}

TEST(a_row_out_of_range_is_an_error)
{
    const char *const changes[] = {"kind = 2",    "status = -1", "origin = 99",   "doubt = 4",
                                   "hits = 1e30", "matcher = 3", "matcher = 'x'", "effect = 2"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Bank *bank = banked_new();
        assert_ok(add_some(bank, 2, 1, &error));
        char *sql = string_format("UPDATE cards SET %s WHERE number = 1", changes[i]);
        run_sql(bank_path(bank), sql);
        Card card;
        assert_fails(bank_get(bank, 1, &card, &error), "damaged");
        assert_field(bank, 2, "text", "w1");
        free(sql);
        banked_free(bank);
    }
}

TEST(a_bank_of_version_1_opens_whole)
{
    char *folder = scratch_folder_new(), *path = sample_file(folder, "bank.db", "", 0);
    Text sql = read_bytes("tests/unit/samples/bank_1.sql");
    run_sql(path, sql.data);
    Bank *bank = banked_open(path);
    assert_selects(bank, "sort:changed", "2 3 1");
    assert_selects(bank, "hour scope:rates", "2");
    assert_queue(bank, "4 3");
    assert_record(bank, 1, (Record){.seen = 1, .hits = 2, .wrong = 2});

    /* Banks hold these, so they must never change. */
    Card card = banked_get(bank, 1);
    assert_int_equal(card_digest(&card), 0xaf681fe0e0fa359d);
    assert_int_equal(card_fingerprint(&card), 0x7e7682ea185820c1);
    assert_int_equal(card_exact_key(&card), 0xaba35d9e266f7ca9);
    assert_string_equal(card.evidence.at[0].reason, "the arithmetic is false");
    assert_int_equal(card.history.at[0].digest, card_digest(&card));

    Census census;
    const char *const tags[] = {"rates", NULL};
    assert_ok(bank_census(bank, &(Reach){"Halve 48.", tags}, &census, &error));
    assert_int_equal(census.in_reach, 2);
    assert_int_equal(banked_propose(bank, "Rounds too early", "about 4"), PROPOSAL_KNOWN);
    banked_undo(bank, 4);
    assert_field(bank, 2, "text", "Check the units");
    banked_add(bank, KIND_FALLACY, "text=Say nothing|phrase=per hour");
    assert_selects(bank, "doubt:conflict", "2 5");
    card_free(&card);
    bank_close(bank);
    text_free(&sql);
    free(path);
    scratch_folder_free(folder);
}

TEST(a_read_only_bank_can_be_read)
{
    Bank *bank = banked_new();
    assert_ok(add_some(bank, 2, 1, &error));
    assert_int_equal(chmod(bank_path(bank), 0400), 0);
    Bank *reader = banked_open(bank_path(bank));
    assert_selects(reader, "w1", "2");
    if (geteuid() != 0)
        assert_fails(add_some(reader, 1, 1, &error), "read-only");
    assert_int_equal(entries_in(reader), 2);
    bank_close(reader);
    banked_free(bank);
}

/* The child adds `size` cards at a time, and writes a byte to `told` after each batch. */
static pid_t start_adding(const char *path, int batches, int size, int told)
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child)
        return child;
    Error error;
    Bank *bank = bank_open(path, "child", &error);
    bool ok = bank != NULL;
    while (ok && batches--)
        ok = add_some(bank, size, 200, &error) && write(told, "", 1) == 1;
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    _exit(!ok);
}

TEST(eight_processes_at_once_lose_nothing)
{
    Bank *bank = banked_new();
    int told[2], status;
    assert_int_equal(pipe(told), 0);
    for (int i = 0; i < 8; i++)
        start_adding(bank_path(bank), 5, 1, told[1]);
    for (int i = 0; i < 8; i++)
        assert_true(wait(&status) > 0 && status == 0);
    assert_int_equal(entries_in(bank), 40);
    assert_alone(bank_path(bank)); /* so a copy of the one file is whole */
    close(told[0]);
    close(told[1]);
    banked_free(bank);
}

TEST(a_kill_loses_nothing_acknowledged)
{
    enum { SIZE = 5 };
    Bank *bank = banked_new();
    int64_t stored = 0;
    for (int round = 0; round < 16; round++) {
        int told[2];
        char byte;
        assert_int_equal(pipe(told), 0);
        pid_t child = start_adding(bank_path(bank), 1000, SIZE, told[1]);
        close(told[1]);
        if (round >= 8)
            stored += SIZE * read(told[0], &byte, 1);
        usleep((useconds_t)(round % 8) * 900);
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        while (read(told[0], &byte, 1) == 1)
            stored += SIZE;
        close(told[0]);
        int64_t found = entries_in(bank);
        assert_true(found == stored || found == stored + SIZE);
        stored = found;
    }
    Bank *fresh = banked_open(bank_path(bank));
    assert_ok(add_some(fresh, 1, 1, &error));
    bank_close(fresh);
    banked_free(bank);
}

TEST(others_read_on_during_a_long_batch)
{
    Bank *bank = banked_new();
    assert_ok(add_some(bank, 1, 1, &error));
    int told[2];
    char byte;
    assert_int_equal(pipe(told), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        Error error;
        Bank *writer = bank_open(bank_path(bank), "child", &error);
        if (bank_begin(writer, "import", &error) && put_some(writer, 200, 20000, &error) &&
            write(told[1], "", 1) == 1)
            sleep(100);
        _exit(1);
    }
    close(told[1]);
    assert_int_equal(read(told[0], &byte, 1), 1);
    Bank *reader = banked_open(bank_path(bank));
    assert_int_equal(entries_in(reader), 1);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_ok(add_some(reader, 1, 1, &error));
    assert_int_equal(entries_in(bank), 2);
    close(told[0]);
    bank_close(reader);
    banked_free(bank);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_change_makes_the_file),
        cmocka_unit_test(what_is_no_sound_bank_is_refused_and_left_alone),
        cmocka_unit_test(a_row_out_of_range_is_an_error),
        cmocka_unit_test(a_bank_of_version_1_opens_whole),
        cmocka_unit_test(a_read_only_bank_can_be_read),
        cmocka_unit_test(eight_processes_at_once_lose_nothing),
        cmocka_unit_test(a_kill_loses_nothing_acknowledged),
        cmocka_unit_test(others_read_on_during_a_long_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
