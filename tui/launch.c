#include "tui/launch.h"

#include "search/domains/countdown/countdown.h"
#include "search/domains/reasoning/reasoning.h"
#include "sessions/folder.h"
#include "sessions/problem.h"
#include "tui/signals.h"

#include <langinfo.h>
#include <string.h>
#include <unistd.h>

/* Hard enough that both memories fill, and easy enough to watch to its end. */
static const char first_puzzle[] = "2 5 8 11 = 24";

/* The size of a screenshot where there is no screen. */
enum { PAPER_WIDTH = 120, PAPER_HEIGHT = 34 };

bool launch_wants_ascii(const Preferences *preferences)
{
    return preferences->ascii || !string_equal(nl_langinfo(CODESET), "UTF-8");
}

static bool prepare(App *app, const Invocation *invocation, Error *error)
{
    *app = (App){.state = state_new(), .json = invocation->json};
    if (!config_load(&app->config, error))
        return false;
    app->preferences = preferences_merge(invocation->preferences, &app->config.preferences);
    app->view = (View){PAPER_WIDTH, PAPER_HEIGHT, .ascii = launch_wants_ascii(&app->preferences)};
    VEC_EACH(opening, &invocation->openings) {
        if (!opening->from_file)
            app_script(app, opening->text);
        else if (!app_source(app, opening->text, false, error))
            return false;
    }
    return true;
}

static bool read_problem(const Invocation *invocation, Problem *problem, Error *error)
{
    const char *typed = invocation->operands.count ? invocation->operands.at[0] : NULL;
    if ((typed != NULL) + (invocation->puzzle != NULL) + (invocation->file != NULL) > 1)
        return fail(error, "give one problem: in quotes, by --puzzle or by --file");
    if (invocation->item && !invocation->file)
        return fail(error, "--item chooses from the set that --file names");
    if (invocation->file)
        return problem_read(invocation->file, invocation->item, problem, error);
    if (typed && !strchr(typed, ' ') && access(typed, F_OK) == 0)
        return fail(error,
                    "%s is a file: use `prism open %s` for a session, or --file for a problem",
                    typed, typed);
    if (!typed && !invocation->puzzle && invocation->subcommand->bit == FOR_SOLVE)
        return fail(error, "solve needs a problem: in quotes, by --puzzle or by --file");
    problem->puzzle = !typed;
    text_add(&problem->text, typed                ? typed
                             : invocation->puzzle ? invocation->puzzle
                                                  : first_puzzle);
    return true;
}

static const Domain *choose_domain(const Invocation *invocation, const Problem *problem)
{
    if (!problem->puzzle)
        return &reasoning_domain;
    return invocation->preferences.models[ROLE_POLICY] ? &countdown_model_domain
                                                       : &countdown_domain;
}

static EngineSetup setup_for(App *app)
{
    EngineSetup setup = {.arena = &app->arena};
    if (app->session)
        setup.sink = session_sink(app->session);
    memcpy(setup.endpoints, app->models.endpoints, sizeof setup.endpoints);
    return setup;
}

static bool begin(App *app, const Invocation *invocation, const Domain *domain, const char *problem,
                  bool lasting, Error *error)
{
    SettingList settings = {0};
    settings_layer(&settings, &app->config.settings, domain, NULL);
    bool ok = settings_layer(&settings, &invocation->settings, domain, error);
    Options options = options_for(domain, &settings);
    VEC_FREE(&settings);

    signals_install();
    if (!ok || (domain->ask && !models_require(&app->preferences, error)))
        return false;
    if ((lasting || !invocation->destination.nowhere) &&
        !(app->session = session_create(invocation->destination, problem, error)))
        return false;
    if (domain->ask && !models_open(&app->models, &app->preferences, &options, error))
        return false;
    EngineSetup setup = setup_for(app);
    return (app->engine = engine_begin(&setup, domain->name, problem, &options, error)) != NULL;
}

bool launch_new(App *app, const Invocation *invocation, bool lasting, Error *error)
{
    Problem problem = {0};
    Text posed = {0};
    bool ok = prepare(app, invocation, error) && read_problem(invocation, &problem, error);
    if (ok && problem.text.length > TEXT_LIMIT)
        ok = fail(error, "the problem is longer than the limit of %d MiB", TEXT_LIMIT >> 20);
    const Domain *domain = choose_domain(invocation, &problem);
    ok = ok && domain->pose(text_string(&problem.text), &posed, error) &&
         begin(app, invocation, domain, text_string(&posed), lasting, error);
    text_free(&problem.text);
    text_free(&posed);
    return ok;
}

/* The replay fills the engine's state; this keeps the main thread's in step. */
static bool mirror(void *context, const Event *event)
{
    App *app = context;
    state_apply(&app->state, event);
    view_observe(&app->view, event, false);
    return true;
}

static bool open_session(App *app, const Invocation *invocation, State *state, Error *error)
{
    SavedList saved = invocation->operands.count ? (SavedList){0} : folder_list();
    const char *path = invocation->operands.count ? invocation->operands.at[0]
                       : saved.count              ? saved.at[0].path
                                                  : NULL;
    Replay replay = {state, &app->arena, mirror, app};
    if (path)
        app->session = session_open(path, invocation->destination, &replay, &app->notice, error);
    else
        fail(error, "there is no saved session yet; name a file, or run `prism` to make one");
    saved_list_free(&saved);
    return app->session != NULL;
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
    bool ok = domain && settings_layer(&settings, &invocation->settings, domain, error);
    arrange_changes(app, &settings, &options);
    VEC_FREE(&settings);

    signals_install();
    if (ok && domain->ask &&
        (models_are_named(&app->preferences) || app->preferences.models[ROLE_POLICY]))
        ok = models_require(&app->preferences, error) &&
             models_open(&app->models, &app->preferences, &options, error);
    EngineSetup setup = setup_for(app);
    return ok && (app->engine = engine_resume(&setup, state, error));
}

bool launch_saved(App *app, const Invocation *invocation, Error *error)
{
    State state = state_new();
    bool ok = prepare(app, invocation, error) && open_session(app, invocation, &state, error) &&
              resume(app, invocation, &state, error);
    state_free(&state);
    return ok;
}
