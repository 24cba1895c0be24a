#include "tui/launch.h"

#include "search/core/actions.h"
#include "search/domains/countdown/countdown.h"
#include "search/domains/reasoning/reasoning.h"
#include "tui/output.h"
#include "tui/posing.h"
#include "tui/signals.h"
#include "tui/terminal.h"
#include "tui/travel.h"

/* The size of a screenshot where there is no screen. */
enum { PAPER_WIDTH = 120, PAPER_HEIGHT = 34 };

bool launch_wants_screen(const Invocation *invocation)
{
    return !invocation->plain && !invocation->json && terminal_is_capable();
}

static bool prepare(App *app, const Invocation *invocation, Error *error)
{
    *app = (App){
        .json = invocation->json, .live = state_new(), .past = state_new(), .state = &app->live};
    if (!config_load(&app->config, error))
        return false;
    app->preferences = preferences_merge(invocation->preferences, &app->config.preferences);
    app->view = (View){PAPER_WIDTH,
                       PAPER_HEIGHT,
                       .ascii = preferences_want_ascii(&app->preferences),
                       .history = &app->history,
                       .live = &app->live,
                       .shown = &app->live,
                       .teaching.tempo = 1};
    VEC_EACH(opening, &invocation->openings) {
        if (!opening->from_file)
            app_script(app, opening->text);
        else if (!app_source(app, opening->text, false, error))
            return false;
    }
    return banking_open(app, invocation, error);
}

bool launch_bank(App *app, const Invocation *invocation, Error *error)
{
    if (!prepare(app, invocation, error))
        return false;
    app->view.drawer.alone = bank_path(app->banking.bank);
    browser_open(app, TRAY_BANK);
    if (!browser_refresh(app, error))
        return false;
    const int64_t *totals = app->view.drawer.totals;
    if (totals[TRAY_REVIEW] && totals[TRAY_REVIEW] >= totals[TRAY_BANK])
        browser_open(app, TRAY_REVIEW);
    return true;
}

/* `needed` is false where there is something to look at without a model. */
static bool open_models(App *app, const Options *options, bool needed, Error *error)
{
    const Preferences *preferences = &app->preferences;
    if (needed || models_are_named(preferences) || preferences->models[ROLE_POLICY])
        return models_require(preferences, error) &&
               models_open(&app->models, preferences, options, error);
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        if (!models_lack(preferences, seat) &&
            !models_open_seat(&app->models, preferences, seat, options, error))
            return false;
    return true;
}

/* A corpus that only the config file names is not read for a search that would never use it. */
static bool open_library(App *app, const Invocation *invocation, const Options *options,
                         const PassageList *evidence, Error *error)
{
    bool retrieves = action_is_on(options, ACTION_RETRIEVE);
    const char *path = retrieves ? app->preferences.corpus : invocation->preferences.corpus;
    if (path && !retrieves)
        app_add_notice(app, "--corpus is unused until `set method mcts-rag`, or `retrieve` is "
                            "among the actions");
    return posing_index(evidence, path, &app->library, error);
}

typedef enum { FOR_SOLVING, FOR_EXPLORING, FOR_IMPORTING } Purpose;

static bool begin(App *app, const Invocation *invocation, const Domain *domain, const char *problem,
                  const PassageList *evidence, Purpose purpose, Error *error)
{
    SettingList settings = {0};
    if (domain->sort == IN_WORLDS)
        method_add(&settings, domain, "reflective", error);
    if (purpose == FOR_IMPORTING && models_lack(&app->preferences, ROLE_SCORER))
        VEC_PUSH(&settings, (Setting){"prm", "arith"});
    settings_layer(&settings, &app->config.settings, domain, NULL);
    bool ok = settings_layer(&settings, &invocation->settings, domain, error);
    Options options = options_for(domain, &settings);
    VEC_FREE(&settings);

    signals_install();
    bool needs_model = domain->ask && purpose != FOR_IMPORTING;
    if (!ok || (needs_model && !models_require(&app->preferences, error)))
        return false;
    if (!open_library(app, invocation, &options, evidence, error))
        return false;
    if (needs_model && action_is_on(&options, ACTION_RETRIEVE) && !app->library)
        return fail(error, "retrieval needs passages: give --corpus PATH, or a problem that has "
                           "evidence of its own");
    /* With no command to read it back, a search that is not to be recorded is stored nowhere. */
    bool stored =
        purpose != FOR_SOLVING || invocation->openings.count || !invocation->destination.nowhere;
    if (stored && !(app->session = session_create(invocation->destination, problem, error)))
        return false;
    if ((domain->ask && !open_models(app, &options, needs_model, error)) ||
        !banking_stock(app, problem, &options, domain->ask != NULL, error))
        return false;
    EngineSetup setup = app_setup(app);
    setup.evidence = evidence;
    return (app->engine = engine_begin(&setup, domain->name, problem, &options, error)) != NULL;
}

