#include "tests/unit/unit.h"

#include "tests/unit/banked.h"
#include "tests/unit/mock_server.h"

#include <inttypes.h>

#define IN_FOLDER "/new/bank.db"

Bank *banked_open(const char *path)
{
    Error error;
    Bank *bank = bank_open(path, "me", &error);
    if (!bank) {
        fail_msg("%s", error.message);
        abort();
    }
    return bank;
}

Bank *banked_new(void)
{
    char *folder = scratch_folder_new(), *path = string_format("%s" IN_FOLDER, folder);
    Bank *bank = banked_open(path);
    free(folder);
    free(path);
    return bank;
}

void banked_free(Bank *bank)
{
    char *folder = alloc_substring(bank_path(bank), strlen(bank_path(bank)) - strlen(IN_FOLDER));
    bank_close(bank);
    scratch_folder_free(folder);
}

static void set_fields(Card *card, const char *fields)
{
    char *copy = alloc_string(fields), *rest = copy;
    for (char *value; (value = strsep(&rest, "|"));) {
        const char *field = strsep(&value, "=");
        assert_ok(card_set(card, field, value, &error));
    }
    free(copy);
}

Card banked_card(Kind kind, const char *fields)
{
    Card card = card_new(kind);
    set_fields(&card, fields);
    return card;
}

Card banked_get(Bank *bank, int64_t number)
{
    Card card;
    assert_ok(bank_get(bank, number, &card, &error));
    return card;
}

Batch banked_put(Bank *bank, Card *card, const char *what)
{
    Batch batch = 0;
    assert_ok(bank_begin(bank, what ? what : "import", &error) &&
              bank_end(bank, bank_put(bank, card, what, &error), &batch, &error));
    return batch;
}

Batch banked_add(Bank *bank, Kind kind, const char *fields)
{
    Card card = banked_card(kind, fields);
    Batch batch = banked_put(bank, &card, "added");
    card_free(&card);
    return batch;
}

Batch banked_edit(Bank *bank, int64_t number, const char *fields)
{
    Card card = banked_get(bank, number);
    set_fields(&card, fields);
    Batch batch = banked_put(bank, &card, "edited");
    card_free(&card);
    return batch;
}

Batch banked_settle(Bank *bank, int64_t number, bool accept)
{
    Batch batch = 0;
    assert_ok(bank_begin(bank, "review", &error) &&
              bank_end(bank, bank_settle(bank, number, accept, &error), &batch, &error));
    return batch;
}

bool banked_merge(Bank *bank, int64_t first, int64_t second, Error *error)
{
    NumberList numbers = {(int64_t[]){first, second}, 2};
    return bank_begin(bank, "merge", error) &&
           bank_end(bank, bank_merge(bank, &numbers, error), NULL, error);
}

Proposal banked_propose(Bank *bank, const char *lesson, const char *step)
{
    Card card = card_new(KIND_FALLACY);
    Proposal outcome = PROPOSAL_NEW;
    card_quote(&card, &(Quote){"How many?", (char *)step});
    assert_ok(card_set(&card, "text", lesson, &error) && bank_begin(bank, "learn", &error) &&
              bank_end(bank, bank_propose(bank, &card, &outcome, &error), NULL, &error));
    card_free(&card);
    return outcome;
}

Batch banked_undo(Bank *bank, Batch batch)
{
    Batch undoing = 0;
    assert_ok(bank_undo(bank, batch, &undoing, &error));
    return undoing;
}

void banked_use(Bank *bank, const char *source, int64_t number, Record record)
{
    Card card = banked_get(bank, number);
    Use use = {card.uid, record, {&(Quote){"How many?", (char *)source}, 1}};
    assert_ok(bank_note_uses(bank, source, &use, 1, &error));
    card_free(&card);
}

static void assert_numbers(NumberList *numbers, const char *expected)
{
    Text text = {0};
    VEC_EACH(number, numbers)
        text_addf(&text, "%s%" PRId64, text.length ? " " : "", *number);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    VEC_FREE(numbers);
}

void assert_selects(Bank *bank, const char *query, const char *numbers)
{
    Selection selection = {0};
    NumberList found = {0};
    assert_ok(selection_parse(&selection, query, &error) &&
              bank_select(bank, &selection, &found, &error));
    assert_numbers(&found, numbers);
    selection_free(&selection);
}

void assert_queue(Bank *bank, const char *numbers)
{
    NumberList found = {0};
    Census census = {0};
    assert_ok(bank_queue(bank, &found, &error) && bank_census(bank, NULL, &census, &error));
    assert_int_equal(census.to_review, found.count);
    assert_numbers(&found, numbers);
}

void assert_field(Bank *bank, int64_t number, const char *field, const char *value)
{
    Card card = banked_get(bank, number);
    assert_string_equal(card_get(&card, field), value);
    card_free(&card);
}

void assert_record(Bank *bank, int64_t number, Record record)
{
    Card card = banked_get(bank, number);
    assert_memory_equal(&card.record, &record, sizeof record);
    card_free(&card);
}
