/* The bank: its own file, the files that people trade, and the form that they edit. */
#include "tests/fuzz/fuzz.h"

#include "search/base/utf8.h"
#include "sessions/bank/form.h"
#include "sessions/bank/lookup.h"
#include "sessions/bank/schema.h"
#include "sessions/bank/trade.h"

#include <sqlite3.h>
#include <string.h>

enum { MOST_SQL_STEPS = 100000, MOST_SQL_BYTES = 1 << 16 };

static void ignore_trade(void *context, const Trade *trade)
{
}

/* Imports a file into an empty bank, and exports that as JSON Lines and as CSV. Nothing is stored.
 */
static bool pass_through(const Text *file, Text exports[2])
{
    Error error = {0};
    Parcel parcel;
    size_t count;
    bool ok = parcel_read(scratch_file("parcel", file), PARCEL_EITHER, &parcel, &error);
    if (ok) {
        Bank *bank = bank_open(scratch_path("empty.db"), "me", &error);
        HOLDS(bank && bank_begin(bank, "import", &error));
        ok = trade_import(bank, &parcel, ignore_trade, NULL, &error);
        for (ParcelFormat format = PARCEL_JSONL; ok && format <= PARCEL_CSV; format++)
            HOLDS(parcel_write(bank, format, &exports[format], &count, &error));
        bank_end(bank, false, NULL, &error);
        bank_close(bank);
    }
    parcel_free(&parcel);
    return accepted(ok, &error);
}

/* An export, in either format, imports as the same cards. */
void fuzz_parcel(const Text *input)
{
    Text first[2] = {0}, second[2] = {0};
    if (pass_through(input, first)) {
        HOLDS(pass_through(&first[input->length % 2], second));
        HOLDS(texts_equal(&first[PARCEL_JSONL], &second[PARCEL_JSONL]));
    }
    for (size_t i = 0; i < 2; i++) {
        text_free(&first[i]);
        text_free(&second[i]);
    }
}

static int give_up(void *context)
{
    return true;
}

/* A bank's file, with the rows that the lines of `sql` insert or update. Others are passed over. */
static const char *make_bank(const char *sql)
{
    sqlite3 *db;
    HOLDS(sqlite3_open(":memory:", &db) == SQLITE_OK);
    char *lines = string_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                BANK_APPLICATION_ID, BANK_VERSION);
    sqlite3_exec(db, lines, NULL, NULL, NULL);
    free(lines);
    for (const char *const *statement = schema_statements; *statement; statement++)
        HOLDS(sqlite3_exec(db, *statement, NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_progress_handler(db, MOST_SQL_STEPS, give_up, NULL);
    sqlite3_limit(db, SQLITE_LIMIT_LENGTH, MOST_SQL_BYTES);

    char *rest = lines = alloc_string(sql);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        sqlite3_stmt *statement = NULL;
        if ((string_starts(line, "INSERT ") || string_starts(line, "UPDATE ")) &&
            sqlite3_prepare_v2(db, line, -1, &statement, NULL) == SQLITE_OK)
            sqlite3_step(statement);
        sqlite3_finalize(statement);
    }
    free(lines);
    sqlite3_progress_handler(db, 0, NULL, NULL);
    sqlite3_int64 size;
    char *bytes = (char *)sqlite3_serialize(db, "main", &size, 0);
    const char *path = scratch_file("bank.db", &(Text){bytes, (size_t)size});
    sqlite3_free(bytes);
    sqlite3_close(db);
    return path;
}

static bool is_sound(bool ok, const Error *error)
{
    HOLDS(ok || (error->kind && *error->message));
    return ok;
}

static void look_up(const char *path, const Reach *reach)
{
    Lookup *lookup = lookup_new(path, NULL, &(ClientLimits){0});
    Shelf shelf = lookup_shelf(lookup);
    Probe probe = {"48/2 = 26 per hour", problem_key(reach->problem)};
    CardList found = {0}, spent = {0};
    Error error = {0};
    is_sound(shelf.match(shelf.context, reach, &probe, true, &found, &spent, &error), &error);
    is_sound(shelf.cues(shelf.context, reach, "units", 4, &found, &error), &error);
    VEC_EACH(card, &found)
        HOLDS(card->text && card->kind < KIND_COUNT && card->effect <= EFFECT_PRUNE);
    cards_free(&found);
    cards_free(&spent);
    lookup_free(lookup);
}

static void review(Bank *bank, Random *random)
{
    NumberList queue = {0};
    Error error = {0};
    if (is_sound(bank_queue(bank, &queue, &error), &error) &&
        is_sound(bank_begin(bank, "review", &error), &error)) {
        VEC_EACH(number, &queue)
            is_sound(bank_settle(bank, *number, random_below(random, 2), &error), &error);
        is_sound(bank_merge(bank, &(NumberList){(int64_t[]){1, 3}, 2}, &error), &error);
        bank_end(bank, false, NULL, &error);
    }
    VEC_FREE(&queue);
    /* This one syncs the disk, which is slow. */
    if (!random_below(random, 8))
        is_sound(bank_undo(bank, 1 + random_below(random, 5), &(Batch){0}, &error), &error);
}

void fuzz_bank(const Text *input)
{
    const Reach reach = {"Halve 48.", (const char *[]){"rates", NULL}, true};
    const char *path = make_bank(input->data);
    Random random = random_for(input);
    Error error = {0};
    look_up(path, &reach);
    Bank *bank = bank_open(path, "me", &error);
    if (!is_sound(bank, &error))
        return;
    Text text = {0};
    QuoteList touches = {0};
    is_sound(bank_census(bank, &reach, &(Census){0}, &error), &error);
    is_sound(bank_touches(bank, 1, &touches, &error), &error);
    if (is_sound(parcel_write(bank, random_below(&random, 2), &text, &(size_t){0}, &error), &error))
        HOLDS(is_utf8(text.data));
    review(bank, &random);
    quotes_free(&touches);
    text_free(&text);
    bank_close(bank);
}

/* Saving a form unchanged changes nothing. The first line is also a query for a list. */
void fuzz_form(const Text *input)
{
    Text typed = {0}, form = {0};
    Card card = card_new(KIND_HEURISTIC);
    Error error = {0};
    text_add(&typed, "");
    utf8_add_valid(&typed, input->data);
    HOLDS(card_set(&card, "text", "Check the units", &error));
    accepted(form_read(typed.data, &card, &error), &error);
    uint64_t digest = card_digest(&card);
    form_write(&form, &card);
    HOLDS(form_read(form.data, &card, &error) && card_digest(&card) == digest);

    char *rest, *query = first_line(&typed, &rest);
    Selection selection = {0};
    if (accepted(selection_parse(&selection, query, &error), &error))
        selection_passes(&selection, &card);
    selection_free(&selection);
    free(query);
    card_free(&card);
    text_free(&form);
    text_free(&typed);
}
