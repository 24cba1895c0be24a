#include "tui/bank/banking.h"

#include "search/base/clock.h"
#include "search/cards/entries.h"
#include "tui/app.h"
#include "tui/flags.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

bool banking_open(App *app, const Invocation *invocation, Error *error)
{
    Banking *banking = &app->banking;
    banking->learn = invocation->learn;
    VEC_PUSH(&banking->tags, NULL);
    if (invocation->no_bank || (banking->bank = preferences_open_bank(&app->preferences, error)))
        return true;
    if (invocation->subcommand->bit != FOR_MEMORY)
        error_set(error, error->kind, "%s; --no-bank searches without it", error->message);
    return false;
}

/* A session may hold anything, so what is no tag is left out. */
static void take_tags(Banking *banking, const char *list)
{
    Error unfit;
    banking->tags.count = 0;
    for (char *rest = banking->tag_text = alloc_string(list), *tag; (tag = strsep(&rest, ", "));)
        if (tag_check(tag, &unfit))
            VEC_PUSH(&banking->tags, tag);
    VEC_PUSH(&banking->tags, NULL);
}

bool banking_stock(App *app, const char *problem, const Options *options, bool worded, Error *error)
{
    Banking *banking = &app->banking;
    Census census;
    take_tags(banking, options->tags);
    if (!banking->bank)
        return true;
    if (!bank_census(banking->bank, &(Reach){problem, banking->tags.at, banking->learn}, &census,
                     error) ||
        (worded && !models_open_embedder(&app->models, &app->preferences, options, error)))
        return false;

    ClientLimits limits = engine_client_limits(options);
    banking->lookup = lookup_new(bank_path(banking->bank), app->models.embedder, &limits);
    banking->loaded = worded ? census.in_reach : census.exact_or_rules;
    banking->stocked = banking->loaded > 0;
    bool unused = !options->heuristics && !options->fallacies;
    banking->loaded = unused ? 0 : banking->loaded;
    if (!census.entries)
        return true;
    if (unused) {
        app_add_notice(app, "the bank is not read, since `heuristics` and `fallacies` are off");
        return true;
    }
    app_add_notice(app, "loaded %" PRId64 " entr%s from the bank", banking->loaded,
                   banking->loaded == 1 ? "y" : "ies");
    if (census.entries > banking->loaded)
        text_addf(&app->notice, ", of %" PRId64, census.entries);
    return true;
}

void banking_catch_up(App *app)
{
    Banking *banking = &app->banking;
    Command command = {.type = COMMAND_BANK};
    Error reported_later;
    if (!banking->bank || banking->caught_up)
        return;
    banking->caught_up = true;
    VEC_EACH(entry, &app->live.memory.entries) {
        Card card;
        int64_t number = 0;
        if (entry->uid && entry->scope && !entry->altered && !entry->forgotten &&
            bank_find_uid(banking->bank, entry->uid, &number, &reported_later) && number &&
            bank_get(banking->bank, number, &card, &reported_later)) {
            card.number = 0;
            VEC_PUSH(&command.cards, card);
        }
    }
    if (command.cards.count)
        app_tell(app, command);
}

char *banking_session(const App *app)
{
    const char *path = app->banking.visiting ? app->banking.visiting : session_path(app->session);
    return path ? realpath(path, NULL) : NULL;
}

/* What names no step of this problem is offered to all, or to all with its tag. */
static void widen(Card *card, const Banking *banking)
{
    Error specific;
    if (card->origin != ORIGIN_REFLECTION && card->matcher != MATCHER_PATTERN)
        return;
    card_set(card, "scope", *banking->tags.at ? *banking->tags.at : SCOPE_ALL, &specific);
    if (!card_check(card, &specific))
        card_set(card, "scope", SCOPE_PROBLEM, &specific);
}

static bool propose_all(App *app, const char *session, Text *news, Error *error)
{
    Bank *bank = app->banking.bank;
    size_t fresh = 0;
    bool begun = false, ok = true;
    VEC_EACH(id, &app->live.memory.live) {
        const Entry *entry = memory_entry(&app->live.memory, *id);
        if (!ok || entry_is_curated(entry))
            continue;
        Card card = card_from_entry(&app->live, entry, session);
        Proposal outcome = PROPOSAL_REFUSED;
        Error unfit;
        card.number = card.other = card.doubt = 0;
        card.record = (Record){.seen = entry->seen};
        widen(&card, &app->banking);
        if (card_check(&card, &unfit))
            ok = (begun || (begun = bank_begin(bank, "--learn", error))) &&
                 bank_propose(bank, &card, &outcome, error);
        fresh += outcome == PROPOSAL_NEW;
        card_free(&card);
    }
    ok = begun ? bank_end(bank, ok, NULL, error) : ok;
    if (ok && fresh)
        text_addf(news, "%zu new candidate%s for review in the bank", fresh, plural(fresh));
    return ok;
}

