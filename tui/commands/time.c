#include "render/timeline.h"
#include "tui/travel.h"

static bool arrive(App *app, size_t position, Result *result)
{
    travel_to(app, position);
    if (result->json) {
        cJSON_AddBoolToObject(result->json, "live", !app->view.past);
        json_add_integer(result->json, "rollouts", app->state->rollouts);
        json_add_integer(result->json, "nodes", (int64_t)app->state->tree.nodes.count);
        return true;
    }
    if (!app->view.past)
        page_add(&result->page, STYLE_PLAIN, "live: this is the present");
    else if (position == app->history.moments.at[0])
        page_add(&result->page, STYLE_PLAIN, "the start");
    else
        timeline_add_recent(&result->page, &app->view, 1);
    return true;
}

static bool move_by(App *app, int64_t moments, Result *result)
{
    return arrive(app, history_move(&app->history, view_position(&app->view), moments), result);
}

static bool run_back(App *app, const Args *args, Result *result, Error *error)
{
    return move_by(app, -MAX_OF(args->number, 1), result);
}

bool time_forward(App *app, const Args *args, Result *result, Error *error)
{
    return move_by(app, MAX_OF(args->number, 1), result);
}

bool time_next(App *app, const Args *args, Result *result, Error *error)
{
    size_t position = view_position(&app->view);
    for (int64_t left = MAX_OF(args->number, 1); left && position < app->history.events.count;) {
        EventType type = tape_type(&app->history.events, position++);
        left -= type == EVENT_BACKUP || type == EVENT_ABANDON;
    }
    return arrive(app, history_move(&app->history, position - 1, 1), result);
}

static bool run_goto(App *app, const Args *args, Result *result, Error *error)
{
    int64_t rollout;
    size_t position;
    if (!string_to_integer(args->word, &rollout) || rollout < 0 || rollout > app->live.rollouts)
        return fail(error, "goto takes a rollout from 0 to %u, not `%s`", app->live.rollouts,
                    args->word);
    if (!history_after_rollout(&app->history, (RolloutId)rollout, &position))
        return fail(error, "rollout %s has not ended", args->word);
    return arrive(app, position, result);
}

static bool run_live(App *app, const Args *args, Result *result, Error *error)
{
    return arrive(app, app->history.events.count, result);
}

static bool run_fork(App *app, const Args *args, Result *result, Error *error)
{
    if (!travel_fork(app, error))
        return false;
    app_tell_of_fork(app, result);
    travel_settle(app, true);
    return true;
}

const CommandRow time_commands[] = {
    {"back", "[N]", "go back N phases or edits; this pauses, and changes nothing", run_back},
    {"forward", "[N]", "replay N phases or edits", time_forward},
    {"goto", "NUMBER", "go to just after that rollout ended; 0 is the start", run_goto},
    {"live", "", "come back to the present", run_live},
    {"fork", "", "go on from this moment in a new session, as steering from the past does",
     run_fork},
    {NULL},
};
