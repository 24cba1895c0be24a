#include "render/fields.h"
#include "render/pieces.h"
#include "render/report.h"
#include "search/core/priority.h"
#include "tui/app.h"

#include <math.h>

static bool run_status(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string("Status");
    if (result->json)
        app_add_status(app, app->state, result->json);
    else
        report_status(&result->page, app->state, app->view.running, session_path(app->session));
    return true;
}

static bool run_tree(App *app, const Args *args, Result *result, Error *error)
{
    if (result->json)
        fields_tree(result->json, app->state);
    else if (app_has_screen(app))
        app_go_to(app, app->view.cursor);
    else
        report_tree(&result->text, app->state, &app->view.sieve, app->view.ascii);
    return true;
}

static bool run_show(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string(args->node == NODE_ROOT ? "Problem" : "Step");
    if (result->json) {
        fields_node(result->json, app->state, args->node);
        fields_notes(result->json, app->state, args->node);
    } else {
        report_node(&result->page, app->state, args->node, app->view.raw, FULL);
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

/* The position before the move by which a rollout went below `parent`; or, if it never did, before
 * its first. 0 if there is no such rollout. */
static size_t find_choice(const App *app, NodeId parent, RolloutId rollout)
{
    size_t first = 0;
    for (size_t at = 0; at < app->history.events.count; at++) {
        Event event = tape_at(&app->history.events, at);
        if ((event.type != EVENT_SELECT && event.type != EVENT_DESCEND) || event.rollout != rollout)
            continue;
        if (event.node != parent && tree_is_within(&app->live.tree, event.node, parent))
            return at;
        first = first ? first : at;
    }
    return first;
}

static void tell_choice(const State *past, NodeId parent, const Event *choice, Result *result)
{
    NodeId taken = tree_step_towards(&past->tree, parent, choice->node);
    if (result->json)
        cJSON_AddNumberToObject(result->json, "taken", taken == NODE_NONE ? NAN : (double)taken);
    if (taken == NODE_NONE) {
        page_addf(&result->page, STYLE_STRONG, "Rollout %u took no step under #%u.\n",
                  choice->rollout, parent);
        return;
    }
    const Node *node = tree_node(&past->tree, taken);
    const char *how = taken == priority_best_child(past, parent) ? "" : ", where you sent it";
    if (choice->type == EVENT_DESCEND && !node->visits)
        how = node->end == END_SOLVED     ? ", the solution"
              : node->score == SCORE_NONE ? ", at random among the new steps"
                                          : ", the new step with the best score and bias";
    page_addf(&result->page, STYLE_STRONG, "Rollout %u took #%u%s.\n", choice->rollout, taken, how);
}

static bool explain_past(App *app, NodeId id, RolloutId rollout, Result *result, Error *error)
{
    NodeId parent = why_parent(app->state, id);
    size_t position = find_choice(app, parent, rollout);
    if (!position)
        return fail(error, "there has been no rollout %u", rollout);
    Event choice = tape_at(&app->history.events, position);
    State past = state_copy(&app->live);
    history_seek(&app->history, &past, app->history.events.count, position);
    bool ok = id < past.tree.nodes.count ||
              fail(error, "#%u did not exist when rollout %u chose", id, rollout);
    if (ok) {
        tell_choice(&past, parent, &choice, result);
        explain(&past, id, result);
    }
    state_free(&past);
    return ok;
}

static bool run_why(App *app, const Args *args, Result *result, Error *error)
{
    NodeId parent = why_parent(app->state, args->node);
    RolloutId rollout = (RolloutId)args->number;
    if (rollout) {
        result->title = string_format("The choice at #%u as rollout %u saw it", parent, rollout);
        return explain_past(app, args->node, rollout, result, error);
    }
    result->title = string_format("The choice at #%u", parent);
    explain(app->state, args->node, result);
    return true;
}

/* Each request is an item of `calls`, and the reply that follows it fills in the rest. */
static bool add_call(App *app, CallId call, Result *result, Error *error)
{
    cJSON *calls = (cJSON *)json_member(result->json, "calls"), *item = NULL;
    VEC_EACH(paper, &app->state->ledger.papers) {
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
            fields_paper(item, app->state, &event);
        report_paper(&result->page, app->state, &event);
        item = event.type == EVENT_REQUEST ? item : NULL;
        cJSON_Delete(stored);
    }
    return true;
}

static bool run_prompt(App *app, const Args *args, Result *result, Error *error)
{
    if (result->json)
        cJSON_AddArrayToObject(result->json, "calls");
    for (CallId call = 1; call <= app->state->ledger.calls.count; call++)
        if (call_concerns(app->state, call, args->node) && !add_call(app, call, result, error))
            return false;
    if (result->page.glyphs.count)
        result->title = string_format("The calls about #%u", args->node);
    else
        page_addf(&result->page, STYLE_PLAIN, "no model was called about #%u", args->node);
    return true;
}

static bool run_answers(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string("Answers");
    if (result->json)
        fields_answers(result->json, app->state);
    else
        report_answers(&result->page, app->state, FULL);
    return true;
}

static bool run_debate(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string("Debates");
    if (result->json)
        fields_debates(result->json, app->state);
    else
        report_debates(&result->page, app->state, FULL);
    return true;
}

static bool run_prior(App *app, const Args *args, Result *result, Error *error)
{
    result->title = alloc_string("The prior");
    if (result->json)
        fields_prior(result->json, app->state);
    else
        report_prior(&result->page, app->state, FULL);
    return true;
}

static bool run_diff(App *app, const Args *args, Result *result, Error *error)
{
    const State *states[] = {app->state, app->state};
    NodeId ends[] = {args->node,
                     args->other == NODE_NONE ? best_line_end(app->state) : args->other};
    result->title = string_format("#%u beside #%u", ends[0], ends[1]);
    if (result->json)
        fields_diff(result->json, states, ends);
    else
        report_diff(&result->page, states, ends, app->view.raw, app->view.width - 2);
    return true;
}

static bool run_compare(App *app, const Args *args, Result *result, Error *error)
{
    State other = state_new();
    Arena arena = {0};
    char *path = command_path(args->rest);
    const State *states[] = {app->state, &other};
    const char *own = session_path(app->session), *names[] = {own ? own : "this search", path};
    bool ok = replay_file(path, &(Replay){.state = &other, .arena = &arena}, error);
    result->title = alloc_string("Two searches");
    if (ok && result->json) {
        cJSON *searches = cJSON_AddArrayToObject(result->json, "searches");
        fields_status(fields_new_item(searches), states[0], false, own);
        fields_status(fields_new_item(searches), states[1], false, path);
        fields_diff(result->json, states,
                    (NodeId[]){best_line_end(states[0]), best_line_end(states[1])});
    } else if (ok) {
        report_comparison(&result->page, states, names, app->view.width - 2);
    }
    state_free(&other);
    arena_free(&arena);
    free(path);
    return ok;
}

const CommandRow look_commands[] = {
    {"status", "", "how the search stands, and what it has cost", run_status},
    {"tree", "", "the whole tree; on the screen, go back to it", run_tree},
    {"show", "NODE", "a step in full, with its scores and its trajectory", run_show},
    {"why", "NODE [ROLLOUT]", "its priority beside its siblings', now or as a rollout saw it",
     run_why},
    {"prompt", "NODE", "the exact requests and replies that made, scored and expanded it",
     run_prompt},
    {"answers", "", "the vote", run_answers},
    {"debate", "", "the agents' plans, criticisms and votes, the latest first", run_debate},
    {"prior", "", "the weights that a built-in domain has learnt for a step's features", run_prior},
    {"diff", "NODE [NODE]", "two trajectories side by side; the second is by default the best",
     run_diff},
    {"compare", "FILE", "this search beside a saved one", run_compare},
    {NULL},
};
