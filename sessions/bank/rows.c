/* From rows to cards. A bank is data from outside, so nothing in a row is taken on trust. */
#include "search/base/hash.h"
#include "search/base/utf8.h"
#include "sessions/bank/store.h"

#include <inttypes.h>

static int64_t place_of_scope(const char *scope)
{
    return (int64_t)hash_string(scope);
}

int64_t bank_place_of(const Card *card)
{
    if (string_equal(card->scope, SCOPE_PROBLEM))
        return (int64_t)problem_key(card->problem);
    return place_of_scope(card->scope);
}

static void add_place(NumberList *places, int64_t place)
{
    VEC_EACH(known, places)
        if (*known == place)
            return;
    VEC_PUSH(places, place);
}

void bank_places(const Reach *reach, NumberList *places)
{
    if (reach->problem)
        add_place(places, (int64_t)problem_key(reach->problem));
    for (const char *const *tag = reach->tags; tag && *tag; tag++) {
        char *scope = string_format(SCOPE_TAG "%s", *tag);
        for (char *at = scope; *at; at++)
            *at = to_lower(*at);
        add_place(places, place_of_scope(scope));
        free(scope);
    }
    add_place(places, place_of_scope(SCOPE_ALL));
}

/* As valid UTF-8, and "" for a null. */
static char *copy_text(Row *row, int column)
{
    Text text = {0};
    utf8_add_valid(&text, row_text(row, column));
    return text_take(&text);
}

static char *copy_if_any(Row *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NULL : copy_text(row, column);
}

int64_t row_at_most(Bank *bank, Row *row, int column, int64_t most)
{
    bool integer = sqlite3_column_type(row, column) == SQLITE_INTEGER;
    int64_t value = row_integer(row, column);
    if (integer && value >= 0 && value <= most)
        return value;
    bank_damaged(bank, "an entry's %s is out of range", sqlite3_column_name(row, column));
    return 0;
}

int64_t bank_next_number(Bank *bank, const char *query)
{
    int64_t last = sql_run(bank, query);
    if (last >= 0 && last < RECORD_LIMIT)
        return last + 1;
    bank_damaged(bank, "its numbering is out of range");
    return 1;
}

bool store_is_coherent(const Card *card)
{
    bool looks = card->matcher >= MATCHER_STEP && !(card->matcher == MATCHER_ANYWHERE && card->key);
    return card->uid && card->text && card->scope && (card->match || !looks) &&
           card->effect <= card_strongest_effect(card) &&
           (card->problem || !string_equal(card->scope, SCOPE_PROBLEM));
}

bool row_card(Bank *bank, Row *row, Card *card)
{
    *card = (Card){
        .number = row_at_most(bank, row, 0, RECORD_LIMIT),
        .uid = copy_if_any(row, 1),
        .origin = (Origin)row_at_most(bank, row, 2, ORIGIN_AUDIT),
        .author = copy_if_any(row, 3),
        .kind = (Kind)row_at_most(bank, row, 4, KIND_FALLACY),
        .status = (Status)row_at_most(bank, row, 5, STATUS_DELETED),
        .text = copy_if_any(row, 6),
        .scope = copy_if_any(row, 7),
        .problem = copy_if_any(row, 8),
        .cue = row_at_most(bank, row, 9, true),
        .effect = (Effect)row_at_most(bank, row, 10, EFFECT_PRUNE),
        .matcher = (Matcher)row_at_most(bank, row, 11, MATCHER_REGEX),
        .match = copy_if_any(row, 12),
        .key = (uint64_t)row_integer(row, 13),
        .record = {.seen = row_at_most(bank, row, 14, RECORD_LIMIT),
                   .hits = row_at_most(bank, row, 15, RECORD_LIMIT),
                   .wrong = row_at_most(bank, row, 16, RECORD_LIMIT),
                   .right = row_at_most(bank, row, 17, RECORD_LIMIT),
                   .prompts = row_at_most(bank, row, 18, RECORD_LIMIT)},
        .doubt = (Doubt)row_at_most(bank, row, 19, DOUBT_RIVAL),
        .other = row_at_most(bank, row, 20, RECORD_LIMIT),
        .group = row_at_most(bank, row, 21, RECORD_LIMIT),
    };
    if (!store_is_coherent(card))
        bank_damaged(bank, "the fields of entry %" PRId64 " do not agree", card->number);
    if (!bank_is_well(bank))
        card_free(card);
    return bank_is_well(bank);
}

