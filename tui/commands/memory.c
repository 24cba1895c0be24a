/* The commands that make and change memory entries. */
#include "render/fields.h"
#include "search/cards/entries.h"
#include "tui/app.h"
#include "tui/bank/curating.h"

#include <strings.h>

static bool run_inject(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_INJECT, .text = args->rest}, error);
}

static bool run_fallacy(App *app, const Args *args, Result *result, Error *error)
{
    return app_ask(app, (Command){COMMAND_FALLACY, .node = args->node, .text = args->rest}, error);
}

static Card new_card(const App *app, Kind kind)
{
    Card card = card_new(kind);
    Error never;
    if (app->engine) {
        card_set(&card, "scope", SCOPE_PROBLEM, &never);
        card_set(&card, "problem", state_problem(app->state), &never);
    }
    return card;
}

static bool has_form(const App *app)
{
    return app->front->open_prompt && !app->current.scripted;
}

static bool run_forbid(App *app, const Args *args, Result *result, Error *error)
{
    Card card = new_card(app, KIND_FALLACY);
    card_set(&card, "regex", args->rest ? args->rest : "", error);
    if (has_form(app)) {
        drafting_open(app, card, false, NODE_ROOT, BOX_MATCH);
        return true;
    }
    card.cue = false;
    bool ok = args->rest ? card_set(&card, "text", args->rest, error) &&
                               curating_file(app, &card, NODE_ROOT, error)
                         : fail(error, "usage: forbid REGEX");
    card_free(&card);
    return ok;
}

static bool preview(App *app, const Card *card, NodeId own, Result *result, Error *error)
{
    NodeList hits = {0};
    if (!card_check(card, error) || !curating_hits(app, card, own, &hits, error))
        return false;
    size_t harmed = report_preview(&result->page, app->state, card, &hits);
    if (result->json) {
        cJSON *json = fields_new_item((cJSON *)json_member(result->json, "previews"));
        cJSON *matches = cJSON_AddArrayToObject(json, "matches");
        json_add_string(json, "matcher", matcher_names[card->matcher]);
        json_add_integer(json, "on_correct_paths", (int64_t)harmed);
        VEC_EACH(hit, &hits)
            json_add_integer(matches, NULL, *hit);
    }
    VEC_FREE(&hits);
    return true;
}

static void begin_previews(Result *result)
{
    result->title = alloc_string("Preview");
    if (result->json)
        cJSON_AddArrayToObject(result->json, "previews");
}

static bool run_preview(App *app, const Args *args, Result *result, Error *error)
{
    if (string_index((const char *[]){"like", "phrase", "regex", NULL}, args->word) < 0)
        return fail(error, "preview takes like, phrase or regex, and then the text");
    Card card = new_card(app, KIND_FALLACY);
    begin_previews(result);
    bool ok = card_set(&card, "text", args->rest, error) &&
              card_set(&card, args->word, args->rest, error) &&
              preview(app, &card, NODE_ROOT, result, error);
    card_free(&card);
    return ok;
}

/* With no screen, the form is printed, with a preview for each way to match the step. */
static bool print_draft(App *app, Card *card, NodeId id, Result *result, Error *error)
{
    static const Matcher matchers[] = {MATCHER_STEP, MATCHER_ANYWHERE, MATCHER_LIKENESS};
    bool ok = true;
    begin_previews(result);
    page_addf(&result->page, STYLE_STRONG, "%s\n", card->text);
    if (result->json)
        json_add_string(result->json, "text", card->text);
    for (size_t i = 0; ok && i < COUNT_OF(matchers); i++) {
        card_aim(card, matchers[i], app->state, id);
        page_addf(&result->page, STYLE_TITLE, "\nBy the matcher %s\n", matcher_names[matchers[i]]);
        ok = preview(app, card, id, result, error);
    }
    card_free(card);
    return ok;
}

