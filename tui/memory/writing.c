/* `prism memory add` and `edit`. Each is one batch, and speaks only once that
 * is stored. */
#include "sessions/bank/form.h"
#include "tui/editor.h"
#include "tui/memory/memory.h"
#include "tui/output.h"

#include <inttypes.h>
#include <string.h>

static const char *flag_value(const Invocation *invocation, const char *name)
{
    const char *value = NULL;
    VEC_EACH(flag, &invocation->card)
        value = string_equal(flag->name, name) ? flag->value : value;
    return value;
}

/* The kind and the matcher come before the effect, since each moves it. */
static bool apply_flags(const Invocation *invocation, Card *card, Error *error)
{
    static const char *const order[] = {"kind", "text",   "status", "scope", "problem",
                                        "like", "phrase", "regex",  "effect"};
    if (!!flag_value(invocation, "like") + !!flag_value(invocation, "phrase") +
            !!flag_value(invocation, "regex") >
        1)
        return fail(error, "an entry has one matcher; give one of --like, --phrase and --regex");
    if (invocation->tags.count + !!flag_value(invocation, "scope") > 1)
        return fail(error, "an entry has one scope; give one --tag or one --scope");
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const char *value = flag_value(invocation, order[i]);
        if (value && !card_set(card, order[i], value, error))
            return false;
    }
    char *scope =
        invocation->tags.count ? string_format(SCOPE_TAG "%s", *invocation->tags.at) : NULL;
    bool ok = !scope || card_set(card, "scope", scope, error);
    free(scope);
    return ok;
}

static bool read_new_card(const Errand *errand, Card *card, Error *error)
{
    const Invocation *invocation = errand->invocation;
    if (!flag_value(invocation, "kind"))
        return fail(error, "say what it is, with --kind heuristic or --kind fallacy");
    if (!errand->count == !flag_value(invocation, "text"))
        return fail(error, "give the lesson once: prism memory add --kind KIND TEXT");
    Text text = {0};
    for (size_t i = 0; i < errand->count; i++)
        text_addf(&text, "%s ", errand->operands[i]);
    bool ok = (!errand->count || card_set(card, "text", text.data, error)) &&
              apply_flags(invocation, card, error) && card_check(card, error);
    text_free(&text);
    return ok;
}

/* If a card says it already, `card` becomes that one, with the status that was asked for. */
static bool take_twin(const Errand *errand, Card *card, Status *was, Error *error)
{
    Card twin = {0};
    int64_t number = 0;
    bool ok = bank_find_fingerprint(errand->bank, card_fingerprint(card), &number, error) &&
              (!number || bank_get(errand->bank, number, &twin, error));
    if (ok && number && card_fingerprint(&twin) == card_fingerprint(card)) {
        *was = twin.status;
        twin.status = card->status;
        if (*was >= STATUS_REJECTED || flag_value(errand->invocation, "effect"))
            twin.effect = card->effect;
        ok = *was < STATUS_REJECTED || card_set(&twin, "text", card->text, error);
        card_free(card);
        *card = card_copy(&twin);
    }
    card_free(&twin);
    return ok;
}

static void tell_of_conflict(const Errand *errand, int64_t number)
{
    Card stored = {0};
    if (bank_get(errand->bank, number, &stored, &(Error){0}) && stored.doubt == DOUBT_CONFLICT)
        output_notice("B%" PRId64 " holds much the same to be a %s, so both wait for review",
                      stored.other, kind_names[!stored.kind]);
    card_free(&stored);
}

bool memory_add(Errand *errand, Error *error)
{
    Card card = card_new(KIND_HEURISTIC);
    Status was = STATUS_DELETED;
    bool ok = read_new_card(errand, &card, error) && bank_begin(errand->bank, "add", error) &&
              bank_end(errand->bank,
                       take_twin(errand, &card, &was, error) &&
                           bank_put(errand->bank, &card, "added", error),
                       NULL, error);
    if (ok && was < STATUS_REJECTED)
        output_notice("B%" PRId64 " says that already%s%s", card.number,
                      was == card.status ? "" : ", and is now ",
                      was == card.status ? "" : status_names[card.status]);
    if (ok) {
        tell_of_conflict(errand, card.number);
        errand_print(errand, &card, NULL);
    }
    card_free(&card);
    return ok;
}

/* `seen` is the card as the form showed it; or without a form, only its number matters. */
static bool store_edit(const Errand *errand, const Card *seen, const char *form, Card *card,
                       Error *error)
{
    if (!bank_get(errand->bank, seen->number, card, error))
        return false;
    if (form && card_digest(card) != card_digest(seen))
        return fail(error, "B%" PRId64 " was changed while you edited it, so edit it again",
                    card->number);
    return (form ? form_read(form, card, error) : apply_flags(errand->invocation, card, error)) &&
           bank_put(errand->bank, card, "edited", error);
}

bool memory_edit(Errand *errand, Error *error)
{
    bool by_flags = errand->invocation->card.count || errand->invocation->tags.count;
    if (!by_flags && !editor_name())
        return fail(error, "set $EDITOR, or say what to change with flags such as --text");
    Card seen = {0}, card = {0};
    Text form = {0};
    Batch batch = 0;
    bool ok =
        errand_card(errand, errand->operands[0], &seen, error) &&
        (by_flags || editor_fill_form(&seen, &form, error)) &&
        bank_begin(errand->bank, "edit", error) &&
        bank_end(errand->bank, store_edit(errand, &seen, form.data, &card, error), &batch, error);
    if (ok)
        errand_print(errand, &card, batch ? "edited" : "unchanged");
    else if (form.length)
        editor_rescue(&form, error);
    text_free(&form);
    card_free(&card);
    card_free(&seen);
    return ok;
}