Remarks row_remarks(Bank *bank, Row *row, int first)
{
    return (Remarks){(Standing)row_at_most(bank, row, first, STANDING_SETTLED),
                     row_integer(row, first + 1), row_integer(row, first + 2),
                     row_integer(row, first + 3)};
}

void row_quotes(Bank *bank, Row *row, QuoteList *quotes)
{
    while (sql_next(bank, row))
        VEC_PUSH(quotes, (Quote){copy_text(row, 0), copy_text(row, 1), copy_if_any(row, 2),
                                 copy_if_any(row, 3), (NodeId)row_integer(row, 4)});
}

bool bank_read_bare(Bank *bank, int64_t number, Card *card)
{
    Row *row = sql_query(bank, "SELECT " CARD_COLUMNS " FROM cards WHERE number = ?", INT(number));
    return sql_next(bank, row) && row_card(bank, row, card);
}

static void read_history(Bank *bank, Card *card)
{
    Row *row = sql_query(
        bank, "SELECT id, digest, time, author, what FROM history WHERE card = ? ORDER BY line",
        INT(card->number));
    while (sql_next(bank, row))
        VEC_PUSH(&card->history,
                 (Change){(uint64_t)row_integer(row, 0), (uint64_t)row_integer(row, 1),
                          row_integer(row, 2), copy_if_any(row, 3), copy_text(row, 4)});
}

bool store_read(Bank *bank, int64_t number, Stored *stored)
{
    *stored = (Stored){0};
    Row *row = sql_query(bank,
                         "SELECT " CARD_COLUMNS
                         ", standing, heir, rested, excused FROM cards WHERE number = ?",
                         INT(number));
    if (!sql_next(bank, row) || !row_card(bank, row, &stored->card))
        return false;
    stored->remarks = row_remarks(bank, row, sqlite3_column_count(row) - 4);
    row = sql_query(
        bank,
        "SELECT problem, step, reason, session, node FROM evidence WHERE card = ? ORDER BY line",
        INT(number));
    row_quotes(bank, row, &stored->card.evidence);
    read_history(bank, &stored->card);
    if (!bank_is_well(bank))
        card_free(&stored->card);
    return bank_is_well(bank);
}

bool store_need(Bank *bank, int64_t number, Stored *stored, Error *error)
{
    if (store_read(bank, number, stored))
        return true;
    if (bank_is_well(bank))
        return fail(error, "the bank has no entry %" PRId64 "; `prism memory list` shows them",
                    number);
    *error = bank->fault;
    return false;
}

bool bank_get(Bank *bank, int64_t number, Card *card, Error *error)
{
    *card = (Card){0};
    if (!bank_enter(bank, error))
        return false;
    Stored stored;
    bool found = store_need(bank, number, &stored, error);
    if (bank_leave(bank, error) && found) {
        *card = stored.card;
        return true;
    }
    if (found)
        card_free(&stored.card);
    return false;
}

bool bank_find_uid(Bank *bank, const char *uid, int64_t *number, Error *error)
{
    *number = 0;
    if (!bank_enter(bank, error))
        return false;
    *number = sql_run(bank, "SELECT number FROM cards WHERE uid = ? AND standing <= ?", STR(uid),
                      INT(STANDING_UNMADE));
    return bank_leave(bank, error);
}

/* The card that stands for this one: itself, unless it was merged into another. */
static int64_t survivor_of(Bank *bank, int64_t number)
{
    /* UNION ends even a circle of heirs. */
    return sql_run(bank,
                   "WITH RECURSIVE line (card) AS"
                   " (VALUES (?) UNION SELECT heir FROM cards, line WHERE number = card)"
                   " SELECT number FROM line, cards WHERE number = card AND heir = 0",
                   INT(number));
}

bool bank_find_fingerprint(Bank *bank, uint64_t fingerprint, int64_t *number, Error *error)
{
    *number = 0;
    if (!bank_enter(bank, error))
        return false;
    /* Of several, one that is still in use; then one that lives on in another; then the oldest. */
    int64_t found = sql_run(bank,
                            "SELECT number FROM fingerprints, cards"
                            " WHERE fingerprint = ? AND number = card AND standing = ?"
                            " ORDER BY status > ?, heir = 0, number LIMIT 1",
                            INT(fingerprint), INT(STANDING_OWN), INT(STATUS_MUTED));
    *number = found ? survivor_of(bank, found) : 0;
    return bank_leave(bank, error);
}