static bool run_draft(App *app, const Args *args, Result *result, Error *error)
{
    const Drawer *drawer = &app->view.drawer;
    NodeId id = args->node;
    if (id == NODE_ROOT)
        return fail(error, "#0 is the problem itself; choose a step");
    if (id == NODE_NONE && !app->front->open_prompt)
        return fail(error,
                    "a blank draft needs the screen; use `inject`, `forbid` or `prism memory add`");
    if (id == NODE_NONE) {
        bool banked = drawer->open && drawer->tray != TRAY_SEARCH && app->banking.bank;
        Card blank = new_card(app, KIND_FALLACY);
        card_set(&blank, "scope", SCOPE_ALL, error);
        drafting_open(app, blank, banked, NODE_ROOT, BOX_LESSON);
        return true;
    }

    Card card = card_from_step(app->state, id, NULL);
    if (!app->front->open_prompt)
        return print_draft(app, &card, id, result, error);
    drafting_open(app, card, false, id, BOX_LESSON);
    return true;
}

static bool run_file(App *app, const Args *args, Result *result, Error *error)
{
    return drafting_save(app, result, error);
}

/* Sets one field of each entry named. A NULL `value` for the kind is the other one. */
static bool change(App *app, Picks *picks, const char *verb, const char *field, const char *value,
                   Error *error)
{
    VEC_EACH(card, &picks->cards) {
        if (card->doubt == DOUBT_RIVAL)
            return fail(error, "%s is an imported rival; accept or reject it first",
                        pick_name(card, true).text);
        if (!card_set(card, field, value ? value : kind_names[!card->kind], error))
            return false;
    }
    return curating_store(app, picks, verb, error);
}

static bool run_change(App *app, const char *words, const char *const how[4], Result *result,
                       Error *error)
{
    Picks picks;
    bool ok = picks_parse(app, words, &picks, error) &&
              change(app, &picks, how[0], how[2], how[3], error);
    if (ok) {
        page_addf(&result->page, STYLE_PLAIN, "%s ", how[1]);
        picks_add_names(&result->page, &picks);
        page_add(&result->page, STYLE_PLAIN,
                 !app->engine   ? ""
                 : picks.banked ? " in the bank"
                                : " in this search");
    }
    if (ok && string_equal(how[2], "kind") && picks.cards.count == 1)
        page_addf(&result->page, STYLE_PLAIN, ": now a %s, with the effect %s",
                  kind_names[picks.cards.at->kind], effect_names[picks.cards.at->effect]);
    cards_free(&picks.cards);
    return ok;
}

static bool run_confirm(App *app, const Args *args, Result *result, Error *error)
{
    return run_change(app, args->rest,
                      (const char *[]){"confirm", "confirmed", "status", "confirmed"}, result,
                      error);
}

static bool run_mute(App *app, const Args *args, Result *result, Error *error)
{
    return run_change(app, args->rest, (const char *[]){"mute", "muted", "status", "muted"}, result,
                      error);
}

static bool run_forget(App *app, const Args *args, Result *result, Error *error)
{
    return run_change(app, args->rest, (const char *[]){"forget", "forgot", "status", "deleted"},
                      result, error);
}

static bool run_flip(App *app, const Args *args, Result *result, Error *error)
{
    return run_change(app, args->rest, (const char *[]){"flip", "flipped", "kind", NULL}, result,
                      error);
}

static bool run_keep(App *app, const Args *args, Result *result, Error *error)
{
    Picks picks;
    bool ok = picks_parse(app, args->word, &picks, error), banked = picks.banked;
    if (ok && !banked)
        ok = curating_keep(app, &picks, args->second, result, error);
    cards_free(&picks.cards);
    if (!ok || !banked)
        return ok;
    if (!args->second)
        return fail(
            error, "that is in the bank already; `confirm` makes it act, and `tag` sets its scope");
    return run_change(app, args->word,
                      (const char *[]){"tag", "set the scope of", "scope", args->second}, result,
                      error);
}

static bool pick_one(App *app, const char *word, Picks *picks, Error *error)
{
    return picks_parse(app, word, picks, error) &&
           (picks->cards.count == 1 || fail(error, "that takes one entry at a time")) &&
           (picks->cards.at->doubt != DOUBT_RIVAL ||
            fail(error, "that is an imported rival; accept or reject it first"));
}

