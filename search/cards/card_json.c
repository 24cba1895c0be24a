#include "search/cards/card_json.h"

#include "search/base/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} counts[] = {
    {"seen", offsetof(Record, seen)},       {"hits", offsetof(Record, hits)},
    {"wrong", offsetof(Record, wrong)},     {"right", offsetof(Record, right)},
    {"prompts", offsetof(Record, prompts)},
};

#define COUNT_IN(record, i) (*(int64_t *)((char *)(record) + counts[i].offset))

/* The prefix keeps a spreadsheet from taking it for a number. */
static void add_key(cJSON *json, const char *name, uint64_t key)
{
    char digits[24];
    snprintf(digits, sizeof digits, "x%016" PRIx64, key);
    json_add_string(json, name, key ? digits : NULL);
}

static cJSON *add_item(cJSON *array)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(array, item);
    return item;
}

void quote_to_json(cJSON *json, const Quote *quote, CardForm form)
{
    json_add_string(json, "problem", quote->problem);
    json_add_string(json, "step", quote->step);
    json_add_string(json, "reason", quote->reason);
    if (form == CARD_WHOLE && quote->session) {
        json_add_string(json, "session", quote->session);
        json_add_integer(json, "node", quote->node);
    }
}

void card_to_json(cJSON *json, const Card *card, CardForm form)
{
    if (form == CARD_WHOLE)
        json_add_integer(json, "id", card->number);
    json_add_string(json, "uid", card->uid);
    for (const char *const *field = card_fields; *field; field++) {
        const char *value = card_get(card, *field);
        if (string_equal(*field, "cue"))
            cJSON_AddBoolToObject(json, *field, card->cue);
        else
            json_add_string(json, *field, *value ? value : NULL);
    }
    add_key(json, "key", card->key);
    json_add_string(json, "origin", origin_names[card->origin]);
    json_add_string(json, "author", card->author);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_add_integer(json, counts[i].name, COUNT_IN(&card->record, i));
    if (form == CARD_WHOLE) {
        json_add_string(json, "doubt", card->doubt ? doubt_names[card->doubt] : NULL);
        cJSON_AddNumberToObject(json, "other", card->other ? (double)card->other : NAN);
        cJSON_AddNumberToObject(json, "group", card->group ? (double)card->group : NAN);
    }

    cJSON *evidence = cJSON_AddArrayToObject(json, "evidence");
    VEC_EACH(quote, &card->evidence)
        quote_to_json(add_item(evidence), quote, form);
    cJSON *history = cJSON_AddArrayToObject(json, "history");
    VEC_EACH(change, &card->history) {
        cJSON *item = add_item(history);
        add_key(item, "id", change->id);
        add_key(item, "digest", change->digest);
        json_add_integer(item, "time", change->time);
        json_add_string(item, "author", change->author);
        json_add_string(item, "what", change->what);
    }
}

/* A member that is missing or null says nothing. */
static const cJSON *given(const cJSON *json, const char *name)
{
    const cJSON *member = json_member(json, name);
    return cJSON_IsNull(member) ? NULL : member;
}

static bool read_string(const cJSON *json, const char *name, char **string, Error *error)
{
    Text valid = {0};
    if (!given(json, name))
        return true;
    if (!json_string(json, name))
        return fail(error, "`%s` must be text", name);
    utf8_add_valid(&valid, json_string(json, name));
    *string = text_take(&valid);
    return true;
}

static bool read_count(const cJSON *json, const char *name, int64_t *count, Error *error)
{
    *count = given(json, name) ? json_integer(json, name, -1) : 0;
    return (*count >= 0 && *count <= RECORD_LIMIT) ||
           fail(error, "`%s` must be a whole number from 0", name);
}

static bool read_key(const cJSON *json, const char *name, uint64_t *key, Error *error)
{
    const char *text = json_string(json, name);
    if (!given(json, name))
        return true;
    if (!text || to_lower(*text) != 'x' || strlen(text) != 17 ||
        strspn(text + 1, "0123456789abcdefABCDEF") != 16)
        return fail(error, "`%s` must be an x and 16 hexadecimal digits, as it was exported", name);
    *key = strtoull(text + 1, NULL, 16);
    return true;
}

