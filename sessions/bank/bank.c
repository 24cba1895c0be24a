/* Opening, and transactions: views, writes and batches. */
#include "sessions/bank/file.h"

enum { PATIENCE_MS = 60000, BATCHES_KEPT = 1000 };

/* Hands the fault over. It is forgotten once no transaction is left for it to spoil. */
static bool report(Bank *bank, Error *error)
{
    if (bank_is_well(bank))
        return true;
    *error = bank->fault;
    if (!bank->depth)
        bank->fault.kind = ERROR_NONE;
    return false;
}

Bank *bank_open(const char *path, const char *author, Error *error)
{
    if (!*path) {
        fail(error, "the bank's file name is empty");
        return NULL;
    }
    Bank *bank = NEW(Bank);
    bank->path = alloc_string(path);
    bank->author = string_copy(author);
    bank->patience_ms = PATIENCE_MS;
    bank->folder_lock = -1;
    bank_file_follow(bank);
    if (report(bank, error))
        return bank;
    bank_close(bank);
    return NULL;
}

void bank_close(Bank *bank)
{
    if (!bank)
        return;
    bank_file_close(bank);
    bank_file_release(bank, false);
    free(bank->path);
    free(bank->author);
    free(bank);
}

const char *bank_path(const Bank *bank)
{
    return bank->path;
}

static void end_transaction(Bank *bank, bool store)
{
    VEC_EACH(known, &bank->prepared)
        if (sqlite3_stmt_busy(known->row))
            sqlite3_reset(known->row);
    if (store)
        sql_run(bank, "COMMIT");
    if (bank->db && !sqlite3_get_autocommit(bank->db))
        sqlite3_exec(bank->db, "ROLLBACK", NULL, NULL, NULL);
    bank->patience_ms = PATIENCE_MS;
}

bool bank_leave(Bank *bank, Error *error)
{
    if (--bank->depth == 0)
        end_transaction(bank, bank->on_disk);
    return report(bank, error);
}

bool bank_enter(Bank *bank, Error *error)
{
    if (bank->depth++ == 0) {
        bank_file_follow(bank);
        sql_run(bank, "BEGIN");
    }
    return bank_is_well(bank) || bank_leave(bank, error);
}

static void begin_writing(Bank *bank)
{
    sql_run(bank, "BEGIN IMMEDIATE");
    if (bank->on_disk)
        bank_file_check_head(bank);
}

static bool check_idle(const Bank *bank, Error *error)
{
    return !bank->depth ||
           fail(error, "the bank %s is in the middle of something else", bank->path);
}

bool bank_enter_to_write(Bank *bank, int64_t patience_ms, Error *error)
{
    if (!check_idle(bank, error))
        return false;
    bank->depth++;
    bank->patience_ms = patience_ms;
    bank_file_follow(bank);
    begin_writing(bank);
    return bank_is_well(bank) || bank_leave(bank, error);
}

bool bank_begin(Bank *bank, const char *label, Error *error)
{
    if (!check_idle(bank, error))
        return false;
    bank->depth++;
    bank_file_follow(bank);
    bank_file_reserve(bank);
    bank_file_check_all(bank);
    begin_writing(bank);
    bank->effort = 0;
    bank->batch = bank_next_number(bank, "SELECT max(batch) FROM batches");
    sql_run(bank, "INSERT INTO batches VALUES (?1, ?2, ?1, 1)", INT(bank->batch), STR(label));
    return bank_is_well(bank) || bank_end(bank, true, NULL, error);
}

bool bank_end(Bank *bank, bool ok, Batch *batch, Error *error)
{
    if (batch)
        *batch = 0;
    if (!bank->batch) /* it could not begin */
        return ok && fail(error, "no change to the bank %s is under way", bank->path);
    Batch ending = bank->batch;
    bool store = ok && sql_run(bank, "SELECT 1 FROM images WHERE batch = ? LIMIT 1", INT(ending));
    if (store) {
        sql_run(bank, "DELETE FROM images WHERE batch <= ?", INT(ending - BATCHES_KEPT));
        sql_run(bank, "DELETE FROM batches WHERE batch <= ?", INT(ending - BATCHES_KEPT));
    }
    end_transaction(bank, store);
    bank_file_release(bank, store && bank_is_well(bank));
    bank->batch = 0;
    bank->depth = 0;
    Error ignored;
    ok = report(bank, ok ? error : &ignored) && ok;
    if (ok && store && batch)
        *batch = ending;
    return ok;
}