static bool run_revise(App *app, const Args *args, Result *result, Error *error)
{
    if (args->second && !args->rest)
        return fail(error, "usage: revise ENTRY FIELD VALUE");
    if (args->second && !strcasecmp(args->second, "scope"))
        return run_keep(app, &(Args){.word = args->word, .second = args->rest}, result, error);
    if (args->second)
        return run_change(app, args->word,
                          (const char *[]){"edit", "changed", args->second, args->rest}, result,
                          error);
    if (!app->front->open_prompt)
        return fail(error, "usage: revise ENTRY FIELD VALUE; or `compose ENTRY`, in $EDITOR");

    Picks picks;
    bool ok = pick_one(app, args->word, &picks, error);
    if (ok) {
        Card card = picks.cards.at[--picks.cards.count];
        NodeId node = picks.banked ? NODE_ROOT
                                   : memory_entry(&app->state->memory, (EntryId)card.number)->node;
        drafting_open(app, card, picks.banked, node, BOX_LESSON);
    }
    cards_free(&picks.cards);
    return ok;
}

static bool run_compose(App *app, const Args *args, Result *result, Error *error)
{
    Picks picks;
    bool ok = pick_one(app, args->word, &picks, error) && curating_compose(app, &picks, error);
    if (ok)
        page_addf(&result->page, STYLE_PLAIN, "saved %s",
                  pick_name(picks.cards.at, picks.banked).text);
    cards_free(&picks.cards);
    return ok;
}

static bool run_merge(App *app, const Args *args, Result *result, Error *error)
{
    Picks picks;
    bool ok = picks_parse(app, args->rest, &picks, error) &&
              (picks.cards.count > 1 ||
               fail(error, "name or mark two entries or more; the first takes in the rest")) &&
              curating_merge(app, &picks, error);
    if (ok)
        page_addf(&result->page, STYLE_PLAIN, "merged %zu entries into %s", picks.cards.count,
                  pick_name(picks.cards.at, picks.banked).text);
    cards_free(&picks.cards);
    return ok;
}

static bool settle(App *app, const char *words, bool accept, Result *result, Error *error)
{
    Picks picks;
    bool ok =
        picks_parse(app, words, &picks, error) &&
        (picks.banked ||
         fail(error, "that is for the bank's review queue; here, `confirm` or `forget` it")) &&
        curating_settle(app, &picks, accept, error);
    if (ok) {
        page_add(&result->page, STYLE_PLAIN, accept ? "accepted " : "rejected ");
        picks_add_names(&result->page, &picks);
    }
    cards_free(&picks.cards);
    return ok;
}

static bool run_accept(App *app, const Args *args, Result *result, Error *error)
{
    return settle(app, args->rest, true, result, error);
}

static bool run_reject(App *app, const Args *args, Result *result, Error *error)
{
    return settle(app, args->rest, false, result, error);
}

const CommandRow memory_commands[] = {
    {"inject", "TEXT", "add a heuristic to every later prompt; in a puzzle, try \"make 6\"",
     run_inject},
    {"fallacy", "NODE [TEXT]", "file a step as a fallacy and prune it; TEXT says what is wrong",
     run_fallacy},
    {"forbid", "[REGEX]", "prune every step that matches, now and later", run_forbid},
    {"draft", "[NODE]", "write an entry from a step, or a blank one, with a preview", run_draft,
     .quiet = true, .alone = true},
    {"file", "", "save the draft", run_file, .quiet = true, .alone = true},
    {"preview", "HOW TEXT", "the steps that a like, phrase or regex would match", run_preview},
    {"keep", "ENTRY [SCOPE]", "put it in the bank, for this problem, for all, or for a tag",
     run_keep, .alone = true},
    {"tag", "ENTRY SCOPE", "the same; a bank's entry then holds for that tag, all or problem",
     run_keep, .alone = true},
    {"confirm", "ENTRY...", "vouch for it, or unmute it", run_confirm, .alone = true},
    {"mute", "ENTRY...", "stop it acting, and lift its prunes", run_mute, .alone = true},
    {"forget", "ENTRY...", "delete it", run_forget, .alone = true},
    {"flip", "ENTRY...", "turn a heuristic into a fallacy, or back", run_flip, .alone = true},
    {"merge", "ENTRY...", "the first takes in the others, and their evidence", run_merge,
     .alone = true},
    {"revise", "ENTRY [FIELD] [VALUE]", "change a field; with none, open the form", run_revise,
     .alone = true},
    {"compose", "ENTRY", "change it in $EDITOR", run_compose, .alone = true},
    {"accept", "ENTRY...", "confirm what waits for review", run_accept, .alone = true},
    {"reject", "ENTRY...", "turn it away, never to come back", run_reject, .alone = true},
    {NULL},
};
