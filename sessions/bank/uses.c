/* What searches and tests have done with cards. */
#include "sessions/bank/store.h"

enum {
    TOUCHES_KEPT = 20,  /* for each card and source */
    PATIENCE_MS = 1500, /* a search is not to hang on somebody's import */
};

/* Adds a source's share to a card's counts, or with a `sign` of -1 takes it away. */
static void count_share(Bank *bank, int64_t number, const char *source, int sign)
{
    sql_run(bank,
            "UPDATE cards SET (hits, on_wrong, on_right, prompts) = ("
            " max(0, min(?4, cards.hits + ?3 * uses.hits)),"
            " max(0, min(?4, cards.on_wrong + ?3 * uses.on_wrong)),"
            " max(0, min(?4, cards.on_right + ?3 * uses.on_right)),"
            " max(0, min(?4, cards.prompts + ?3 * uses.prompts)))"
            " FROM uses WHERE number = ?1 AND card = ?1 AND source = ?2",
            INT(number), STR(source), INT(sign), INT(RECORD_LIMIT));
}

static void note_use(Bank *bank, int64_t number, const char *source, const Use *use)
{
    const Record *record = &use->record;
    count_share(bank, number, source, -1);
    sql_run(bank, "INSERT OR REPLACE INTO uses VALUES (?, ?, ?, ?, ?, ?)", INT(number), STR(source),
            INT(within_limits(record->hits)), INT(within_limits(record->wrong)),
            INT(within_limits(record->right)), INT(within_limits(record->prompts)));
    count_share(bank, number, source, 1);

    sql_run(bank, "DELETE FROM touches WHERE card = ? AND source = ?", INT(number), STR(source));
    size_t count = use->touches.count;
    for (size_t i = count - MIN_OF(count, TOUCHES_KEPT); i < count; i++) {
        const Quote *touch = &use->touches.at[i];
        sql_run(bank, "INSERT INTO touches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", INT(number),
                STR(source), STR(touch->problem), STR(touch->step), STR(touch->reason),
                STR(touch->session), INT(touch->node));
    }
    manager_weigh(bank, number);
}

bool bank_note_uses(Bank *bank, const char *source, const Use *uses, size_t count, Error *error)
{
    if (!count)
        return true;
    if (!bank_enter_to_write(bank, PATIENCE_MS, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        int64_t number;
        if (bank_find_uid(bank, uses[i].uid, &number, error) && number)
            note_use(bank, number, source, &uses[i]);
    }
    return bank_leave(bank, error);
}

bool bank_hit_in(Bank *bank, const char *source, NumberList *numbers, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    sql_list(bank, numbers, "SELECT card FROM uses WHERE source = ? AND hits > 0", STR(source));
    return bank_leave(bank, error);
}

bool bank_touches(Bank *bank, int64_t number, QuoteList *touches, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    Row *row = sql_query(bank,
                         "WITH RECURSIVE family (member) AS (VALUES (?) UNION"
                         " SELECT number FROM cards, family WHERE heir = member AND heir != 0)"
                         " SELECT problem, step, reason, session, node FROM touches"
                         " WHERE card IN family ORDER BY touch DESC",
                         INT(number));
    row_quotes(bank, row, touches);
    return bank_leave(bank, error);
}
