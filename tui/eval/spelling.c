#include "tui/eval/spelling.h"

#include "tui/preferences.h"

#include <string.h>

/* A model may hold colons, as in qwen2.5:7b, hf:REPO or a URL, so only another KEY= ends it. */
static size_t model_length(const char *value)
{
    for (const char *colon = value; (colon = strchr(colon, ':')); colon++) {
        size_t key = strspn(colon + 1, "abcdefghijklmnopqrstuvwxyz-");
        if (key && colon[1 + key] == '=')
            return (size_t)(colon - value);
    }
    return strlen(value);
}

static char *take(const char **words, size_t length, Arena *arena)
{
    char *part = alloc_substring(*words, length), *kept = (char *)arena_string(arena, part);
    free(part);
    *words += length;
    return kept;
}

static bool take_model(Spelling *spelling, const char *key, const char *model, Text *name,
                       Error *error)
{
    const char *at = preference_find_at(model);
    if (!*model || at == model)
        return fail(error, "`%s=` needs the model's name, which the report goes by", key);
    spelling->models[preference_seat(key)] = model;
    text_addf(name, ":%s=%.*s", key, (int)(at ? (size_t)(at - model) : strlen(model)), model);
    return true;
}

/* Commas part the variants, so a list is joined by +. */
static void take_setting(Spelling *spelling, const char *key, char *value, Text *name, Text *plain)
{
    text_addf(name, ":%s=%s", key, value);
    text_addf(plain, ":%s=%s", key, value);
    for (char *plus = value; (plus = strchr(plus, '+'));)
        *plus = ',';
    VEC_PUSH(&spelling->settings, (Setting){key, value});
}

bool spelling_read(Spelling *spelling, const char *words, Arena *arena, Error *error)
{
    Text name = {0}, plain = {0};
    *spelling = (Spelling){take(&words, strcspn(words, ":"), arena)};
    text_add(&name, spelling->method);
    text_add(&plain, spelling->method);
    bool ok = true;
    while (ok && *words++ == ':') {
        const char *key = take(&words, strcspn(words, "=:"), arena);
        if (*words++ != '=' || string_equal(key, "method"))
            ok = fail(error, "`%s` is no setting; write a variant as prism:c=0.5:prm=arith+judge",
                      key);
        else if (string_equal(key, "url"))
            ok = fail(error, "a variant's server goes with its model, as in prism:model=NAME@URL");
        else if (preference_seat(key) < SEAT_COUNT)
            ok = take_model(spelling, key, take(&words, model_length(words), arena), &name, error);
        else
            take_setting(spelling, key, take(&words, strcspn(words, ":"), arena), &name, &plain);
    }
    spelling->name = arena_string(arena, text_string(&name));
    spelling->plain = arena_string(arena, text_string(&plain));
    text_free(&name);
    text_free(&plain);
    return ok;
}
