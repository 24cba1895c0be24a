#include "sessions/bank/trade.h"

#include "search/base/hash.h"
#include "search/base/map.h"
#include "search/cards/card_json.h"
#include "sessions/bank/lineage.h"

#include <inttypes.h>
#include <string.h>

enum { UID_BYTES = 64 };

typedef struct {
    Bank *bank;
    const Parcel *parcel;
    char *what;        /* the line of history for an edit in this file */
    Map first, edited; /* from a uid's hash to a row's number */
    Card ours, theirs; /* of the row at hand; ours has no number if there is none */
    Card after;
    Trade trade;
} Trader;

static void set_member(cJSON *json, const char *name, const char *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(json, name);
    json_add_string(json, name, value);
}

/* An empty cell clears what can be absent, and is a mistake in what cannot. Of a choice, it says
 * nothing. */
static bool is_unsaid(const cJSON *row, const char *name)
{
    static const char *const choices[] = {"status", "scope",  "cue",    "matcher",
                                          "effect", "origin", "author", NULL};
    const cJSON *member = json_member(row, name);
    return !member || (cJSON_IsNull(member) && string_index(choices, name) >= 0);
}

/* Reads a row as `theirs`. What it leaves unsaid is as in our card, after the row's changes. */
static bool read_row(Trader *trader, const cJSON *row, Error *error)
{
    static const char *const others[] = {"key", "origin", "author", NULL};
    bool known = trader->ours.number, ok = true;
    Card base = known ? card_copy(&trader->ours) : card_new(KIND_HEURISTIC);
    for (const char *const *field = card_fields; ok && *field; field++)
        ok = !json_string(row, *field) ||
             card_set(&base, *field, json_string(row, *field), error) ||
             fail(error, "column `%s`: %s", *field, error->message);

    cJSON *filled = cJSON_Duplicate(row, true), *kept = cJSON_CreateObject();
    if (known)
        card_to_json(kept, &base, CARD_TRADED);
    const char *const *lists[] = {card_fields, others};
    for (size_t i = 0; known && i < COUNT_OF(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            if (is_unsaid(row, *name))
                set_member(filled, *name, i ? json_string(kept, *name) : card_get(&base, *name));
    card_free(&trader->theirs);
    ok = ok && card_from_json(filled, CARD_TRADED, &trader->theirs, error);
    cJSON_Delete(kept);
    cJSON_Delete(filled);
    card_free(&base);
    return ok;
}

static bool has_said(const Card *card, uint64_t digest)
{
    VEC_EACH(change, &card->history)
        if (change->digest == digest)
            return true;
    return false;
}

/* Everyone who imports the same row gets the same uid, and so can trade that card later. */
static bool name_by_fingerprint(Trader *trader, Error *error)
{
    char *uid = string_format("u%016" PRIx64, card_fingerprint(&trader->theirs));
    int64_t taken = 0;
    bool ok = bank_find_uid(trader->bank, uid, &taken, error);
    trader->theirs.uid = taken ? NULL : alloc_string(uid);
    free(uid);
    return ok;
}

/* A row with no uid is known by what it teaches. It edits that card only with something that the
 * card has never said, so an old file undoes no later work. */
static bool meet_by_fingerprint(Trader *trader, const cJSON *row, Error *error)
{
    Card *ours = &trader->ours, *theirs = &trader->theirs;
    int64_t number = 0;
    if (!read_row(trader, row, error) || !card_check(theirs, error))
        return false;
    uint64_t fingerprint = card_fingerprint(theirs);
    if (!bank_find_fingerprint(trader->bank, fingerprint, &number, error))
        return false;
    if (!number)
        return name_by_fingerprint(trader, error);
    if (!bank_get(trader->bank, number, ours, error) || !read_row(trader, row, error) ||
        !card_set(theirs, "text", ours->text, error))
        return false;
    trader->trade.older = card_fingerprint(ours) != fingerprint ||
                          ours->status >= STATUS_REJECTED || has_said(ours, card_digest(theirs));
    if (trader->trade.older) {
        trader->trade.older =
            card_fingerprint(ours) != fingerprint || card_digest(theirs) != card_digest(ours);
        card_free(theirs);
        *theirs = card_copy(ours);
    }
    free(theirs->uid);
    theirs->uid = alloc_string(ours->uid);
    return true;
}

static bool meet_by_uid(Trader *trader, const cJSON *row, Error *error)
{
    const char *uid = json_string(row, "uid");
    int64_t number = 0;
    if (strlen(uid) > UID_BYTES || strpbrk(uid, " \t\r\n"))
        return fail(error, "column `uid`: `%s` is no uid; leave it empty for a new entry", uid);
    if (!bank_find_uid(trader->bank, uid, &number, error) ||
        (number && !bank_get(trader->bank, number, &trader->ours, error)))
        return false;
    if (!number && !json_member(row, "text"))
        return fail(error,
                    "column `uid`: no entry here is %s, and a new one needs its `kind` "
                    "and its `text`",
                    uid);
    return read_row(trader, row, error) && card_check(&trader->theirs, error);
}

/* Two exports may be joined in one file, but a row that was copied and then changed would silently
 * replace the one it came from. */
static bool check_repeat(Trader *trader, long number, Error *error)
{
    uint64_t key = hash_string(trader->theirs.uid);
    uint32_t first = map_get(&trader->first, key);
    if (first && (trader->trade.by_hand || map_get(&trader->edited, key)))
        return fail(error,
                    "column `uid`: %s %u has the same; empty it in the one that is a new entry",
                    trader->parcel->unit, first);
    map_put(&trader->first, key, (uint32_t)number);
    map_put(&trader->edited, key, trader->trade.by_hand);
    return true;
}

/* A row with no history is an edit of whatever we have, and one that agrees with us is no edit. */
static void account_for_edit(Trader *trader)
{
    const Card *ours = trader->ours.number ? &trader->ours : NULL;
    Card *theirs = &trader->theirs;
    if (lineage_is_whole(theirs))
        return;
    if (ours && (!theirs->history.count || card_digest(theirs) == card_digest(ours)))
        lineage_adopt(theirs, ours);
    if (!lineage_is_whole(theirs))
        lineage_add_edit(theirs, ours, ours || theirs->history.count ? trader->what : "imported");
}

static bool are_equal(const Card *a, const Card *b)
{
    const Card *cards[] = {a, b};
    Text texts[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        cJSON *json = cJSON_CreateObject();
        card_to_json(json, cards[i], CARD_TRADED);
        json_print(&texts[i], json);
        cJSON_Delete(json);
    }
    bool equal = string_equal(texts[0].data, texts[1].data);
    text_free(&texts[0]);
    text_free(&texts[1]);
    return equal;
}

static bool store_rival(Trader *trader, Error *error)
{
    Card *rival = &trader->after;
    int64_t known = 0;
    *rival = card_copy(&trader->theirs);
    rival->doubt = DOUBT_RIVAL;
    rival->other = trader->ours.number;
    if (!bank_find_rival(trader->bank, rival, &known, error))
        return false;
    trader->trade.outcome = known ? TRADE_UNCHANGED : TRADE_CONFLICT;
    return known || bank_put(trader->bank, rival, NULL, error);
}

static bool store(Trader *trader, Error *error)
{
    const Card *ours = &trader->ours, *theirs = &trader->theirs;
    Trade *trade = &trader->trade;
    Card *after = &trader->after;
    Lineage standing = ours->number ? lineage_decide(ours, theirs) : LINEAGE_THEIRS;
    trade->before = ours->number ? ours : NULL;
    if (standing == LINEAGE_CONFLICT)
        return store_rival(trader, error);

    *after = ours->number ? lineage_join(ours, theirs, standing) : card_copy(theirs);
    trade->older |= standing == LINEAGE_OURS && card_digest(ours) != card_digest(theirs);
    bool deleted = after->status == STATUS_DELETED && ours->status != STATUS_DELETED;
    trade->outcome = deleted                  ? TRADE_DELETED
                     : !ours->number          ? TRADE_ADDED
                     : are_equal(ours, after) ? TRADE_UNCHANGED
                                              : TRADE_UPDATED;
    return trade->outcome == TRADE_UNCHANGED || bank_put(trader->bank, after, NULL, error);
}

static bool import_row(Trader *trader, const ParcelRow *row, Error *error)
{
    bool named = json_string(row->json, "uid") != NULL;
    trader->trade = (Trade){.after = &trader->after};
    if (!(named ? meet_by_uid : meet_by_fingerprint)(trader, row->json, error))
        return false;
    trader->trade.by_hand = !named || !lineage_is_whole(&trader->theirs);
    if (named && !check_repeat(trader, row->number, error))
        return false;
    account_for_edit(trader);
    return store(trader, error);
}

bool trade_is_untouched(const Parcel *parcel)
{
    bool untouched = true;
    for (size_t i = 0; untouched && i < parcel->rows.count; i++) {
        Card card;
        untouched = card_from_json(parcel->rows.at[i].json, CARD_TRADED, &card, &(Error){0}) &&
                    card.uid && lineage_is_whole(&card);
        card_free(&card);
    }
    return untouched;
}

bool trade_import(Bank *bank, const Parcel *parcel, TradeWatcher *watch, void *context,
                  Error *error)
{
    Trader trader = {bank, parcel, string_format("edited in %s", basename(parcel->name))};
    bool ok = true;
    for (size_t i = 0; ok && i < parcel->rows.count; i++) {
        const ParcelRow *row = &parcel->rows.at[i];
        ok = import_row(&trader, row, error) || parcel_blame(parcel, row->number, error);
        if (ok)
            watch(context, &trader.trade);
        card_free(&trader.ours);
        card_free(&trader.theirs);
        card_free(&trader.after);
    }
    map_free(&trader.first);
    map_free(&trader.edited);
    free(trader.what);
    return ok;
}
