/* The commands that make and change memory entries. */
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

/* One field to set in each entry named. */
typedef struct {
    const char *verb, *done;   /* for the history, and for the result */
    const char *field, *value; /* a NULL value for the kind is the other one */
} Revision;

static bool revise(App *app, Picks *picks, Revision revision, Error *error)
{
    VEC_EACH(card, &picks->cards) {
        if (card->doubt == DOUBT_RIVAL)
            return fail(error, "%s is an imported rival; accept or reject it first",
                        card_name(card, true).text);
        if (!card_set(card, revision.field,
                      revision.value ? revision.value : kind_names[!card->kind], error))
            return false;
    }
    return curating_store(app, picks, revision.verb, error);
}

static bool revise_named(App *app, const char *words, Revision revision, Result *result,
                         Error *error)
{
    Picks picks;
    bool ok = picks_parse(app, words, &picks, error) && revise(app, &picks, revision, error);
    if (ok) {
        page_addf(&result->page, STYLE_PLAIN, "%s ", revision.done);
        picks_add_names(&result->page, &picks);
        page_add(&result->page, STYLE_PLAIN,
                 !app->engine   ? ""
                 : picks.banked ? " in the bank"
                                : " in this search");
    }
    if (ok && string_equal(revision.field, "kind") && picks.cards.count == 1)
        page_addf(&result->page, STYLE_PLAIN, ": now a %s, with the effect %s",
                  kind_names[picks.cards.at->kind], effect_names[picks.cards.at->effect]);
    cards_free(&picks.cards);
    return ok;
}

static bool run_confirm(App *app, const Args *args, Result *result, Error *error)
{
    return revise_named(app, args->rest, (Revision){"confirm", "confirmed", "status", "confirmed"},
                        result, error);
}

static bool run_mute(App *app, const Args *args, Result *result, Error *error)
{
    return revise_named(app, args->rest, (Revision){"mute", "muted", "status", "muted"}, result,
                        error);
}

static bool run_forget(App *app, const Args *args, Result *result, Error *error)
{
    return revise_named(app, args->rest, (Revision){"forget", "forgot", "status", "deleted"},
                        result, error);
}

static bool run_flip(App *app, const Args *args, Result *result, Error *error)
{
    return revise_named(app, args->rest, (Revision){"flip", "flipped", "kind", NULL}, result,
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
    return revise_named(app, args->word,
                        (Revision){"tag", "set the scope of", "scope", args->second}, result,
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
        return revise_named(app, args->word,
                            (Revision){"edit", "changed", args->second, args->rest}, result, error);
    if (!app_has_screen(app))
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
                  card_name(picks.cards.at, picks.banked).text);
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
                  card_name(picks.cards.at, picks.banked).text);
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
    {"forbid", "[REGEX]", "prune every step that matches, now and later", drafts_forbid},
    {"draft", "[NODE]", "write an entry from a step, or a blank one, with a preview", drafts_open,
     .quiet = true, .alone = true},
    {"file", "", "save the draft", drafts_file, .quiet = true, .alone = true},
    {"preview", "HOW TEXT", "the steps that a like, phrase or regex would match", drafts_preview},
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
