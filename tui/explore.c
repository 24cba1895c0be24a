/* `prism` and `prism open`: the screen where there can be one, and line mode otherwise. */
#include "tui/explorer.h"
#include "tui/launch.h"
#include "tui/line_mode.h"
#include "tui/output.h"
#include "tui/subcommands.h"
#include "tui/terminal.h"

#include <fcntl.h>
#include <unistd.h>

/* After a problem or a script has been piped in, the keys can still come from the terminal. */
static void take_back_terminal(const Invocation *invocation)
{
    if (!string_equal(invocation->file, "-") || !isatty(STDOUT_FILENO))
        return;
    int fd = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (fd >= 0) {
        dup2(fd, STDIN_FILENO);
        close(fd);
    }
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
    explorer_run(app);
    terminal_close();
    if (app->changed && session_path(app->session))
        output_notice("the session is in %s; `prism open` goes back to it",
                      session_path(app->session));
    return app_close(app);
}

int explore_run(Invocation *invocation, Error *error)
{
    App app;
    return explore(&app, invocation, launch_new(&app, invocation, true, error));
}

int open_run(Invocation *invocation, Error *error)
{
    App app;
    return explore(&app, invocation, launch_saved(&app, invocation, error));
}
