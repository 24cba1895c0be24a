#include "tui/bank/picks.h"

#include "search/cards/entries.h"
#include "tui/app.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NAMES = 4 };

void picks_add_names(Page *page, const Picks *picks)
{
    size_t count = picks->cards.count;
    if (count > MOST_NAMES)
        page_addf(page, STYLE_PLAIN, "%zu entries", count);
    for (size_t i = 0; count <= MOST_NAMES && i < count; i++)
        page_addf(page, STYLE_PLAIN, "%s%s",
                  !i              ? ""
                  : i + 1 < count ? ", "
                                  : " and ",
                  card_name(&picks->cards.at[i], picks->banked).text);
}

bool entry_is_unkept(const Entry *entry)
{
    return entry->origin == ORIGIN_USER && !entry->scope && !entry->forgotten;
}

bool picks_load(App *app, bool banked, int64_t number, Card *card, QuoteList *touches, Error *error)
{
    const Memory *memory = &app->state->memory;
    Bank *bank = app->banking.bank;
    *card = (Card){0};
    if (banked)
        return banking_require(&app->banking, error) && bank_get(bank, number, card, error) &&
               (!touches || bank_touches(bank, number, touches, error));
    if (number < 1 || (uint64_t)number > memory->entries.count)
        return fail(error,
                    "this search has no entry %" PRId64 "; `memory` lists them, and the "
                    "bank's are B1, B2...",
                    number);

    char *session = banking_session(app);
    QuoteList unwanted = {0};
    *card = card_from_entry(app->state, memory_entry(memory, (EntryId)number), session);
    card_trace(card, app->state, (EntryId)number, session, touches ? touches : &unwanted);
    quotes_free(&unwanted);
    free(session);
    return true;
}

static bool add(App *app, Picks *picks, bool banked, int64_t number, Error *error)
{
    if (picks->cards.count && banked != picks->banked)
        return fail(error, "name entries of this search or of the bank, not both");
    picks->banked = banked;
    VEC_EACH(known, &picks->cards)
        if (known->number == number)
            return true;
    VEC_PUSH(&picks->cards, (Card){0});
    return picks_load(app, banked, number, &picks->cards.at[picks->cards.count - 1], NULL, error);
}

static bool add_at_cursor(App *app, Picks *picks, bool whole_group, Error *error)
{
    const Browser *browser = &app->browser;
    const Drawer *drawer = &app->view.drawer;
    bool banked = drawer->tray != TRAY_SEARCH, ok = browser_refresh(app, error);
    if (ok && (!drawer->open || !browser->numbers.count))
        return fail(error, "there is no entry at the cursor; name one, as F3 or B12");
    if (ok && browser->marks.count && !whole_group) {
        VEC_EACH(number, &browser->marks)
            ok = ok && add(app, picks, banked, *number, error);
        return ok;
    }

    NumberList group = {0};
    int64_t seen;
    ok = ok && add(app, picks, banked, browser->numbers.at[drawer->cursor], error);
    if (ok && whole_group && banked && picks->cards.at->group)
        ok = bank_group(app->banking.bank, picks->cards.at->group, &group, &seen, error);
    VEC_EACH(number, &group)
        ok = ok && add(app, picks, true, *number, error);
    VEC_FREE(&group);
    return ok;
}

static bool add_own(App *app, Picks *picks, bool all, Error *error)
{
    const Memory *memory = &app->state->memory;
    EntryId last = 0;
    VEC_EACH(entry, &memory->entries) {
        if (all && entry_is_unkept(entry) && !add(app, picks, false, entry->id, error))
            return false;
        last = entry->origin == ORIGIN_USER && !entry->lent && !entry->forgotten ? entry->id : last;
    }
    if (all)
        return picks->cards.count || fail(error, "no entry of yours is waiting to be kept");
    return last ? add(app, picks, false, last, error) : fail(error, "you have made no entry here");
}

static bool add_word(App *app, Picks *picks, const char *word, Error *error)
{
    if (string_equal(word, ".") || string_equal(word, "group"))
        return add_at_cursor(app, picks, *word != '.', error);
    if (string_equal(word, "mine") || string_equal(word, "last"))
        return add_own(app, picks, *word == 'm', error);

    int64_t number;
    char letter = strchr("bfh", to_lower(*word)) ? to_lower(*word) : 0;
    if (!string_to_integer(word + (letter != 0), &number))
        return fail(error, "`%s` is not an entry; give its number, as 3, F3 or B12", word);
    if (!add(app, picks, letter == 'b' || !app->engine, number, error))
        return false;
    const Card *card = &picks->cards.at[picks->cards.count - 1];
    if (letter && letter != 'b' && card->number == number && letter != *kind_names[card->kind])
        return fail(error, "there is no %s; that number is %s", word,
                    card_name(card, picks->banked).text);
    return true;
}

bool picks_parse(App *app, const char *words, Picks *picks, Error *error)
{
    char *copy = alloc_string(words), *rest = copy;
    bool ok = true;
    *picks = (Picks){0};
    for (const char *word; ok && *(word = line_take_word(&rest));)
        ok = add_word(app, picks, word, error);
    free(copy);
    return ok;
}