/* A search with no file is a source of its own all the same. */
static bool note_uses(App *app, const char *session, Error *error)
{
    Banking *banking = &app->banking;
    VEC(Use) uses = {0};
    VEC_EACH(entry, &app->live.memory.entries) {
        if (!entry->uid || !entry->scope)
            continue;
        Card traced = {.record = {.hits = entry->hits, .prompts = entry->cued}};
        Use use = {entry->uid};
        if (entry->hits)
            card_trace(&traced, &app->live, entry->id, session, &use.touches);
        use.record = traced.record;
        VEC_PUSH(&uses, use);
        card_free(&traced);
    }
    if (!banking->source)
        banking->source = string_format("unrecorded %d %" PRId64, (int)getpid(), clock_ms());
    bool ok = !uses.count || bank_note_uses(banking->bank, session ? session : banking->source,
                                            uses.at, uses.count, error);
    VEC_EACH(use, &uses)
        quotes_free(&use->touches);
    VEC_FREE(&uses);
    return ok;
}

/* A bank that cannot take the counts, being read-only or busy, is no reason to fail a search. */
bool banking_settle(App *app, Text *news, Error *error)
{
    if (!app->banking.bank || app->banking.visiting)
        return true;
    Error ignored;
    char *session = banking_session(app);
    if (app->changed)
        note_uses(app, session, &ignored);
    bool ok = !app->banking.learn || propose_all(app, session, news, error);
    free(session);
    return ok;
}

static void drop(DeedList *deeds)
{
    VEC_EACH(deed, deeds)
        free(deed->label);
    VEC_FREE(deeds);
}

void banking_drop_redos(Banking *banking)
{
    drop(&banking->undone);
}

void banking_close(App *app)
{
    Banking *banking = &app->banking;
    if (banking->lookup)
        lookup_free(banking->lookup);
    if (banking->bank)
        bank_close(banking->bank);
    VEC_FREE(&banking->tags);
    drop(&banking->done);
    drop(&banking->undone);
    free(banking->label);
    free(banking->source);
    free(banking->tag_text);
}

bool banking_require(const Banking *banking, Error *error)
{
    return banking->bank || fail(error, "there is no bank: this search was started with --no-bank");
}

bool banking_begin(App *app, const char *label, Error *error)
{
    if (!banking_require(&app->banking, error))
        return false;
    free(app->banking.label);
    app->banking.label = alloc_string(label);
    return bank_begin(app->banking.bank, label, error);
}

static bool tell_search(App *app, Batch batch, const CardList *kept, Error *error)
{
    Bank *bank = app->banking.bank;
    NumberList numbers = {0};
    CardList cards = {0};
    Text label = {0};
    bool ok = !batch || bank_describe_batch(bank, batch, &label, &numbers, error);
    text_free(&label);
    app->browser.wanted = numbers.count ? numbers.at[0] : 0;
    for (size_t i = 0; kept && i < kept->count; i++)
        VEC_PUSH(&cards, card_copy(&kept->at[i]));
    for (size_t i = 0; ok && !kept && app->engine && i < numbers.count; i++) {
        Card card;
        if (!(ok = bank_get(bank, numbers.at[i], &card, error)))
            break;
        card.number = 0;
        if (card.doubt == DOUBT_RIVAL)
            card_free(&card);
        else
            VEC_PUSH(&cards, card);
    }
    VEC_FREE(&numbers);
    app->banking.stocked |= cards.count > 0;
    if (ok && cards.count)
        return app_ask(app, (Command){COMMAND_BANK, .cards = cards}, error);
    cards_free(&cards);
    return ok;
}

bool banking_end(App *app, bool ok, const CardList *kept, Error *error)
{
    Banking *banking = &app->banking;
    Batch batch = 0;
    if (!bank_end(banking->bank, ok, &batch, error))
        return false;
    if (batch) {
        VEC_PUSH(&banking->done, (Deed){batch, app->live.undo.count, alloc_string(banking->label)});
        drop(&banking->undone);
    }
    return tell_search(app, batch, kept, error);
}

bool banking_is_next(const App *app, bool redo)
{
    const DeedList *deeds = redo ? &app->banking.undone : &app->banking.done;
    size_t height = redo ? app->live.redo.count : app->live.undo.count;
    return deeds->count && deeds->at[deeds->count - 1].height >= height;
}

bool banking_undo(App *app, bool redo, Result *result, Error *error)
{
    Banking *banking = &app->banking;
    DeedList *from = redo ? &banking->undone : &banking->done;
    Deed deed = from->at[--from->count];
    Batch undoing;
    if (!bank_undo(banking->bank, deed.batch, &undoing, error)) {
        free(deed.label);
        return false;
    }
    page_addf(&result->page, STYLE_PLAIN, "%s `%s` in the bank", redo ? "redid" : "undid",
              deed.label);
    VEC_PUSH(redo ? &banking->done : &banking->undone,
             (Deed){undoing, redo ? app->live.undo.count : app->live.redo.count, deed.label});
    return tell_search(app, undoing, NULL, error);
}
