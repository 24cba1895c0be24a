#include "tui/eval/eval.h"

#include "render/eval/eval.h"
#include "search/base/path.h"
#include "tui/config.h"
#include "tui/output.h"

#include <inttypes.h>
#include <unistd.h>

static void print_summary(const Invocation *invocation, const Scoreboard *board)
{
    const char *out = invocation->batch.out;
    if (invocation->json) {
        cJSON *json = eval_summary_json(board);
        output_json(json);
        cJSON_Delete(json);
        return;
    }
    Page page = {0};
    eval_page(&page, board);
    if (out)
        page_addf(&page, STYLE_PLAIN,
                  "\n`prism open %s` lists the trees; report.html is there too.", out);
    output_page(stdout, &page, config_wants_ascii(&invocation->preferences));
    page_free(&page);
}

static bool write_html(const RunFolder *folder, const Scoreboard *board, Error *error)
{
    Text html = {0};
    eval_html(&html, board);
    bool ok = run_folder_put(folder, "report.html", &html, error);
    text_free(&html);
    return ok;
}

static bool check_errors(const Scoreboard *board, bool resumable, Error *error)
{
    VEC_EACH(outcome, &board->outcomes)
        if ((*outcome)->error)
            return fail_system(error, "%" PRId64 " search%s failed%s; the first, %s on %s: %s",
                               board->errors, board->errors == 1 ? "" : "es",
                               resumable ? ", which the same command tries again" : "",
                               (*outcome)->variant, (*outcome)->id, (*outcome)->error);
    return true;
}

bool report_evaluation(const Invocation *invocation, const Plan *plan, const Outcomes *outcomes,
                       const RunFolder *folder, Error *error)
{
    Scoreboard board = scoreboard_make(plan, outcomes);
    print_summary(invocation, &board);
    bool ok = (!folder || write_html(folder, &board, error)) &&
              check_errors(&board, folder && !invocation->batch.merge, error);
    scoreboard_free(&board);
    return ok;
}

/* The session is linked where it can be, and otherwise copied. */
static bool bring_session(const char *from, const char *to, Error *error)
{
    if (!from || access(from, F_OK) != 0)
        return true;
    if (!path_make_parents(to, error))
        return false;
    unlink(to);
    State state = state_new();
    Arena arena = {0};
    Text notice = {0};
    Session *copy = link(from, to) == 0 ? NULL
                                        : session_open(from, (Destination){to},
                                                       &(Replay){&state, &arena}, &notice, error);
    session_close(copy, true);
    text_free(&notice);
    state_free(&state);
    arena_free(&arena);
    return access(to, F_OK) == 0;
}

/* Adds to the folder each outcome that it lacks, or has only an error for. */
static bool gather(RunFolder *folder, const char *path, const Outcomes *shards, Outcomes *held,
                   Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < shards->list.count; i++) {
        const Outcome *outcome = &shards->list.at[i];
        const Outcome *known = outcomes_find(held, outcome->variant, outcome->position);
        if (known && (known->grade != GRADE_ERROR || outcome->grade == GRADE_ERROR))
            continue;
        char *session = run_folder_session(path, outcome->variant, outcome->position);
        cJSON *json = cJSON_Duplicate(outcome->json, true);
        cJSON_ReplaceItemInObjectCaseSensitive(json, "session", cJSON_CreateString(session));
        ok = bring_session(json_string(outcome->json, "session"), session, error) &&
             run_folder_add(folder, json, error);
        ok = outcomes_add(held, json, error) && ok;
        free(session);
    }
    return ok;
}

static bool print_merged(const Invocation *invocation, const Plan *plan, const Outcomes *outcomes,
                         const RunFolder *folder, Error *error)
{
    Scoreboard board = scoreboard_make(plan, outcomes);
    for (size_t i = 0; invocation->json && i < board.outcomes.count; i++)
        output_json(board.outcomes.at[i]->json);
    bool whole = !board.missing && !board.absent_shards.count;
    scoreboard_free(&board);
    return report_evaluation(invocation, plan, outcomes, folder, error) &&
           (whole ||
            fail(error, "the report is not complete; finish every shard, and merge again"));
}

bool report_merged(const Invocation *invocation, Error *error)
{
    const char *out = invocation->batch.out;
    Plan plan = {0};
    Outcomes shards = {0}, held = {0};
    RunFolder *folder = NULL;
    bool ok = true;
    VEC_EACH(path, &invocation->operands)
        ok = ok && run_folder_read(*path, &plan, &shards, error);
    if (ok && out)
        ok = (folder = run_folder_open(out, &plan, &held, error)) &&
             gather(folder, out, &shards, &held, error);
    ok = ok && print_merged(invocation, &plan, out ? &held : &shards, folder, error);
    run_folder_close(folder);
    outcomes_free(&shards);
    outcomes_free(&held);
    plan_free(&plan);
    return ok;
}
