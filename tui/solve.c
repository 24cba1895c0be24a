/* `prism solve`: the search with no screen. Standard output gets the solution and nothing else. */
#include "render/report.h"
#include "search/core/votes.h"
#include "tui/launch.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/subcommands.h"

#include <inttypes.h>
#include <unistd.h>

enum { METER_MS = 500 };

static void present(App *app, const Order *order, Result *result, const Error *error)
{
    if (error) {
        output_notice("%s", error->message);
        app->quitting = true;
    } else if (!app->json) {
        fputs(text_string(&result->text), stderr);
        output_page(stderr, &result->page, app->view.ascii);
    }
}

static void show_progress(const App *app, Meter *meter)
{
    const State *state = app->state;
    meter_show(meter, "searching", "rollout %u of %" PRId64 ", %zu nodes, %" PRId64 " calls, %d s",
               state->rollouts, state->options.rollouts, state->tree.nodes.count,
               state->ledger.total.calls, meter_seconds(meter));
}

/* Until the commands are done and the search has stopped, or a signal says to give up. */
static void wait_for_stop(App *app)
{
    Meter meter = {0};
    bool watched = isatty(STDERR_FILENO) && app->models.endpoints[ROLE_POLICY];
    for (app_pump(app); !app->quitting && !app_is_idle(app); app_pump(app)) {
        if (watched)
            show_progress(app, &meter);
        app_wait(app, NULL, watched ? METER_MS : -1);
        app->quitting = signals_take().ending;
        meter_hide(&meter);
    }
    meter_end(&meter);
}

static void print_solution(const App *app)
{
    Page warnings = {0};
    report_warnings(&warnings, app->state);
    output_page(stderr, &warnings, app->view.ascii);
    page_free(&warnings);
    if (app->json) {
        cJSON *json = cJSON_CreateObject();
        app_add_status(app, app->state, json);
        output_json(json);
        cJSON_Delete(json);
    } else {
        Page page = {0};
        report_solution(&page, app->state);
        output_page(stdout, &page, app->view.ascii);
        page_free(&page);
    }
}

int solve_run(Invocation *invocation, Error *error)
{
    static const Front front = {.present = present};
    App app;
    if (!launch_new(&app, invocation, error)) {
        app_close(&app);
        return EXIT_ON_ERROR;
    }
    app.front = &front;
    if (app.notice.length)
        output_notice("%s", app.notice.data);
    wait_for_stop(&app);
    app_arrange(&app, "run");
    wait_for_stop(&app);
    if (!app.fault)
        print_solution(&app);
    bool answered = votes_winner(app.state) != NODE_NONE;
    int status = app_close(&app);
    return status || answered ? status : EXIT_NO_ANSWER;
}
