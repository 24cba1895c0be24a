#include "tests/unit/unit.h"

#include "tests/unit/shelved.h"

#include "tests/unit/mock_server.h"

static const ClientLimits limits = {.timeout = 30};

Shelved shelved_open(const char *url)
{
    Shelved shelved = {scratch_folder_new(), .reach.problem = "pears"};
    shelved.path = string_format("%s/bank.db", shelved.folder);
    shelved.bank = bank_open(shelved.path, "tester", &shelved.error);
    assert_non_null(shelved.bank);
    shelved.embedder = url ? endpoint_remote(url, "embedder", (ApiKey){0}, &shelved.error) : NULL;
    shelved_reopen(&shelved);
    return shelved;
}

void shelved_reopen(Shelved *shelved)
{
    lookup_free(shelved->lookup);
    shelved->lookup = lookup_new(shelved->path, shelved->embedder, &limits);
}

void shelved_close(Shelved *shelved)
{
    lookup_free(shelved->lookup);
    if (shelved->embedder)
        endpoint_free(shelved->embedder);
    bank_close(shelved->bank);
    free(shelved->path);
    scratch_folder_free(shelved->folder);
    text_free(&shelved->answer);
}

void shelved_put(Shelved *shelved, int64_t number, const char *const *fields)
{
    Error *error = &shelved->error;
    Card card = number ? (Card){0} : card_new(KIND_FALLACY);
    bool ok = number ? bank_get(shelved->bank, number, &card, error)
                     : card_set(&card, "text", fields[0], error);
    for (fields++; ok && *fields; fields += 2)
        ok = string_equal(*fields, "key") ? (card.key = strtoull(fields[1], NULL, 10)) != 0
                                          : card_set(&card, fields[0], fields[1], error);
    bool alone = !shelved->batching;
    ok = ok && (!alone || bank_begin(shelved->bank, "test", error)) &&
         bank_put(shelved->bank, &card, "tested", error) &&
         (!alone || bank_end(shelved->bank, true, NULL, error));
    card_free(&card);
    if (!ok)
        fail_msg("%s", error->message);
}

void shelve_many(Shelved *shelved, int count, const char *const *fields)
{
    assert_true(bank_begin(shelved->bank, "test", &shelved->error));
    shelved->batching = true;
    while (count--)
        shelved_put(shelved, 0, fields);
    shelved->batching = false;
    assert_true(bank_end(shelved->bank, true, NULL, &shelved->error));
}

static const char *answer(Shelved *shelved, bool ok, CardList *found, CardList *spent)
{
    Text *text = &shelved->answer;
    text_clear(text);
    VEC_EACH(card, found)
        text_addf(text, "%d ", (int)card->number);
    VEC_EACH(card, spent)
        text_addf(text, "!%d ", (int)card->number);
    text_trim(text);
    cards_free(found);
    cards_free(spent);
    if (!ok)
        assert_int_equal(text->length, 0);
    return ok ? text_string(text) : shelved->error.message;
}

const char *shelved_probe(Shelved *shelved, const Probe *probe, bool likeness)
{
    Shelf shelf = lookup_shelf(shelved->lookup);
    CardList found = {0}, spent = {0};
    bool ok = shelf.match(shelf.context, &shelved->reach, probe, likeness, &found, &spent,
                          &shelved->error);
    return answer(shelved, ok, &found, &spent);
}

const char *shelved_match(Shelved *shelved, const char *step, bool likeness)
{
    return shelved_probe(shelved, &(Probe){step, problem_key(shelved->reach.problem)}, likeness);
}

const char *shelved_cues(Shelved *shelved, const char *text, size_t most)
{
    Shelf shelf = lookup_shelf(shelved->lookup);
    CardList found = {0};
    bool ok = shelf.cues(shelf.context, &shelved->reach, text, most, &found, &shelved->error);
    return answer(shelved, ok, &found, &(CardList){0});
}
