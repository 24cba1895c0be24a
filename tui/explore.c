/* `prism` and `prism open`: the screen where there can be one, and line mode otherwise. */
#include "sessions/folder.h"
#include "sessions/run_folder.h"
#include "tui/eval/browse.h"
#include "tui/explorer.h"
#include "tui/launch.h"
#include "tui/line_mode.h"
#include "tui/output.h"
#include "tui/picker.h"
#include "tui/subcommands.h"
#include "tui/terminal.h"

#include <fcntl.h>
#include <unistd.h>

/* After a problem or a trace has been piped in, the keys can still come from the terminal. With no
 * terminal, the rest of a followed pipe must not be taken for commands. */
static void take_back_terminal(const Invocation *invocation)
{
    bool piped = string_equal(invocation->file, "-") ||
                 (invocation->operands.count && string_equal(invocation->operands.at[0], "-"));
    if (!piped)
        return;
    int fd = isatty(STDOUT_FILENO) ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1;
    fd = fd >= 0 ? fd : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        dup2(fd, STDIN_FILENO);
        close(fd);
    }
}

/* The other session opens as a copy with no model, so that no slip of a key changes it. A jump from
 * there becomes the next detour. */
static void take_detour(App *app, const Invocation *invocation)
{
    Invocation plain = {invocation->subcommand, .no_bank = !app->banking.bank, .looks_only = true,
                        .destination.nowhere = true,
                        .preferences = {.bank = app->preferences.bank,
                                        .author = app->preferences.author,
                                        .ascii = app->preferences.ascii}};
    App other;
    Error error;
    page_clear(&app->view.message);
    if (app->view.running) {
        app_tell(app, (Command){.type = COMMAND_PAUSE});
        app_add_notice(app, "the search was paused while you were away");
    }
    if (launch_saved(&other, &plain, app->detour.session, &error)) {
        text_clear(&other.notice);
        text_add(&other.notice,
                 "A copy of the search where that step was. ] goes on; q goes back.");
        other.banking.visiting = app->detour.session;
        other.browser.visited = string_copy(app->browser.visited);
        other.browser.visit = app->browser.visit;
        app_arrange(&other, "cursor %u", app->detour.node);
        explorer_run(&other);
        app->browser.visit = other.browser.visit;
        free(app->browser.visited);
        app->browser.visited = string_copy(other.browser.visited);
    } else {
        page_add(&app->view.message, STYLE_BAD, error.message);
    }
    Detour next = other.detour;
    app_close(&other);
    free(app->detour.session);
    app->detour = next;
    app->quitting = signals_take().ending;
}

static int explore(App *app, const Invocation *invocation, bool launched)
{
    if (!launched) {
        app_close(app);
        return EXIT_ON_ERROR;
    }
    take_back_terminal(invocation);
    if (invocation->plain || invocation->json || !terminal_open(&app->preferences)) {
        line_mode_run(app);
        return app_close(app);
    }
    for (explorer_run(app); app->detour.session; explorer_run(app))
        while (app->detour.session)
            take_detour(app, invocation);
    terminal_close();
    if (app->changed && session_path(app->session))
        output_notice("the session is in %s; `prism open` goes back to it",
                      session_path(app->session));
    return app_close(app);
}

int explore_run(Invocation *invocation, Error *error)
{
    App app;
    return explore(&app, invocation, launch_new(&app, invocation, error));
}

int explore_bank(Invocation *invocation, Error *error)
{
    App app;
    return explore(&app, invocation, launch_bank(&app, invocation, error));
}

static int explore_item(const Invocation *invocation, const void *import, size_t index,
                        Error *error)
{
    App app;
    return explore(&app, invocation, launch_import(&app, invocation, import, index, error));
}

typedef int Opener(const Invocation *invocation, const void *list, size_t index, Error *error);

