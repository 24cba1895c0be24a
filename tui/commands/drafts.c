/* The commands of the Memory group that write a new entry, with a preview of what it matches. */
#include "render/fields.h"
#include "render/report_preview.h"
#include "search/cards/entries.h"
#include "tui/app.h"
#include "tui/bank/curating.h"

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
    return app_has_screen(app) && !app->current.scripted;
}

bool drafts_forbid(App *app, const Args *args, Result *result, Error *error)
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

bool drafts_preview(App *app, const Args *args, Result *result, Error *error)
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

bool drafts_open(App *app, const Args *args, Result *result, Error *error)
{
    const Drawer *drawer = &app->view.drawer;
    NodeId id = args->node;
    if (id == NODE_ROOT)
        return fail(error, "#0 is the problem itself; choose a step");
    if (id == NODE_NONE && !app_has_screen(app))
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
    if (!app_has_screen(app))
        return print_draft(app, &card, id, result, error);
    drafting_open(app, card, false, id, BOX_LESSON);
    return true;
}

bool drafts_file(App *app, const Args *args, Result *result, Error *error)
{
    return drafting_save(app, result, error);
}