bool launch_new(App *app, const Invocation *invocation, Error *error)
{
    Problem problem = {0};
    const Domain *domain =
        prepare(app, invocation, error) ? posing_read(invocation, &problem, error) : NULL;
    if (domain && domain->sort == IN_PUZZLES && !domain->ask && invocation->preferences.url)
        app_add_notice(app, "a model plays a puzzle only if --model names it, so --url is unused");
    bool ok = domain &&
              begin(app, invocation, domain, text_string(&problem.text), &problem.evidence,
                    invocation->subcommand->bit == FOR_SOLVE ? FOR_SOLVING : FOR_EXPLORING, error);
    problem_free(&problem);
    return ok;
}

bool launch_lesson(App *app, const Invocation *invocation, const Lesson *lesson, Error *error)
{
    Invocation bare = *invocation;
    bare.no_bank = true;
    if (!prepare(app, &bare, error))
        return false;
    app->lecture.lesson = lesson;
    app->view.band.lesson = true;
    signals_install();
    bool ok = launch_afresh(app, NULL, error);
    app->unheeded += app->asked;
    app->asked = false;
    return ok;
}

/* The pause is asked for only so that the search's first events come before the next command. */
bool launch_afresh(App *app, const char *puzzle, Error *error)
{
    const Domain *domain = &countdown_domain;
    Options options = options_for(domain, &(SettingList){0});
    Text posed = {0};
    bool ok = domain->pose(puzzle ? puzzle : FIRST_PUZZLE, &posed, error);
    Session *session =
        ok ? session_create((Destination){.nowhere = true}, posed.data, error) : NULL;
    if (session) {
        travel_forget(app);
        app->session = session;
        EngineSetup setup = app_setup(app);
        app->engine = engine_begin(&setup, domain->name, posed.data, &options, error);
        app->quitting |= !app->engine;
    }
    text_free(&posed);
    return session && app->engine && app_ask(app, (Command){.type = COMMAND_PAUSE}, error);
}

bool launch_recording(App *app, int fd, const char *name, Error *error)
{
    State state = state_new();
    Arena arena = {0};
    History history = {0};
    Scorers scorers;
    Session *copy = session_copy(fd, name, &(Replay){&state, &arena, &history}, error);
    const Domain *domain = copy ? domain_find(state.domain, error) : NULL;
    bool ok = domain && scorers_parse(state.options.prm, domain, &scorers, error);
    if (ok) {
        travel_forget(app);
        app->session = copy;
        app->arena = arena;
        app->history = history;
        app->quitting |= !(ok = travel_resume(app, &state, error));
        travel_to(app, app->history.moments.at[0]);
    } else {
        session_close(copy, false);
        history_free(&history);
        arena_free(&arena);
    }
    state_free(&state);
    return ok;
}

static NodeId node_of_graft(const GraftList *grafts, uint64_t id)
{
    NodeId node = NODE_ROOT;
    VEC_EACH(graft, grafts) {
        node += graft->id != GRAFT_ROOT;
        if (graft->id == id && id != GRAFT_ROOT)
            return node;
    }
    return NODE_ROOT;
}