/* Quitting a tree goes back to the list, unless the one session file named has been used up. */
static int browse(const Invocation *invocation, Menu *menu, Opener *open_one, const void *list,
                  Error *error)
{
    Config config;
    int status = config_load(&config, error) ? EXIT_DONE : EXIT_ON_ERROR;
    Preferences preferences = preferences_merge(invocation->preferences, &config.preferences);
    size_t index;
    while (status == EXIT_DONE && picker_choose(menu, &preferences, &index)) {
        status = open_one(invocation, list, index, error);
        if (invocation->destination.path || signals_take().ending)
            break;
    }
    config_free(&config);
    return status;
}

static int browse_import(const Invocation *invocation, const Import *import, Error *error)
{
    char *title = string_format("%s: %s", invocation->operands.at[0], import_format(import));
    Menu menu = picker_menu(import, title);
    int status = browse(invocation, &menu, explore_item, import, error);
    menu_free(&menu);
    free(title);
    return status;
}

static int open_import(const Invocation *invocation, const Import *import, Error *error)
{
    size_t index = 0;
    if (invocation->item && !import_find(import, invocation->item, &index, error))
        return EXIT_ON_ERROR;
    if (invocation->item || import_has_one_problem(import))
        return explore_item(invocation, import, index, error);
    take_back_terminal(invocation);
    if (launch_wants_screen(invocation))
        return browse_import(invocation, import, error);
    picker_print(import, invocation->json);
    fail(error, "%s holds %zu items; choose one with --item", invocation->operands.at[0],
         import_count(import));
    return EXIT_ON_ERROR;
}

static int open_session(const Invocation *invocation, const char *path, Error *error)
{
    if (invocation->item || invocation->fields) {
        fail(error, "%s is a session, which holds one search; leave out --item and --fields", path);
        return EXIT_ON_ERROR;
    }
    App app;
    bool launched = launch_saved(&app, invocation, path, error);
    if (launched && invocation->operands.count > 1) {
        char *line = string_format("compare %s", invocation->operands.at[1]);
        app_script(&app, line);
        free(line);
    }
    return explore(&app, invocation, launched);
}

static int open_search(const Invocation *invocation, const void *roll, size_t index, Error *error)
{
    App app;
    return explore(&app, invocation,
                   launch_saved(&app, invocation, roll_session(roll, index), error));
}

static int open_evaluation(const Invocation *invocation, Roll *roll, Error *error)
{
    size_t index;
    if (invocation->item)
        return roll_find(roll, invocation->item, &index, error)
                   ? open_search(invocation, roll, index, error)
                   : EXIT_ON_ERROR;
    if (!launch_wants_screen(invocation)) {
        roll_print(roll, invocation->json);
        return EXIT_DONE;
    }
    return browse(invocation, &roll->menu, open_search, roll, error);
}

static int open_latest(const Invocation *invocation, Error *error)
{
    SavedList saved = folder_list();
    int status = saved.count ? open_session(invocation, saved.at[0].path, error) : EXIT_ON_ERROR;
    if (!saved.count)
        fail(error, "there is no saved session yet; name a file, or run `prism` to make one");
    saved_list_free(&saved);
    return status;
}

int open_run(Invocation *invocation, Error *error)
{
    App app;
    size_t files = invocation->operands.count;
    if (invocation->follow && files != 1) {
        fail(error, "usage: prism open --follow FILE");
        return EXIT_ON_ERROR;
    }
    if (invocation->follow)
        return explore(&app, invocation, launch_following(&app, invocation, error));
    if (!files)
        return open_latest(invocation, error);

    const char *path = invocation->operands.at[0];
    if (files > 1 || replay_recognises(path))
        return open_session(invocation, path, error);
    if (run_folder_exists(path)) {
        Roll roll = {0};
        int status = roll_read(&roll, path, error) ? open_evaluation(invocation, &roll, error)
                                                   : EXIT_ON_ERROR;
        roll_free(&roll);
        return status;
    }
    Import *import = import_read(path, invocation->fields, error);
    if (!import)
        return EXIT_ON_ERROR;
    int status = open_import(invocation, import, error);
    import_free(import);
    return status;
}