static bool read_choice(const cJSON *json, const char *name, const char *const *names,
                        unsigned *choice, Error *error)
{
    const char *text = json_string(json, name);
    return !given(json, name) || card_choice(name, names, text ? text : "", choice, error);
}

static bool read_fields(const cJSON *json, Card *card, Error *error)
{
    if (!given(json, "kind") || !given(json, "text"))
        return fail(error, "an entry needs its `%s`", given(json, "kind") ? "text" : "kind");
    for (const char *const *field = card_fields; *field; field++) {
        const cJSON *member = given(json, *field);
        const char *value = cJSON_GetStringValue(member);
        if (cJSON_IsBool(member) && string_equal(*field, "cue"))
            value = cJSON_IsTrue(member) ? "yes" : "no";
        if (member && !value)
            return fail(error, "`%s` must be text", *field);
        if (member && !card_set(card, *field, value, error))
            return false;
    }
    return true;
}

static bool read_quote(const cJSON *json, CardForm form, Card *card, Error *error)
{
    VEC_PUSH(&card->evidence, (Quote){0});
    Quote *quote = &card->evidence.at[card->evidence.count - 1];
    if (!json_string(json, "problem") || !json_string(json, "step"))
        return fail(error, "each item of `evidence` needs its `problem` and its `step`");
    quote->node = form == CARD_WHOLE ? (NodeId)json_integer(json, "node", 0) : 0;
    return read_string(json, "problem", &quote->problem, error) &&
           read_string(json, "step", &quote->step, error) &&
           read_string(json, "reason", &quote->reason, error) &&
           (form != CARD_WHOLE || read_string(json, "session", &quote->session, error));
}

static bool read_change(const cJSON *json, CardForm form, Card *card, Error *error)
{
    VEC_PUSH(&card->history, (Change){0});
    Change *change = &card->history.at[card->history.count - 1];
    if (!json_string(json, "id") || !json_string(json, "what"))
        return fail(error, "each item of `history` needs its `id` and its `what`");
    return read_key(json, "id", &change->id, error) &&
           read_key(json, "digest", &change->digest, error) &&
           read_count(json, "time", &change->time, error) &&
           read_string(json, "author", &change->author, error) &&
           read_string(json, "what", &change->what, error);
}

static bool read_list(const cJSON *json, const char *name, CardForm form, Card *card,
                      bool (*read)(const cJSON *, CardForm, Card *, Error *), Error *error)
{
    const cJSON *list = given(json, name), *item;
    if (list && !cJSON_IsArray(list))
        return fail(error, "`%s` must be a list", name);
    cJSON_ArrayForEach(item, list)
        if (!read(item, form, card, error))
            return false;
    return true;
}

bool card_from_json(const cJSON *json, CardForm form, Card *card, Error *error)
{
    *card = card_new(KIND_HEURISTIC);
    card->origin = ORIGIN_IMPORT;
    if (!cJSON_IsObject(json))
        return fail(error, "expected an object with a `kind` and a `text`");
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (!read_count(json, counts[i].name, &COUNT_IN(&card->record, i), error))
            return false;
    if (form == CARD_WHOLE && !(read_count(json, "id", &card->number, error) &&
                                read_count(json, "other", &card->other, error) &&
                                read_count(json, "group", &card->group, error) &&
                                read_choice(json, "doubt", doubt_names, &card->doubt, error)))
        return false;
    return read_fields(json, card, error) && read_key(json, "key", &card->key, error) &&
           read_string(json, "uid", &card->uid, error) &&
           read_string(json, "author", &card->author, error) &&
           read_choice(json, "origin", origin_names, &card->origin, error) &&
           read_list(json, "evidence", form, card, read_quote, error) &&
           read_list(json, "history", form, card, read_change, error);
}
