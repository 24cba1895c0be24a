/* The verbs of `prism memory` that change entries by name, and `undo`. Each is one batch, and
 * speaks only once that is stored. */
#include "tui/memory/memory.h"
#include "tui/output.h"

#include <inttypes.h>

static bool begin(const Errand *errand, const char *verb, Error *error)
{
    Text label = {0};
    text_add(&label, verb);
    for (size_t i = 0; i < errand->count; i++)
        text_addf(&label, " %s", errand->operands[i]);
    bool ok = bank_begin(errand->bank, label.data, error);
    text_free(&label);
    return ok;
}

static bool print_cards(const Errand *errand, const NumberList *numbers, Error *error)
{
    bool ok = true;
    VEC_EACH(number, numbers) {
        Card card = {0};
        if ((ok = ok && bank_get(errand->bank, *number, &card, error)))
            errand_print(errand, &card, status_names[card.status]);
        card_free(&card);
    }
    return ok;
}

/* Each once, however often it is named. */
static bool find_operands(const Errand *errand, NumberList *numbers, Error *error)
{
    for (size_t i = 0; i < errand->count; i++) {
        Card card = {0};
        bool ok = errand_card(errand, errand->operands[i], &card, error), known = false;
        VEC_EACH(number, numbers)
            known |= *number == card.number;
        if (ok && !known)
            VEC_PUSH(numbers, card.number);
        card_free(&card);
        if (!ok)
            return false;
    }
    return true;
}

typedef bool Act(Bank *bank, NumberList *numbers, Error *error);

/* `act` leaves in `numbers` the cards whose new status is to be reported. */
static bool run_act(const Errand *errand, const char *verb, Act *act, Error *error)
{
    NumberList numbers = {0};
    bool ok = find_operands(errand, &numbers, error) && begin(errand, verb, error) &&
              bank_end(errand->bank, act(errand->bank, &numbers, error), NULL, error) &&
              print_cards(errand, &numbers, error);
    VEC_FREE(&numbers);
    return ok;
}

static bool delete_each(Bank *bank, NumberList *numbers, Error *error)
{
    bool ok = true;
    VEC_EACH(number, numbers) {
        Card card = {0};
        ok = ok && bank_get(bank, *number, &card, error);
        card.status = STATUS_DELETED;
        ok = ok && (card.doubt == DOUBT_RIVAL ? bank_settle(bank, *number, false, error)
                                              : bank_put(bank, &card, "deleted", error));
        card_free(&card);
    }
    return ok;
}

static bool merge_all(Bank *bank, NumberList *numbers, Error *error)
{
    if (numbers->count < 2)
        return fail(error, "an entry cannot be merged with itself");
    return bank_merge(bank, numbers, error);
}

/* Of an accepted rival, what is left to report is the card whose place it took. */
static bool accept_each(Bank *bank, NumberList *numbers, Error *error)
{
    bool ok = true;
    VEC_EACH(number, numbers) {
        Card card = {0};
        ok = ok && bank_get(bank, *number, &card, error) && bank_settle(bank, *number, true, error);
        *number = card.doubt == DOUBT_RIVAL ? card.other : *number;
        card_free(&card);
    }
    return ok;
}

static bool reject_each(Bank *bank, NumberList *numbers, Error *error)
{
    bool ok = true;
    VEC_EACH(number, numbers)
        ok = ok && bank_settle(bank, *number, false, error);
    return ok;
}

bool memory_rm(Errand *errand, Error *error)
{
    return run_act(errand, "rm", delete_each, error);
}

bool memory_merge(Errand *errand, Error *error)
{
    return run_act(errand, "merge", merge_all, error);
}

bool memory_accept(Errand *errand, Error *error)
{
    return run_act(errand, "accept", accept_each, error);
}

bool memory_reject(Errand *errand, Error *error)
{
    return run_act(errand, "reject", reject_each, error);
}

bool memory_undo(Errand *errand, Error *error)
{
    Batch batch = 0, undoing = 0;
    Text label = {0};
    NumberList numbers = {0};
    bool ok = bank_last_batch(errand->bank, &batch, error) &&
              (batch || fail(error, "there is nothing to undo")) &&
              bank_describe_batch(errand->bank, batch, &label, &numbers, error) &&
              bank_undo(errand->bank, batch, &undoing, error);
    if (ok && errand->invocation->json) {
        cJSON *json = cJSON_CreateObject();
        json_add_string(json, "undid", text_string(&label));
        cJSON *ids = cJSON_AddArrayToObject(json, "ids");
        VEC_EACH(number, &numbers)
            json_add_integer(ids, NULL, *number);
        output_json(json);
        cJSON_Delete(json);
    } else if (ok) {
        Page page = {0};
        page_addf(&page, STYLE_PLAIN, "Undid `%s`, which changed ", text_string(&label));
        if (numbers.count == 1)
            page_addf(&page, STYLE_PLAIN, "B%" PRId64, *numbers.at);
        else
            page_addf(&page, STYLE_PLAIN, "%zu entries", numbers.count);
        errand_print_page(errand, &page);
    }
    VEC_FREE(&numbers);
    text_free(&label);
    return ok;
}
