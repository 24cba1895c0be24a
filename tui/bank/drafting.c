#include "tui/bank/drafting.h"

#include "render/report_preview.h"
#include "search/cards/entries.h"
#include "tui/app.h"
#include "tui/bank/curating.h"
#include "tui/prompt.h"

static bool is_typed(Matcher matcher)
{
    return matcher == MATCHER_LIKENESS || matcher == MATCHER_PHRASE || matcher == MATCHER_REGEX;
}

/* A rule needs no lesson, but an entry needs some text to go by. */
static Card finished(const Drafting *drafting)
{
    Card card = card_copy(&drafting->card);
    const char *scope = drafting->scopes.at[drafting->scope];
    Error empty;
    card_set(&card, "scope", *scope ? scope : SCOPE_PROBLEM, &empty);
    if (!card_set(&card, "text", drafting->lesson, &empty)) {
        *card.text = '\0';
        card.cue = false;
        card_set(&card, "text", card_get(&card, "match"), &empty);
    }
    return card;
}

static bool check(const App *app, const Card *card, Error *error)
{
    bool of_this_search = app->engine && !(app->drafting.banked && card->number);
    return of_this_search ? curating_check(app, card, error) : card_check(card, error);
}

static void write_preview(App *app, Page *page)
{
    Card card = finished(&app->drafting);
    NodeList hits = {0};
    Error error;
    page_clear(page);
    if (!card.number && app->drafting.node)
        report_own_step(page, app->state, &card, app->drafting.node);
    if (!check(app, &card, &error) ||
        (app->engine && !curating_hits(app, &card, app->drafting.node, &hits, &error)))
        page_addf(page, STYLE_BAD, "Not ready: %s.\n", error.message);
    else if (card.matcher == MATCHER_NONE)
        page_add(page, STYLE_PLAIN, "It matches no step, and only goes into prompts.\n");
    else if (!app->engine)
        page_add(page, STYLE_PLAIN,
                 "There is no tree here. Once it is saved, `prism memory test "
                 "FILE` tries it on sessions and on labelled traces.\n");
    else
        report_preview(page, app->state, &card, &hits);
    VEC_FREE(&hits);
    card_free(&card);
}

PRINTF_LIKE(3) static void offer(Box *box, bool chosen, const char *format, ...)
{
    Text label = {0};
    va_list args;
    va_start(args, format);
    text_addv(&label, format, args);
    va_end(args);
    box->chosen = chosen ? box->choices.count : box->chosen;
    VEC_PUSH(&box->choices, text_take(&label));
}

static void fill_boxes(const Drafting *drafting, Box *boxes)
{
    static const char *const matchers[] = {"nothing",  "alike",  "pattern", "this step",
                                           "anywhere", "phrase", "regex"};
    const Card *card = &drafting->card;
    boxes[BOX_LESSON].text = alloc_string(drafting->lesson);
    for (Kind kind = KIND_COUNT; kind--;)
        offer(&boxes[BOX_KIND], kind == card->kind, "%s", kind_names[kind]);
    for (size_t i = 0; i < drafting->matchers.count; i++)
        offer(&boxes[BOX_MATCHER], drafting->matchers.at[i] == card->matcher, "%s%s",
              matchers[drafting->matchers.at[i]], drafting->counts.at[i]);
    if (card->match || is_typed(card->matcher))
        boxes[BOX_MATCH] =
            (Box){.text = alloc_string(card_get(card, "match")), .fixed = !is_typed(card->matcher)};

    const char *effects[] = {"only mark", card->kind == KIND_FALLACY ? "discourage" : "favour",
                             "prune"};
    for (Effect effect = card_strongest_effect(card) + 1; card->matcher && effect--;)
        offer(&boxes[BOX_EFFECT], effect == card->effect, "%s", effects[effect]);
    offer(&boxes[BOX_CUE], card->cue, "show the model the lesson");
    offer(&boxes[BOX_CUE], !card->cue, "do not");
    VEC_EACH(scope, &drafting->scopes)
        offer(&boxes[BOX_SCOPE], scope == &drafting->scopes.at[drafting->scope], "%s",
              !**scope                              ? "this search only"
              : string_equal(*scope, SCOPE_ALL)     ? "all problems"
              : string_equal(*scope, SCOPE_PROBLEM) ? "its problem"
                                                    : *scope);
}

void drafting_show(App *app)
{
    Draft *draft = &app->view.draft;
    draft_clear_boxes(draft);
    fill_boxes(&app->drafting, draft->boxes);
    write_preview(app, &draft->preview);
}

/* A matcher that is aimed at a step says at once how many others it would take in. */
static void offer_matcher(App *app, Matcher matcher)
{
    Drafting *drafting = &app->drafting;
    Card card = card_copy(&drafting->card);
    bool aimed =
        drafting->node != NODE_ROOT && matcher < MATCHER_PHRASE && matcher != MATCHER_PATTERN;
    NodeList hits = {0};
    Error never;
    if (matcher != card.matcher && aimed)
        card_aim(&card, matcher, app->state, drafting->node);
    if (matcher == card.matcher) {
        drafting->typed[matcher] = string_copy(card.match);
        drafting->keys[matcher] = card.key;
    }
    if (matcher == card.matcher || matcher == MATCHER_NONE || is_typed(matcher)) {
        bool counted = aimed && matcher && curating_hits(app, &card, drafting->node, &hits, &never);
        VEC_PUSH(&drafting->matchers, matcher);
        VEC_PUSH(&drafting->counts,
                 counted && hits.count ? string_format(" +%zu", hits.count) : alloc_string(""));
    }
    VEC_FREE(&hits);
    card_free(&card);
}