bool launch_import(App *app, const Invocation *invocation, const Import *import, size_t index,
                   Error *error)
{
    const Item *item = import_item(import, index);
    if (!prepare(app, invocation, error) ||
        !begin(app, invocation, &reasoning_domain, item->problem, &(PassageList){0}, FOR_IMPORTING,
               error))
        return false;
    GraftList grafts = {0};
    uint64_t chosen = import_tree(import, index, &grafts);
    NodeId cursor = node_of_graft(&grafts, chosen);
    app_graft(app, grafts, item->gold);
    app_arrange(app, "cursor %u", cursor);
    app->changed = string_equal(invocation->operands.at[0], "-");
    app_add_notice(app, "item %s of %s: %s", item->id, import_format(import), item->summary);
    return true;
}

/* A search cannot begin without its problem, which is the file's first line. */
static bool await_problem(Follower *follower, GraftList *grafts, Error *error)
{
    for (bool told = false;; told = true) {
        bool ok = follower_read(follower, grafts, error);
        if (follower_problem(follower) && !ok)
            output_notice("%s", error->message);
        if (follower_problem(follower) || !ok)
            return follower_problem(follower) != NULL;
        if (follower_fd(follower) < 0 || signals_take().ending)
            return fail(error, "no line without a parent came, so there is no problem to show");
        if (!told)
            output_notice("waiting for the first line");
        struct pollfd waits[] = {{follower_fd(follower), POLLIN, 0}, {signals_fd(), POLLIN, 0}};
        poll(waits, COUNT_OF(waits), -1);
    }
}

bool launch_following(App *app, const Invocation *invocation, Error *error)
{
    GraftList grafts = {0};
    signals_install();
    bool ok = prepare(app, invocation, error) &&
              (app->follower = follower_open(invocation->operands.at[0], error)) &&
              await_problem(app->follower, &grafts, error) &&
              begin(app, invocation, &reasoning_domain, follower_problem(app->follower),
                    &(PassageList){0}, FOR_IMPORTING, error);
    app_graft(app, grafts, NULL);
    app->changed = ok; /* what came down a pipe is nowhere else */
    return ok;
}

/* A session keeps its own options. Those on the command line are changes to it, like any `set`. */
static void arrange_changes(App *app, const SettingList *settings, Options *options)
{
    Error never;
    VEC_EACH(setting, settings) {
        if (string_equal(options_text(options, option_find(setting->name, &never)), setting->value))
            continue;
        options_set(options, setting->name, setting->value, &never);
        app_arrange(app, "set %s %s", setting->name, setting->value);
    }
}

static bool resume(App *app, const Invocation *invocation, State *state, Error *error)
{
    const Domain *domain = domain_find(state->domain, error);
    SettingList settings = {0};
    Options options = state->options;
    VEC_PUSH(&settings, (Setting){"method", options.method});
    bool ok = domain && settings_layer(&settings, &invocation->settings, domain, error);
    arrange_changes(app, &settings, &options);
    VEC_FREE(&settings);

    signals_install();
    bool worded = ok && domain->ask && !invocation->looks_only;
    PassageList evidence = posing_evidence(state);
    ok = ok && (!worded || open_library(app, invocation, &options, &evidence, error));
    VEC_FREE(&evidence);
    if (worded && !app->preferences.corpus && posing_used_corpus(state))
        app_add_notice(app, "this search drew on a corpus; name it again with --corpus");
    app->banking.inherited = (EntryId)state->memory.entries.count;
    return ok && (!worded || open_models(app, &options, false, error)) &&
           banking_stock(app, state_problem(state), &options, worded, error) &&
           travel_resume(app, state, error);
}

bool launch_saved(App *app, const Invocation *invocation, const char *path, Error *error)
{
    State state = state_new();
    Replay replay = {.state = &state, .arena = &app->arena, .history = &app->history};
    bool ok = prepare(app, invocation, error) &&
              (app->session =
                   session_open(path, invocation->destination, &replay, &app->notice, error)) &&
              resume(app, invocation, &state, error);
    state_free(&state);
    return ok;
}
