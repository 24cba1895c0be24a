#include "tui/bank/curating.h"

#include "search/cards/general.h"
#include "sessions/bank/form.h"
#include "tui/app.h"
#include "tui/editor.h"

static char *label_for(const Picks *picks, const char *what)
{
    Page page = {0};
    page_addf(&page, STYLE_PLAIN, "%s ", what);
    picks_add_names(&page, picks);
    return page_take_string(&page);
}

/* The cards were read before the batch began, and another process may have got in between. */
static bool put_unless_changed(Bank *bank, Card *card, const char *what, Error *error)
{
    Card now = {0};
    bool ok = !card->number || bank_get(bank, card->number, &now, error);
    if (ok && card->number && now.history.count != card->history.count)
        ok = fail(error, "%s has just been changed elsewhere; look at it again",
                  card_name(card, true).text);
    if (ok && card->number)
        card->record = now.record;
    card_free(&now);
    return ok && bank_put(bank, card, what, error);
}

/* Takes over `label`. */
static bool ask_search(App *app, CommandType type, const CardList *cards, NodeId id, char *label,
                       Error *error)
{
    Command command = {type, id, .text = label};
    VEC_EACH(card, cards)
        VEC_PUSH(&command.cards, card_copy(card));
    app->browser.marks.count = 0;
    bool ok = app_ask(app, command, error);
    free(label);
    return ok;
}

static bool begin(App *app, const Picks *picks, const char *verb, Error *error)
{
    char *label = picks->cards.at->number ? label_for(picks, verb) : alloc_string(verb);
    bool ok = banking_begin(app, label, error);
    app->browser.marks.count = 0;
    free(label);
    return ok;
}

/* A scope is the bank's business, so here a lesson may say anything. */
static bool check_for_search(const Card *card, Error *error)
{
    Card own = card_copy(card);
    bool ok = card_set(&own, "scope", SCOPE_PROBLEM, error) && card_check(&own, error);
    card_free(&own);
    return ok;
}

bool curating_store(App *app, const Picks *picks, const char *what, Error *error)
{
    bool ok = true;
    if (!picks->banked) {
        VEC_EACH(card, &picks->cards)
            ok = ok && (card->status >= STATUS_MUTED || check_for_search(card, error));
        return ok && ask_search(app, COMMAND_REVISE, &picks->cards, NODE_ROOT,
                                label_for(picks, what), error);
    }
    if (!begin(app, picks, what, error))
        return false;
    VEC_EACH(card, &picks->cards)
        ok = ok && put_unless_changed(app->banking.bank, card, what, error);
    return banking_end(app, ok, NULL, error);
}

bool curating_file(App *app, const Card *card, NodeId id, Error *error)
{
    char *label = id ? string_format("%s %u", kind_names[card->kind], id)
                  : card->effect == EFFECT_PRUNE
                      ? string_format("forbid %s", card_get(card, "match"))
                      : string_format("file %s", card->text);
    return ask_search(app, COMMAND_FILE, &(CardList){(Card *)card, 1}, id, label, error);
}

bool curating_merge(App *app, const Picks *picks, Error *error)
{
    if (!picks->banked)
        return ask_search(app, COMMAND_MERGE, &picks->cards, NODE_ROOT, label_for(picks, "merge"),
                          error);
    NumberList numbers = {0};
    VEC_EACH(card, &picks->cards)
        VEC_PUSH(&numbers, card->number);
    bool ok = begin(app, picks, "merge", error) &&
              banking_end(app, bank_merge(app->banking.bank, &numbers, error), NULL, error);
    VEC_FREE(&numbers);
    return ok;
}

bool curating_settle(App *app, const Picks *picks, bool accept, Error *error)
{
    bool ok = true;
    if (!begin(app, picks, accept ? "accept" : "reject", error))
        return false;
    VEC_EACH(card, &picks->cards)
        ok = ok && bank_settle(app->banking.bank, card->number, accept, error);
    return banking_end(app, ok, NULL, error);
}

static const Domain *domain_of(const App *app)
{
    Error none;
    return domain_find(app->state->domain, &none);
}

bool curating_check(const App *app, const Card *card, Error *error)
{
    const Tree *tree = &app->state->tree;
    Text fact = {0};
    bool leaks = false;
    if (!card_check(card, error))
        return false;
    if (!card->cue || string_equal(card->scope, SCOPE_PROBLEM) || !domain_of(app)->ask)
        return true;
    for (NodeId id = 0; !leaks && id < tree->nodes.count; id++)
        leaks = lesson_leaks(card->text, tree_node(tree, id)->text, &fact);
    if (leaks)
        card_fail_for_leak(fact.data, error);
    text_free(&fact);
    return !leaks;
}

