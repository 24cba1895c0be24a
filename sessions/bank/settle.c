/* The review queue's decisions, and the life of a rival. A rival is a row with our card's uid. */
#include "search/base/hash.h"
#include "sessions/bank/store.h"

#include <inttypes.h>

static int64_t version_of(const Card *card)
{
    return (int64_t)(hash_mix(changes_head(card).id, card_digest(card)) | 1);
}

static void retire(Bank *bank, const Stored *rival)
{
    Stored settled = stored_copy(rival);
    settled.remarks.standing = STANDING_SETTLED;
    settled.card.status = STATUS_REJECTED;
    store_write(bank, rival, &settled);
    card_free(&settled.card);
}

void rivals_retire(Bank *bank, const Card *card)
{
    NumberList rivals = {0};
    sql_list(bank, &rivals, "SELECT number FROM cards WHERE uid = ? AND standing = ?",
             STR(card->uid), INT(STANDING_RIVAL));
    VEC_EACH(number, &rivals) {
        Stored rival;
        if (*number == card->number || !store_read(bank, *number, &rival))
            continue;
        /* One that was edited by hand has a version that is in no history. */
        Change head = changes_head(&rival.card);
        if (head.digest == card_digest(&rival.card) && changes_find(card, head.id))
            retire(bank, &rival);
        card_free(&rival.card);
    }
    VEC_FREE(&rivals);
}

bool bank_find_rival(Bank *bank, const Card *version, int64_t *number, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    *number =
        sql_run(bank, "SELECT number FROM cards WHERE uid = ? AND standing >= ? AND rested = ?",
                STR(version->uid), INT(STANDING_RIVAL), INT(version_of(version)));
    return bank_leave(bank, error);
}

bool rival_put(Bank *bank, Card *card, Error *error)
{
    if (!sql_run(bank, "SELECT 1 FROM cards WHERE number = ? AND uid = ? AND standing <= ?",
                 INT(card->other), STR(card->uid), INT(STANDING_UNMADE)))
        return fail(error, "that is no version of entry %" PRId64, card->other);
    int64_t version = version_of(card);
    if (!bank_find_rival(bank, card, &card->number, error))
        return false;
    if (card->number)
        return true;
    Stored now = {*card, {STANDING_RIVAL, .rested = version}, STANDING_SETTLED};
    store_write(bank, NULL, &now);
    *card = now.card;
    rivals_retire(bank, card);
    return true;
}

/* Either way our card comes to descend from both versions, so the other bank will take it. */
static bool settle_rival(Bank *bank, const Stored *rival, bool accept, Error *error)
{
    Stored was;
    if (!change_read(bank, rival->card.other, &was, error))
        return false;
    Stored now = accept ? (Stored){card_copy(&rival->card)} : stored_copy(&was);
    now.card.record = was.card.record;
    changes_take(&now.card, &was.card);
    const Card *loser = accept ? &was.card : &rival->card;
    VEC_EACH(quote, &loser->evidence)
        card_quote(&now.card, quote);
    const char *author = changes_head(&rival->card).author;
    changes_join(&now.card, &rival->card);
    store_history_add(bank, &now.card, "%s the version of %s", accept ? "took" : "turned down",
                      author ? author : "another bank");
    store_write(bank, &was, &now);
    retire(bank, rival);
    rivals_retire(bank, &now.card);
    card_free(&was.card);
    card_free(&now.card);
    return true;
}

static void settle_own(Bank *bank, const Stored *was, bool accept)
{
    Stored now = stored_copy(was);
    Card *card = &now.card;
    if (card->status == STATUS_CANDIDATE)
        card->status = accept ? STATUS_CONFIRMED : STATUS_REJECTED;
    else if (!accept)
        card->status = STATUS_MUTED;
    else if (card->doubt == DOUBT_CONFLICT)
        now.remarks.excused = sql_run(bank, "SELECT max(number) FROM cards");
    else
        now.remarks.rested = manager_misfires(card);
    if (card->status != was->card.status)
        store_history_add(bank, card, "%s", status_names[card->status]);
    store_write(bank, was, &now);
    card_free(card);
}

bool bank_settle(Bank *bank, int64_t number, bool accept, Error *error)
{
    if (!change_enter(bank, error))
        return false;
    Stored was;
    bool ok = store_need(bank, number, &was, error);
    if (ok && was.remarks.standing == STANDING_RIVAL)
        ok = settle_rival(bank, &was, accept, error);
    else if (ok && store_acts(&was) && (was.card.status == STATUS_CANDIDATE || was.card.doubt))
        settle_own(bank, &was, accept);
    else if (ok)
        ok = fail(error, "entry %" PRId64 " is not waiting for review", number);
    card_free(&was.card);
    return bank_leave(bank, error) && ok;
}
