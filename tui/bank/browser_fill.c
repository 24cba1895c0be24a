/* What the drawer is given for one frame: the rows in sight, and the cursor's card in full. */
#include "tui/bank/browser.h"

#include "render/report_card.h"
#include "render/screen.h"
#include "search/cards/entries.h"
#include "tui/app.h"
#include "tui/bank/picks.h"

static bool add_slot(App *app, int64_t number, Error *error)
{
    Drawer *drawer = &app->view.drawer;
    bool banked = drawer->tray != TRAY_SEARCH;
    Slot slot = {.marked = browser_find_mark(&app->browser, number) != NULL};
    if (!banked)
        slot.card =
            card_from_entry(app->state, memory_entry(&app->state->memory, (EntryId)number), NULL);
    else if (!bank_get(app->banking.bank, number, &slot.card, error))
        return false;

    const Slot *above = drawer->slots.count ? &drawer->slots.at[drawer->slots.count - 1] : NULL;
    bool grouped = drawer->tray == TRAY_REVIEW && slot.card.status == STATUS_CANDIDATE &&
                   slot.card.group && slot.card.doubt != DOUBT_RIVAL;
    NumberList group = {0};
    slot.follows = grouped && above && above->card.group == slot.card.group;
    bool ok = !grouped || slot.follows ||
              bank_group(app->banking.bank, slot.card.group, &group, &slot.group_seen, error);
    slot.group_size = group.count;
    VEC_FREE(&group);
    VEC_PUSH(&drawer->slots, slot);
    return ok;
}

static void tell_of_keeping(Page *page, const Entry *entry)
{
    page_addf(page, STYLE_DIM, "%-9s", "bank");
    page_add(page, entry->scope ? STYLE_PLAIN : STYLE_USER,
             entry->lent    ? "it came from the bank; a change here is for this search alone\n"
             : entry->scope ? "it is in the bank; after a change here, keep it again\n"
                            : "not in the bank: it lasts only as long as this session\n");
}

static bool write_detail(App *app, int64_t number, Page *page, Error *error)
{
    bool banked = app->view.drawer.tray != TRAY_SEARCH;
    Card card, ours = {0};
    QuoteList touches = {0};
    bool ok = picks_load(app, banked, number, &card, &touches, error);
    if (ok && card.doubt == DOUBT_RIVAL &&
        (ok = picks_load(app, true, card.other, &ours, NULL, error))) {
        page_addf(page, STYLE_STRONG,
                  "%s was changed here (-) and in an import (+). Accepting "
                  "takes theirs; rejecting keeps ours.\n",
                  card_name(&ours, true).text);
        report_changes(page, &ours, &card);
    } else if (ok) {
        report_card(page, &card, banked);
        if (!banked)
            tell_of_keeping(page, memory_entry(&app->state->memory, (EntryId)number));
        report_quotes(page, &card, &touches, true);
    }
    quotes_free(&touches);
    card_free(&card);
    card_free(&ours);
    return ok;
}

static const char *emptiness(const App *app)
{
    static const char *const texts[TRAY_COUNT] = {
        "This search has no entries yet. Steps that score high or low land here, with what you "
        "inject or mark as a fallacy, and the bank's entries as they are used.",
        "The bank is empty. What is kept here is read by every later search.\n\nWrite an entry "
        "now, keep one from a search, or start from the examples:\n\n"
        "    prism memory import examples/starter-bank.jsonl",
        "Nothing waits for review. Candidates come from searches with --learn, from `prism audit "
        "--learn` and from `prism memory distil`; conflicts come from imports and from the "
        "manager.",
    };
    if (app->view.drawer.tray != TRAY_SEARCH && !app->banking.bank)
        return "There is no bank: this search was started with --no-bank.";
    if (app->browser.node)
        return "No entry matched this step, was taught by it or was in its prompt.";
    return app->browser.query ? "No entry fits that search. Esc shows all again."
                              : texts[app->view.drawer.tray];
}

static void write_aside(const Browser *browser, Tray tray, Page *aside)
{
    if (browser->node)
        page_addf(aside, STYLE_USER, " of #%u ", browser->node);
    if (browser->query)
        page_addf(aside, STYLE_USER, " /%s ", browser->query);
    if (browser->sort && tray != TRAY_REVIEW)
        page_addf(aside, STYLE_USER, " by %s ", sort_names[browser->sort]);
    if (browser->marks.count)
        page_addf(aside, STYLE_STRONG, " %zu marked ", browser->marks.count);
}

void browser_fill(App *app)
{
    const NumberList *numbers = &app->browser.numbers;
    Drawer *drawer = &app->view.drawer;
    size_t rows = (size_t)screen_drawer_rows(&app->view);
    Error error;
    drawer_clear(drawer);
    bool ok = browser_refresh(app, &error);
    write_aside(&app->browser, drawer->tray, &drawer->aside);

    drawer->top = MIN_OF(drawer->top, MIN_OF(drawer->cursor, MAX_OF(drawer->count, rows) - rows));
    drawer->top = MAX_OF(drawer->top + rows, drawer->cursor + 1) - rows;
    for (size_t i = drawer->top; ok && i < MIN_OF(numbers->count, drawer->top + rows); i++)
        ok = add_slot(app, numbers->at[i], &error);
    if (ok && !numbers->count)
        page_add(&drawer->detail, STYLE_PLAIN, emptiness(app));
    else if (!ok || !write_detail(app, numbers->at[drawer->cursor], &drawer->detail, &error))
        page_add(&drawer->detail, STYLE_BAD, error.message);
}
