#include "sessions/bank/file.h"

#include "search/base/clock.h"
#include "search/base/hash.h"
#include "search/base/path.h"
#include "sessions/bank/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHECKED_AT_ONCE = 1 << 20 }; /* bytes; a larger bank is checked before its first batch */

/* Places in an SQLite file's header. */
enum { HEAD_CHANGES = 24, HEAD_VERSION = 60, HEAD_APPLICATION = 68, HEAD_SIZE = 100 };

static int is_interrupted(void *context)
{
    const Bank *bank = context;
    return bank->interrupted;
}

/* SQLite's own waits grow to 100 ms, in which a busy rival takes the lock again and again. */
static int wait_for_lock(void *context, int tries)
{
    Bank *bank = context;
    if (!tries)
        bank->waiting_since = clock_ms();
    if (bank->interrupted || clock_ms() - bank->waiting_since >= bank->patience_ms)
        return false;
    usleep(2000);
    return true;
}

static void execute(Bank *bank, sqlite3 *db, const char *sql)
{
    if (bank_is_well(bank))
        bank_fault(bank, sqlite3_exec(db, sql, NULL, NULL, NULL));
}

/* Opens the file, or else a database in memory, without yet reading it. */
static void connect_to(Bank *bank, bool disk, sqlite3 **db)
{
    /* The dot keeps SQLite from taking a name for a URI. */
    char *name = string_format("%s%s", *bank->path == '/' ? "" : "./", bank->path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    bank_fault(bank, sqlite3_open_v2(disk ? name : ":memory:", db, flags, NULL));
    free(name);
    if (!bank_is_well(bank))
        return;
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_busy_handler(*db, wait_for_lock, bank);
    sqlite3_progress_handler(*db, 1000, is_interrupted, bank);
}

static void tune(Bank *bank, sqlite3 *db)
{
    execute(bank, db,
            "PRAGMA synchronous = EXTRA; PRAGMA cache_size = -32000; PRAGMA cache_spill = OFF;"
            "PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON");
}

void bank_file_close(Bank *bank)
{
    VEC_EACH(known, &bank->prepared)
        sqlite3_finalize(known->row);
    VEC_FREE(&bank->prepared);
    sqlite3_close(bank->db);
    bank->db = NULL;
    bank->on_disk = bank->sound = false;
}

/* This takes no lock. It reads through SQLite's own descriptor, because closing another would drop
 * the locks of every thread. */
static bool read_head(Bank *bank, unsigned char head[HEAD_SIZE])
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(bank->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file && file->pMethods && file->pMethods->xRead(file, head, HEAD_SIZE, 0) == SQLITE_OK;
}

static uint32_t big_endian(const unsigned char *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static void check_identity(Bank *bank)
{
    static const char magic[] = "SQLite format 3";
    unsigned char head[HEAD_SIZE] = {0};
    if (!bank_is_well(bank))
        return;
    bool whole = read_head(bank, head), sqlite = memcmp(head, magic, sizeof magic) == 0;
    uint32_t version = big_endian(head + HEAD_VERSION);
    if (sqlite && !whole)
        bank_damaged(bank, "it is cut short");
    else if (!sqlite || big_endian(head + HEAD_APPLICATION) != BANK_APPLICATION_ID)
        fail(&bank->fault,
             "%s is not a bank of prism's, or its start is damaged; move it aside, or give "
             "another file to --bank",
             bank->path);
    else if (version > BANK_VERSION)
        fail(&bank->fault,
             "the bank %s is from a newer prism (its version is %u, and this one reads %d); "
             "upgrade prism, or give another file to --bank",
             bank->path, version, BANK_VERSION);
    else if (!version)
        bank_damaged(bank, "it has no version");
}

int64_t bank_file_size(Bank *bank)
{
    return sql_run(bank, "PRAGMA page_count") * sql_run(bank, "PRAGMA page_size");
}

void bank_file_check_head(Bank *bank)
{
    int64_t size = bank_file_size(bank);
    struct stat status;
    check_identity(bank);
    if (stat(bank->path, &status) == 0 && status.st_size < size)
        bank_damaged(bank, "it is cut short");
}

void bank_file_check_all(Bank *bank)
{
    if (bank->sound || !bank->on_disk)
        return;
    Row *row = sql_query(bank, "PRAGMA quick_check(1)");
    if (sql_next(bank, row) && !string_equal(row_text(row, 0), "ok"))
        bank_fault(bank, SQLITE_CORRUPT);
    sqlite3_reset(row);
    bank->sound = bank_is_well(bank);
}

static void open_empty(Bank *bank)
{
    connect_to(bank, false, &bank->db);
    char *marks = string_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                BANK_APPLICATION_ID, BANK_VERSION);
    execute(bank, bank->db, marks);
    free(marks);
    for (const char *const *sql = schema_statements; *sql; sql++)
        execute(bank, bank->db, *sql);
}

static void open_file(Bank *bank, const struct stat *status)
{
    connect_to(bank, true, &bank->db);
    check_identity(bank); /* before SQLite can mend, or put files beside, what is not ours */
    tune(bank, bank->db);
    execute(bank, bank->db, "BEGIN");
    if (!bank_file_size(bank) && bank_is_well(bank)) {
        bank_file_close(bank); /* its maker was killed, and it has just been rolled back */
        open_empty(bank);
        return;
    }
    bank->on_disk = true;
    bank->device = status->st_dev;
    bank->inode = status->st_ino;
    bank_file_check_head(bank);
    if (status->st_size <= CHECKED_AT_ONCE)
        bank_file_check_all(bank);
    execute(bank, bank->db, "COMMIT");
}

void bank_file_follow(Bank *bank)
{
    struct stat status;
    bool there = stat(bank->path, &status) == 0;
    if (!there && errno != ENOENT) {
        fail_system(&bank->fault, "cannot open the bank %s: %s", bank->path, strerror(errno));
    } else if (there && !S_ISREG(status.st_mode)) {
        fail(&bank->fault, "%s is not a file, so it cannot be a bank", bank->path);
    } else if (!there || !status.st_size) {
        if (bank->db && !bank->on_disk)
            return;
        bank_file_close(bank);
        open_empty(bank);
    } else if (!bank->on_disk || status.st_dev != bank->device || status.st_ino != bank->inode) {
        bank_file_close(bank);
        open_file(bank, &status);
    }
    if (!bank_is_well(bank))
        bank_file_close(bank);
}

uint64_t bank_generation(Bank *bank)
{
    if (!bank->depth) {
        bank_file_follow(bank);
        bank->fault.kind = ERROR_NONE; /* the next read will meet it again, and say so */
    }
    unsigned char head[HEAD_SIZE];
    if (!bank->on_disk || !read_head(bank, head))
        return bank->db != NULL;
    return hash_mix(hash_bytes((const char *)head + HEAD_CHANGES, 16), bank->inode);
}

static void unlock_folder(Bank *bank)
{
    if (bank->folder_lock >= 0)
        close(bank->folder_lock);
    bank->folder_lock = -1;
}

static void cannot_make(Bank *bank)
{
    fail_system(&bank->fault, "cannot make the bank %s: %s", bank->path, strerror(errno));
}

void bank_file_reserve(Bank *bank)
{
    if (bank->on_disk || !bank_is_well(bank) || !path_make_parents(bank->path, &bank->fault))
        return;
    char *path = alloc_string(bank->path);
    bank->folder_lock = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (bank->folder_lock < 0)
        cannot_make(bank);
    free(path);
    /* Where folders cannot be locked, make_file() still finds out if it has lost the race. */
    for (int tries = 0; bank_is_well(bank) && flock(bank->folder_lock, LOCK_EX | LOCK_NB) != 0 &&
                        errno == EWOULDBLOCK;
         tries++)
        if (!wait_for_lock(bank, tries))
            bank_fault(bank, SQLITE_BUSY);
    if (bank_is_well(bank))
        bank_file_follow(bank);
    if (bank->on_disk || !bank_is_well(bank))
        unlock_folder(bank);
}

static void copy_to(Bank *bank, sqlite3 *file)
{
    sqlite3_backup *backup = sqlite3_backup_init(file, "main", bank->db, "main");
    if (!backup) {
        bank_fault(bank, sqlite3_errcode(file));
        return;
    }
    struct stat status;
    int code = sqlite3_backup_step(backup, 0); /* takes the lock */
    if (code == SQLITE_OK)
        code = stat(bank->path, &status) == 0 && !status.st_size ? sqlite3_backup_step(backup, -1)
                                                                 : SQLITE_BUSY;
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE)
        bank_fault(bank, code);
}

static void make_file(Bank *bank)
{
    if (access(bank->path, F_OK) != 0) {
        int fd = open(bank->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        if (fd < 0) {
            cannot_make(bank);
            return;
        }
        close(fd);
    }
    sqlite3 *file = NULL;
    connect_to(bank, true, &file);
    tune(bank, file);
    if (bank_is_well(bank))
        copy_to(bank, file);
    sqlite3_close(file);
}

void bank_file_release(Bank *bank, bool make)
{
    if (bank->folder_lock < 0)
        return;
    if (make) {
        make_file(bank);
        bank_file_close(bank);
    }
    unlock_folder(bank);
}
