/* What the files of the bank share. The tables are in schema.c.
 *
 * Statements run only between bank_enter() and bank_leave(). A failure sticks: later statements do
 * nothing and give no rows, and bank_leave() reports the first. */
#pragma once

#include "sessions/bank/bank.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <sys/types.h>

/* A cached statement, standing at a row of its result. */
typedef sqlite3_stmt Row;

struct Bank {
    char *path, *author;
    sqlite3 *db;  /* the file; or, while there is none, an empty bank in memory */
    bool on_disk; /* which of the two */
    dev_t device;
    ino_t inode;
    bool sound; /* the whole file has been checked */
    VEC(struct Prepared {
        const char *sql;
        Row *row;
    })
    prepared;

    int depth;   /* of bank_enter() */
    Error fault; /* the failure that sticks */
    int64_t patience_ms, waiting_since;
    atomic_bool interrupted; /* any thread may set it; statements fail until it is cleared */

    int folder_lock; /* held by the batch that is to make the file; else -1 */
    Batch batch;     /* the one under way, or 0 */
    int64_t effort;  /* what the manager has spent on it */
};

/* Transactions: bank.c */

/* Takes one view of the bank, noticing first if the file has come, gone or been replaced. Pairs
 * nest. No other process can finish a change until the last is left, so be brief. */
bool bank_enter(Bank *bank, Error *error);

/* The same, to write outside any batch, waiting so long for other writers. Leaving stores it all,
 * unless something failed. It makes no file: without one, what is written is dropped. */
bool bank_enter_to_write(Bank *bank, int64_t patience_ms, Error *error);

bool bank_leave(Bank *bank, Error *error);

/* Statements: sql.c */

typedef struct {
    int type; /* SQLITE_INTEGER, SQLITE_TEXT or SQLITE_BLOB */
    int64_t integer;
    const void *bytes; /* a blob's, which `integer` counts; or a string, or NULL */
} SqlValue;

#define INT(value) ((SqlValue){SQLITE_INTEGER, (int64_t)(value)})
#define STR(string) ((SqlValue){SQLITE_TEXT, 0, (string)})
#define BLOB(bytes, size) ((SqlValue){SQLITE_BLOB, (int64_t)(size), (bytes)})

/* `sql` is a constant, since it is cached by its address; a value follows for each parameter.
 * Starting a statement ends any earlier run of the same one. */
#define sql_query(bank, ...) sql_start(bank, SQL_AND_VALUES(__VA_ARGS__, INT(0)))
#define SQL_AND_VALUES(sql, ...) \
    sql, (const SqlValue[])      \
    {                            \
        __VA_ARGS__              \
    }
Row *sql_start(Bank *bank, const char *sql, const SqlValue *values);

/* Moves to the next row, if there is one. It is fine to stop early. */
bool sql_next(Bank *bank, Row *row);

/* Runs a statement to its end, giving the first column of its first row, or 0. */
#define sql_run(bank, ...) sql_finish(bank, sql_query(bank, __VA_ARGS__))
int64_t sql_finish(Bank *bank, Row *row);

/* Adds the first column of every row. */
#define sql_list(bank, numbers, ...) sql_collect(bank, numbers, sql_query(bank, __VA_ARGS__))
void sql_collect(Bank *bank, NumberList *numbers, Row *row);

static inline int64_t row_integer(Row *row, int column)
{
    return sqlite3_column_int64(row, column);
}

/* "" for NULL. Valid until the row is left. */
static inline const char *row_text(Row *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

/* One more than the greatest that `query` finds. */
int64_t bank_next_number(Bank *bank, const char *query);

/* Sets the fault, unless there is one: from SQLite's code, or to say what is wrong in the file. */
void bank_fault(Bank *bank, int code);
PRINTF_LIKE(2) void bank_damaged(Bank *bank, const char *format, ...);

static inline bool bank_is_well(const Bank *bank)
{
    return bank->fault.kind == ERROR_NONE;
}

/* Rows: rows.c */

/* The column `acts`. A card is in reach if `acts >= bank_least_acts()` and its `place` is among
 * bank_places(). The partial indexes serve only a query that also says `acts > 0`. */
enum { ACTS_NEVER, ACTS_AS_CANDIDATE, ACTS_ALWAYS };

static inline int bank_least_acts(const Reach *reach)
{
    return reach->candidates ? ACTS_AS_CANDIDATE : ACTS_ALWAYS;
}

/* Adds each place once: the problem's own first, if there is a problem; its tags; and all. */
void bank_places(const Reach *reach, NumberList *places);
int64_t bank_place_of(const Card *card);

#define CARD_COLUMNS                                                                              \
    "cards.number, uid, origin, author, kind, status, cards.lesson, scope, problem, cue, effect," \
    " matcher, cards.sought, key, seen, hits, on_wrong, on_right, prompts, doubt, other, cluster"

/* A card without its evidence and history, from a row that starts with CARD_COLUMNS. A row that
 * is no card sets the fault, and leaves nothing to free. */
bool row_card(Bank *bank, Row *row, Card *card);

/* The same by number; also false, with no fault, if there is none. */
bool bank_read_bare(Bank *bank, int64_t number, Card *card);
