/* The commands that look at memory entries, and go between them and their steps. */
#include "render/fields.h"
#include "render/report.h"
#include "render/report_card.h"
#include "search/cards/card_json.h"
#include "tui/app.h"
#include "tui/bank/picks.h"

#include <unistd.h>

bool browse_tray(App *app, Tray tray, Result *result, Error *error)
{
    Text news = {0};
    bool ok = tray == TRAY_SEARCH || banking_settle(app, &news, error);
    page_add(&result->page, STYLE_PLAIN, text_string(&news));
    text_free(&news);
    browser_open(app, tray);
    return ok;
}

/* Where there is no screen, the list is the result. */
bool browse_print(App *app, Result *result, Error *error)
{
    bool banked = app->view.drawer.tray != TRAY_SEARCH;
    if (app_has_screen(app))
        return true;
    bool ok = browser_refresh(app, error);
    cJSON *list = result->json ? cJSON_AddArrayToObject(result->json, "memory") : NULL;
    result->title = alloc_string("Memory");
    page_clear(&result->page);
    VEC_EACH(number, &app->browser.numbers) {
        Card card = {0};
        if (ok && (ok = picks_load(app, banked, *number, &card, NULL, error)) && !list) {
            card_add_row(&result->page, &card, banked, false);
            page_end_line(&result->page);
        } else if (ok && banked) {
            card_to_json(fields_new_item(list), &card, CARD_WHOLE);
        } else if (ok) {
            fields_entry(fields_new_item(list),
                         memory_entry(&app->state->memory, (EntryId)*number));
        }
        card_free(&card);
    }
    app->view.drawer.open = false;
    return ok && browser_set_query(app, NULL, error);
}

static bool run_memory(App *app, const Args *args, Result *result, Error *error)
{
    const Drawer *drawer = &app->view.drawer;
    if (app_has_screen(app) || args->rest) {
        browser_open(app, app_has_screen(app) ? drawer->tray : TRAY_SEARCH);
        return browser_set_query(app, args->rest, error) && browse_print(app, result, error);
    }
    result->title = alloc_string("Memory");
    if (result->json)
        fields_memory(result->json, app->state);
    else
        report_memory(&result->page, app->state);
    return true;
}

static bool run_entries(App *app, const Args *args, Result *result, Error *error)
{
    browser_open(app, TRAY_SEARCH);
    app->browser.node = args->node;
    return browser_set_query(app, NULL, error) && browse_print(app, result, error);
}

static bool run_sort(App *app, const Args *args, Result *result, Error *error)
{
    Browser *browser = &app->browser;
    if (app->view.drawer.open && app->view.drawer.tray == TRAY_REVIEW)
        return fail(error, "the queue keeps its order: the most frequent first");
    if (!args->word)
        browser->sort = sort_names[browser->sort + 1] ? browser->sort + 1 : SORT_ID;
    else if (!card_choice("the order", sort_names, args->word, &browser->sort, error))
        return false;
    browser->listed = false;
    app->view.drawer.cursor = browser->numbers.count = 0;
    page_addf(&result->page, STYLE_PLAIN, "by %s", sort_names[browser->sort]);
    return true;
}

static bool run_mark(App *app, const Args *args, Result *result, Error *error)
{
    if (!app->view.drawer.open)
        return fail(error, "marks are for the Memory view; `memory` opens it");
    if (!browser_refresh(app, error))
        return false;
    browser_mark(app);
    return true;
}

/* An entry with the steps that it touched. */
typedef struct {
    Card card;
    QuoteList touches;
    CardName name;
    bool banked;
} Dossier;

static bool open_dossier(App *app, const char *word, Dossier *dossier, Error *error)
{
    Picks picks;
    NumberList marks = app->browser.marks;
    app->browser.marks = (NumberList){0};
    *dossier = (Dossier){0};
    bool ok = picks_parse(app, word, &picks, error) &&
              picks_load(app, picks.banked, picks.cards.at->number, &dossier->card,
                         &dossier->touches, error);
    dossier->banked = picks.banked;
    dossier->name = card_name(&dossier->card, picks.banked);
    app->browser.marks = marks;
    cards_free(&picks.cards);
    return ok;
}

static void close_dossier(Dossier *dossier)
{
    card_free(&dossier->card);
    quotes_free(&dossier->touches);
}

