/* Undoing. A batch, its undoing, the undoing of that and so on are a chain, named by its `first`.
 * Each new link reverses whether every earlier one `stands`. */
#include "search/cards/card_json.h"
#include "sessions/bank/store.h"

#include <inttypes.h>
#include <string.h>

bool bank_last_batch(Bank *bank, Batch *batch, Error *error)
{
    *batch = 0;
    if (!bank_enter(bank, error))
        return false;
    *batch = sql_run(bank, "SELECT max(batch) FROM batches WHERE stands AND first = batch");
    return bank_leave(bank, error);
}

static bool describe(Bank *bank, Batch batch, Text *label, NumberList *numbers, Error *error)
{
    Row *row = sql_query(bank, "SELECT label FROM batches WHERE batch = ?", INT(batch));
    if (!sql_next(bank, row))
        return fail(error, "the bank remembers no change %" PRId64, batch);
    text_add(label, row_text(row, 0));
    sql_list(bank, numbers, "SELECT card FROM images WHERE batch = ? ORDER BY card", INT(batch));
    return true;
}

bool bank_describe_batch(Bank *bank, Batch batch, Text *label, NumberList *numbers, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    bool ok = describe(bank, batch, label, numbers, error);
    return bank_leave(bank, error) && ok;
}

static bool may_undo(Bank *bank, Batch batch, Batch first, Error *error)
{
    if (!sql_run(bank, "SELECT stands FROM batches WHERE batch = ?", INT(batch)))
        return fail(error, "that change has been undone already");
    /* Two links of another chain cancel. */
    Row *row = sql_query(bank,
                         "SELECT card, max(batch), label FROM images JOIN batches USING (batch)"
                         " WHERE batch > ?1 AND first != ?2"
                         " AND card IN (SELECT card FROM images WHERE batch = ?1)"
                         " GROUP BY card, first HAVING count(*) % 2",
                         INT(batch), INT(first));
    if (sql_next(bank, row))
        return fail(error, "entry %" PRId64 " has been changed since (%s); undo that first",
                    row_integer(row, 0), row_text(row, 2));
    return true;
}

static bool read_image(Bank *bank, const char *image, const Card *current, Card *card)
{
    Error why;
    cJSON *json = json_parse(image, strlen(image), &why);
    bool ok = json && card_from_json(json, CARD_WHOLE, card, &why) && store_is_coherent(card) &&
              string_equal(card->uid, current->uid);
    cJSON_Delete(json);
    if (!ok) {
        bank_damaged(bank, "an earlier form of entry %" PRId64 " is garbled", current->number);
        return false;
    }
    Record used = store_uses(bank, current->number);
    card_absorb(card, &(Card){.record = used});
    return true;
}

static void restore(Bank *bank, Batch batch, int64_t number, const char *label)
{
    Stored was, now = {0};
    if (!store_read(bank, number, &was)) {
        bank_damaged(bank, "entry %" PRId64 " is missing", number);
        return;
    }
    Row *row = sql_query(
        bank,
        "SELECT image, standing, heir, rested, excused FROM images WHERE batch = ? AND card = ?",
        INT(batch), INT(number));
    bool ok = sql_next(bank, row);
    if (ok && *row_text(row, 0)) {
        ok = read_image(bank, row_text(row, 0), &was.card, &now.card);
    } else {
        now.card = card_copy(&was.card);
        now.card.status = STATUS_DELETED;
    }
    if (ok) {
        now.remarks = row_remarks(bank, row, 1);
        bool differs = card_digest(&now.card) != card_digest(&was.card) ||
                       changes_head(&now.card).id != changes_head(&was.card).id;
        changes_take(&now.card, &was.card);
        if (differs && now.remarks.standing < STANDING_RIVAL)
            store_history_add(bank, &now.card, "%s", label);
        store_write(bank, &was, &now);
    }
    card_free(&was.card);
    card_free(&now.card);
}

#define UNDO "undo "
#define REDO "redo "

static char *opposite_of(const char *label, bool is_first)
{
    if (is_first || strlen(label) < strlen(UNDO))
        return string_format(UNDO "%s", label);
    return string_format("%s%s", string_starts(label, UNDO) ? REDO : UNDO, label + strlen(UNDO));
}

static bool undo(Bank *bank, Batch batch, Error *error)
{
    Text label = {0};
    NumberList numbers = {0};
    Batch first = sql_run(bank, "SELECT first FROM batches WHERE batch = ?", INT(batch));
    bool ok = describe(bank, batch, &label, &numbers, error) && may_undo(bank, batch, first, error);
    if (ok) {
        char *opposite = opposite_of(text_string(&label), first == batch);
        sql_run(bank, "UPDATE batches SET stands = NOT stands WHERE first = ?", INT(first));
        sql_run(bank, "UPDATE batches SET first = ?, label = ? WHERE batch = ?", INT(first),
                STR(opposite), INT(bank->batch));
        VEC_EACH(number, &numbers)
            restore(bank, batch, *number, opposite);
        free(opposite);
    }
    text_free(&label);
    VEC_FREE(&numbers);
    return ok;
}

bool bank_undo(Bank *bank, Batch batch, Batch *undoing, Error *error)
{
    if (!batch)
        return fail(error, "there is no change to undo");
    if (!bank_begin(bank, UNDO, error))
        return false;
    bool ok = undo(bank, batch, error) || !bank_is_well(bank); /* a fault says more */
    return bank_end(bank, ok, undoing, error);
}
