/* Cached statements, and SQLite's failures in the user's words. */
#include "sessions/bank/inside.h"

#include <string.h>

void bank_damaged(Bank *bank, const char *format, ...)
{
    if (!bank_is_well(bank))
        return;
    Text what = {0};
    va_list args;
    va_start(args, format);
    text_addv(&what, format, args);
    va_end(args);
    fail(&bank->fault,
         "the bank %s is damaged (%s); restore a copy, or move it aside to start a new one",
         bank->path, text_string(&what));
    text_free(&what);
}

void bank_fault(Bank *bank, int code)
{
    if (code == SQLITE_OK || !bank_is_well(bank))
        return;
    Error *fault = &bank->fault;
    int cause = bank->db ? sqlite3_system_errno(bank->db) : 0;
    switch (bank->interrupted ? SQLITE_INTERRUPT : code & 0xFF) {
    case SQLITE_ERROR: /* our own statements fail only on tables that are not ours */
    case SQLITE_CONSTRAINT:
        bank_damaged(bank, "%s", sqlite3_errmsg(bank->db));
        break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        bank_damaged(bank, "part of it is missing or garbled");
        break;
    case SQLITE_BUSY:
        fail_system(fault, "another process is keeping the bank %s busy; try again", bank->path);
        break;
    case SQLITE_READONLY:
        fail_system(fault,
                    "cannot change the bank %s: it or its folder is read-only; allow writing, or "
                    "give a copy to --bank",
                    bank->path);
        break;
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        fail_system(fault, "cannot use the bank %s: %s", bank->path,
                    cause ? strerror(cause) : sqlite3_errstr(code));
        break;
    default:
        fail_system(fault, "cannot use the bank %s: %s", bank->path, sqlite3_errstr(code));
    }
}

static Row *prepare(Bank *bank, const char *sql)
{
    VEC_EACH(known, &bank->prepared) {
        if (known->sql == sql) {
            sqlite3_reset(known->row);
            return known->row;
        }
    }
    Row *row = NULL;
    bank_fault(bank, sqlite3_prepare_v3(bank->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &row, NULL));
    if (row)
        VEC_PUSH(&bank->prepared, (struct Prepared){sql, row});
    return row;
}

static int bind(Row *row, int place, const SqlValue *value)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's way to say "copy it" */
    sqlite3_destructor_type copy = SQLITE_TRANSIENT;
    if (value->type == SQLITE_TEXT)
        return sqlite3_bind_text(row, place, value->bytes, -1, copy);
    if (value->type == SQLITE_BLOB)
        return sqlite3_bind_blob64(row, place, value->bytes, (uint64_t)value->integer, copy);
    return sqlite3_bind_int64(row, place, value->integer);
}

Row *sql_start(Bank *bank, const char *sql, const SqlValue *values)
{
    Row *row = bank_is_well(bank) ? prepare(bank, sql) : NULL;
    for (int i = 0, count = sqlite3_bind_parameter_count(row); i < count; i++)
        bank_fault(bank, bind(row, i + 1, &values[i]));
    return row;
}

bool sql_next(Bank *bank, Row *row)
{
    if (!bank_is_well(bank))
        return false;
    int code = sqlite3_step(row);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        bank_fault(bank, code);
    return code == SQLITE_ROW;
}

int64_t sql_finish(Bank *bank, Row *row)
{
    if (!sql_next(bank, row))
        return 0;
    int64_t first = row_integer(row, 0);
    while (sql_next(bank, row))
        continue;
    return first;
}

void sql_collect(Bank *bank, NumberList *numbers, Row *row)
{
    while (sql_next(bank, row))
        VEC_PUSH(numbers, row_integer(row, 0));
}
