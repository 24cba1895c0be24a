#include "search/base/utf8.h"
#include "search/cards/card_json.h"
#include "sessions/bank/parcel.h"
#include "sessions/sheet.h"

#include <string.h>

static void add_value(Text *text, const cJSON *value)
{
    Text printed = {0};
    if (cJSON_IsBool(value))
        text_add(&printed, cJSON_IsTrue(value) ? "yes" : "no");
    else if (cJSON_IsRaw(value) || value->child)
        json_print(&printed, value);
    char *cell = cJSON_IsString(value) ? sheet_guard(value->valuestring) : text_take(&printed);
    sheet_add_cell(text, cell);
    free(cell);
}

/* With no `json`, the header. */
static void add_cells(Text *text, const cJSON *json, ParcelFormat format)
{
    for (size_t i = 0; i < PARCEL_COLUMNS; i++) {
        if (i)
            text_add_char(text, format == PARCEL_TSV ? '\t' : ',');
        if (json)
            add_value(text, json_member(json, parcel_columns[i].name));
        else
            text_add(text, parcel_columns[i].name);
    }
    text_add_char(text, '\n');
}

static int compare_uids(const void *a, const void *b)
{
    return strcmp(((const Card *)a)->uid, ((const Card *)b)->uid);
}

static bool gather(Bank *bank, CardList *cards, Error *error)
{
    NumberList numbers = {0};
    bool ok =
        bank_select(bank, &(Selection){.statuses = (2U << STATUS_DELETED) - 1}, &numbers, error);
    for (size_t i = 0; ok && i < numbers.count; i++) {
        Card card = {0};
        ok = bank_get(bank, numbers.at[i], &card, error);
        if (ok && card.doubt != DOUBT_RIVAL)
            VEC_PUSH(cards, card);
        else
            card_free(&card);
    }
    if (cards->count)
        qsort(cards->at, cards->count, sizeof *cards->at, compare_uids);
    VEC_FREE(&numbers);
    return ok;
}

bool parcel_write(Bank *bank, ParcelFormat format, Text *text, size_t *count, Error *error)
{
    CardList cards = {0};
    bool ok = gather(bank, &cards, error), sheet = format == PARCEL_CSV || format == PARCEL_TSV;
    if (sheet) {
        text_add(text, UTF8_BYTE_ORDER_MARK); /* without it, Excel does not read UTF-8 */
        add_cells(text, NULL, format);
    }
    VEC_EACH(card, &cards) {
        cJSON *json = cJSON_CreateObject();
        card_to_json(json, card, CARD_TRADED);
        if (sheet) {
            add_cells(text, json, format);
        } else {
            json_print(text, json);
            text_add_char(text, '\n');
        }
        cJSON_Delete(json);
    }
    *count = cards.count;
    cards_free(&cards);
    return ok;
}