/* `known` takes on all that `card` says and does, and keeps its own past. */
static void overwrite(Card *known, const Card *card)
{
    Error never;
    for (const char *const *field = card_fields; *field; field++)
        if (!string_equal(*field, "problem"))
            card_set(known, *field, card_get(card, *field), &never);
    if (card->matcher == MATCHER_LIKENESS && string_equal(card->match, card->text))
        card_set(known, "match", "", &never);
    known->key = card->key;
    VEC_EACH(quote, &card->evidence)
        card_quote(known, quote);
}

/* Afterwards `card` is as the bank has it. What it has done here is counted when the search
 * ends. An entry that was not changed here leaves its card's words alone, as they may be newer. */
static bool keep(App *app, Card *card, const char *scope, Error *error)
{
    Bank *bank = app->banking.bank;
    const Entry *entry = memory_entry(&app->state->memory, (EntryId)card->number);
    int64_t number = 0;
    if (entry->forgotten && !entry->evicted)
        return fail(error, "%s has been forgotten", card_name(card, false).text);
    card->kind = entry_discourages(entry) ? KIND_FALLACY : KIND_HEURISTIC; /* a card has no sign */
    card->status = STATUS_CONFIRMED;
    card->record = (Record){.seen = entry->seen};
    card->number = card->other = card->doubt = 0;
    if ((scope && !card_set(card, "scope", scope, error)) ||
        (!entry->lent && !curating_check(app, card, error)) ||
        (card->uid && !bank_find_uid(bank, card->uid, &number, error)) ||
        (!number && !bank_find_fingerprint(bank, card_fingerprint(card), &number, error)))
        return false;

    Card known;
    if (number && !bank_get(bank, number, &known, error))
        return false;
    if (number) {
        bool newer = string_equal(known.uid, card->uid) && entry->scope && !entry->altered;
        if (!newer)
            overwrite(&known, card);
        known.status = STATUS_CONFIRMED;
        if (!newer || scope)
            card_set(&known, "scope", card->scope, error);
        if (string_equal(known.scope, SCOPE_PROBLEM) && (!newer || scope))
            card_set(&known, "problem", card->problem, error);
        card_free(card);
        *card = known;
    }
    return bank_put(bank, card, "keep", error);
}

static void tell_of_keeping(const Picks *kept, bool widened, Page *page)
{
    const char *scope = kept->cards.at->scope;
    page_add(page, STYLE_PLAIN, " in the bank as ");
    picks_add_names(page, kept);
    if (kept->cards.count > 1 && !widened)
        return;
    if (string_equal(scope, SCOPE_PROBLEM))
        page_addf(page, STYLE_PLAIN, ", for this problem%s",
                  widened ? "" : "; a scope of `all` or a tag would widen it");
    else if (string_equal(scope, SCOPE_ALL))
        page_add(page, STYLE_PLAIN, ", for all problems");
    else
        page_addf(page, STYLE_PLAIN, ", for problems with --tag %s", scope + sizeof SCOPE_TAG - 1);
}

bool curating_keep(App *app, Picks *picks, const char *scope, Result *result, Error *error)
{
    bool begun = begin(app, picks, "keep", error), ok = begun;
    CardList kept = {0};
    page_add(&result->page, STYLE_PLAIN, "kept ");
    picks_add_names(&result->page, picks);
    VEC_EACH(card, &picks->cards) {
        int64_t entry = card->number;
        if (!(ok = ok && keep(app, card, scope, error)))
            break;
        VEC_PUSH(&kept, card_copy(card));
        kept.at[kept.count - 1].number = entry;
    }
    picks->banked = true;
    if ((ok = begun && banking_end(app, ok, &kept, error)))
        tell_of_keeping(picks, scope != NULL, &result->page);
    cJSON *numbers = ok && result->json ? cJSON_AddArrayToObject(result->json, "kept") : NULL;
    for (size_t i = 0; numbers && i < picks->cards.count; i++)
        json_add_integer(numbers, NULL, picks->cards.at[i].number);
    cards_free(&kept);
    return ok;
}

bool curating_compose(App *app, const Picks *picks, Error *error)
{
    Text form = {0};
    if (!editor_name())
        return fail(error, "set $EDITOR or $VISUAL to the editor that you want");
    app_lend_terminal(app, true);
    bool ok = editor_fill_form(picks->cards.at, &form, error);
    app_lend_terminal(app, false);

    ok = ok && form_read(form.data, picks->cards.at, error) &&
         curating_store(app, picks, "edit", error);
    if (!ok && form.length)
        editor_rescue(&form, error);
    text_free(&form);
    return ok;
}

bool curating_hits(const App *app, const Card *card, NodeId own, NodeList *hits, Error *error)
{
    if (!card_hits(card, app->state, domain_of(app), hits, error))
        return false;
    VEC_EACH(hit, hits) {
        if (*hit == own) {
            VEC_REMOVE(hits, hit);
            break;
        }
    }
    return true;
}
