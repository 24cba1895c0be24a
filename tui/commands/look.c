#include "render/fields.h"
#include "render/report.h"
#include "tui/app.h"

static bool run_status(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string("Status");
    if (result->json)
        fields_status(result->json, &app->state, app->view.running, session_path(app->session));
    else
        report_status(&result->page, &app->state, app->view.running, session_path(app->session));
    return true;
}

static bool run_tree(App *app, const Args *args, Result *result, Error *error)
{
    if (result->json)
        fields_tree(result->json, &app->state);
    else if (app->front->open_prompt)
        view_close_page(&app->view);
    else
        report_tree(&result->text, &app->state, app->view.ascii);
    return true;
}

static bool run_show(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string(args->node == NODE_ROOT ? "Problem" : "Step");
    if (result->json) {
        fields_node(result->json, &app->state, args->node);
        fields_notes(result->json, &app->state, args->node);
    } else {
        report_node(&result->page, &app->state, args->node, app->view.raw, FULL);
    }
    return true;
}

static void explain(const State *state, NodeId id, Result *result)
{
    if (result->json)
        fields_why(result->json, state, id);
    else
        report_why(&result->page, state, id, FULL, 0);
}

static bool is_before_rollout(void *context, const Event *event)
{
    return event->type != EVENT_SELECT || event->rollout != *(const RolloutId *)context;
}

static bool explain_past(App *app, NodeId id, RolloutId rollout, Result *result, Error *error)
{
    if (rollout > app->state.rollouts)
        return fail(error, "there has been no rollout %u", rollout);
    State past = state_new();
    Arena arena = {0};
    bool ok = session_replay(app->session, &(Replay){&past, &arena, is_before_rollout, &rollout},
                             error) &&
              (id < past.tree.nodes.count ||
               fail(error, "#%u did not exist when rollout %u began", id, rollout));
    if (ok)
        explain(&past, id, result);
    state_free(&past);
    arena_free(&arena);
    return ok;
}

static bool run_why(App *app, const Args *args, Result *result, Error *error)
{
    NodeId parent = why_parent(&app->state, args->node);
    RolloutId rollout = (RolloutId)args->number;
    if (rollout) {
        result->title = string_format("The choice at #%u as rollout %u began", parent, rollout);
        return explain_past(app, args->node, rollout, result, error);
    }
    result->title = string_format("The choice at #%u", parent);
    explain(&app->state, args->node, result);
    return true;
}

/* Each request is an item of `calls`, and the reply that follows it fills in the rest. */
static bool add_call(App *app, CallId call, Result *result, Error *error)
{
    cJSON *calls = (cJSON *)json_member(result->json, "calls"), *item = NULL;
    VEC_EACH(paper, &app->state.ledger.papers) {
        if (paper->call != call)
            continue;
        Event event;
        cJSON *stored = session_read(app->session, paper->offset, &event, error);
        if (!stored)
            return false;
        event.call = call;
        if (calls && event.type == EVENT_REQUEST)
            item = fields_new_item(calls);
        if (item)
            fields_paper(item, &app->state, &event);
        report_paper(&result->page, &app->state, &event);
        item = event.type == EVENT_REQUEST ? item : NULL;
        cJSON_Delete(stored);
    }
    return true;
}

static bool run_prompt(App *app, const Args *args, Result *result, Error *error)
{
    if (result->json)
        cJSON_AddArrayToObject(result->json, "calls");
    for (CallId call = 1; call <= app->state.ledger.calls.count; call++)
        if (call_concerns(&app->state, call, args->node) && !add_call(app, call, result, error))
            return false;
    if (result->page.glyphs.count)
        result->title = string_format("The calls about #%u", args->node);
    else
        page_addf(&result->page, STYLE_PLAIN, "no model was called about #%u", args->node);
    return true;
}

static bool run_memory(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string("Memory");
    if (result->json)
        fields_memory(result->json, &app->state);
    else
        report_memory(&result->page, &app->state);
    return true;
}

static bool run_answers(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string("Answers");
    if (result->json)
        fields_answers(result->json, &app->state);
    else
        report_answers(&result->page, &app->state, FULL);
    return true;
}

const CommandRow look_commands[] = {
    {"status", "", "how the search stands, and what it has cost", run_status},
    {"tree", "", "the whole tree; on the screen, go back to it", run_tree},
    {"show", "NODE", "a step in full, with its scores and its trajectory", run_show},
    {"why", "NODE [ROLLOUT]", "its priority beside its siblings', now or as a rollout began",
     run_why},
    {"prompt", "NODE", "the exact requests and replies that made, scored and expanded it",
     run_prompt},
    {"memory", "", "both memories, with what each entry has done", run_memory},
    {"answers", "", "the vote", run_answers},
    {NULL},
};