static void offer_scope(Drafting *drafting, const char *typed, bool chosen)
{
    Error never;
    char *scope = *typed ? scope_parse(typed, &never) : alloc_string("");
    size_t i = 0;
    while (i < drafting->scopes.count && !string_equal(drafting->scopes.at[i], scope))
        i++;
    drafting->scope = chosen ? i : drafting->scope;
    if (i == drafting->scopes.count)
        VEC_PUSH(&drafting->scopes, scope);
    else
        free(scope);
}

static void offer_scopes(App *app)
{
    Drafting *drafting = &app->drafting;
    const Card *card = &drafting->card;
    const Entry *entry = !drafting->banked && card->number
                             ? memory_entry(&app->state->memory, (EntryId)card->number)
                             : NULL;
    if (!drafting->banked)
        offer_scope(drafting, "", true);
    if (!app->banking.bank)
        return;
    if (card->problem)
        offer_scope(drafting, SCOPE_PROBLEM, false);
    offer_scope(drafting, SCOPE_ALL, false);
    for (const char **tag = app->banking.tags.at; *tag; tag++)
        offer_scope(drafting, *tag, false);
    offer_scope(drafting, card->scope, drafting->banked || (entry && entry->scope && !entry->lent));
}

void drafting_open(App *app, Card card, bool banked, NodeId node, BoxId focus)
{
    static const Matcher order[] = {MATCHER_STEP,     MATCHER_ANYWHERE, MATCHER_PATTERN,
                                    MATCHER_LIKENESS, MATCHER_PHRASE,   MATCHER_REGEX,
                                    MATCHER_NONE};
    Draft *draft = &app->view.draft;
    drafting_close(app);
    app->drafting = (Drafting){card, banked, node, .lesson = alloc_string(card.text)};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        offer_matcher(app, order[i]);
    offer_scopes(app);

    draft->title = card.number ? string_format("Change %s", card_name(&card, banked).text)
                   : node      ? string_format("New entry, from #%u", node)
                               : alloc_string("New entry");
    drafting_show(app);
    drafting_focus(app, focus);
    draft->fresh = !card.number && node;
}

static bool store(App *app, Picks *picks, Result *result, Error *error)
{
    Card *card = picks->cards.at;
    if (!picks->banked && !card->number)
        return curating_file(app, card, app->drafting.node, error);

    /* To mend a candidate is to accept it. */
    if (card->status == STATUS_CANDIDATE)
        card->status = STATUS_CONFIRMED;
    if (!curating_store(app, picks, card->number ? "edit" : "add", error))
        return false;
    page_addf(&result->page, STYLE_PLAIN, "saved %s", card_name(card, picks->banked).text);
    return true;
}

/* If the card has changed under the form, what is typed stays, and a second try replaces it. */
static void rebase(App *app, Error *error)
{
    Card *card = &app->drafting.card, now = {0};
    Error unread;
    if (bank_get(app->banking.bank, card->number, &now, &unread) &&
        now.history.count != card->history.count) {
        fail(error, "meanwhile it was changed elsewhere, to the %s `%s`; Enter replaces that",
             status_names[now.status], now.text);
        Card stale = *card;
        card->history = now.history;
        card->evidence = now.evidence;
        now.history = stale.history;
        now.evidence = stale.evidence;
    }
    card_free(&now);
}

bool drafting_save(App *app, Result *result, Error *error)
{
    const Drafting *drafting = &app->drafting;
    if (!app->view.draft.title)
        return fail(error, "there is no draft; `draft` opens one");

    Picks picks = {.banked = drafting->banked};
    NodeList hits = {0};
    VEC_PUSH(&picks.cards, finished(drafting));
    const Card *card = picks.cards.at;
    const char *scope = drafting->scopes.at[drafting->scope];
    bool ok = check(app, card, error) &&
              (!app->engine || curating_hits(app, card, NODE_ROOT, &hits, error)) &&
              store(app, &picks, result, error);
    if (ok && !picks.banked && *scope) {
        char *line =
            string_format("keep %s %s", card->number ? card_name(card, false).text : "last", scope);
        app_type(app, line);
        free(line);
    }
    if (ok)
        drafting_close(app);
    else if (picks.banked && card->number)
        rebase(app, error);
    VEC_FREE(&hits);
    cards_free(&picks.cards);
    return ok;
}

void drafting_close(App *app)
{
    Drafting *drafting = &app->drafting;
    Draft *draft = &app->view.draft;
    if (!draft->title)
        return;
    prompt_cancel();
    card_free(&drafting->card);
    VEC_EACH(count, &drafting->counts)
        free(*count);
    VEC_EACH(scope, &drafting->scopes)
        free(*scope);
    for (size_t i = 0; i < COUNT_OF(drafting->typed); i++)
        free(drafting->typed[i]);
    VEC_FREE(&drafting->matchers);
    VEC_FREE(&drafting->counts);
    VEC_FREE(&drafting->scopes);
    free(drafting->lesson);
    draft_clear_boxes(draft);
    page_free(&draft->preview);
    free(draft->title);
    *draft = (Draft){0};
}