static bool run_entry(App *app, const Args *args, Result *result, Error *error)
{
    Dossier dossier;
    bool ok = open_dossier(app, args->word, &dossier, error);
    result->title = string_format("Entry %s", dossier.name.text);
    if (ok && result->json) {
        fields_card(result->json, &dossier.card, &dossier.touches);
    } else if (ok) {
        report_card(&result->page, &dossier.card, dossier.banked);
        report_quotes(&result->page, &dossier.card, &dossier.touches, false);
        report_history(&result->page, &dossier.card);
    }
    close_dossier(&dossier);
    return ok;
}

/* A step of another search is shown in that search, for as long as its file is there. */
static bool go_to_quote(App *app, const Dossier *dossier, const Quote *quote, Result *result,
                        Error *error)
{
    char *own = banking_session(app);
    bool here = !dossier->banked || (own && string_equal(own, quote->session) &&
                                     quote->node < app->state->tree.nodes.count);
    free(own);
    if (result->json)
        quote_to_json(result->json, quote, CARD_WHOLE);
    if (here) {
        app_go_to(app, quote->node);
        page_addf(&result->page, STYLE_PLAIN, ", #%u", quote->node);
    } else if (quote->session && app_has_screen(app) && access(quote->session, R_OK) == 0) {
        app->detour = (Detour){alloc_string(quote->session), quote->node};
    } else {
        result->title = string_format("Evidence for %s", dossier->name.text);
        page_addf(&result->page, STYLE_PLAIN, ", as it was quoted:\n\n%s\n\n", quote->problem);
        page_addf(&result->page, STYLE_STRONG, "%s\n\n", quote->step);
        page_add(&result->page, STYLE_DIM, quote->reason ? quote->reason : "");
    }
    return true;
}

static bool run_evidence(App *app, const Args *args, Result *result, Error *error)
{
    Browser *browser = &app->browser;
    Dossier dossier;
    if (!args->word && !browser->visited)
        return fail(error, "name an entry first, as in `evidence F3`");
    bool ok = open_dossier(app, args->word ? args->word : browser->visited, &dossier, error);
    size_t taught = dossier.card.evidence.count, count = taught + dossier.touches.count;
    if (ok && (!count || (size_t)args->number > count))
        ok = fail(error, "%s has %zu step%s to go to", dossier.name.text, count, plural(count));
    if (ok) {
        bool again = string_equal(browser->visited, dossier.name.text);
        size_t at = args->number ? (size_t)args->number - 1
                    : again      ? (browser->visit + 1) % count
                                 : 0;
        free(browser->visited);
        browser->visited = alloc_string(dossier.name.text);
        browser->visit = at;
        page_addf(&result->page, STYLE_PLAIN, "%s, %zu of %zu: a step that %s", dossier.name.text,
                  at + 1, count, at < taught ? "taught it" : "it touched");
        ok = go_to_quote(app, &dossier,
                         at < taught ? &dossier.card.evidence.at[at]
                                     : &dossier.touches.at[at - taught],
                         result, error);
        const char *key = keymap_key(&app->config.keymap, "evidence");
        if (count > 1 && key && !result->title && app_has_screen(app) && !app->detour.session)
            page_addf(&result->page, STYLE_DIM, "; %s goes to the next", key);
    }
    close_dossier(&dossier);
    return ok;
}

const CommandRow browse_commands[] = {
    {"memory", "[QUERY]",
     "the entries; a query is words and such as kind:fallacy status:muted scope:TAG doubt:any",
     run_memory, .quiet = true, .alone = true},
    {"entries", "NODE", "those that matched a step, were taught by it, or were in its prompt",
     run_entries, .quiet = true},
    {"entry", "ENTRY", "one in full, with its evidence and its history", run_entry, .quiet = true,
     .alone = true},
    {"evidence", "[ENTRY] [N]",
     "go to the next step that taught it or that it touched, or to the Nth", run_evidence,
     .quiet = true, .alone = true},
    {"sort", "[ORDER]", "list by id, hits, seen, right, changed or text", run_sort, .alone = true},
    {"mark", "", "mark the cursor's entry, so that . names it with the others marked", run_mark,
     .quiet = true, .alone = true},
    {NULL},
};
