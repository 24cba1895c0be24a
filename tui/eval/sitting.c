#include "tui/eval/eval.h"

#include "render/fields.h"
#include "search/answers/answer.h"
#include "search/base/path.h"
#include "search/batch/traced.h"
#include "search/core/actions.h"
#include "search/core/votes.h"
#include "sessions/bank/lookup.h"
#include "tui/output.h"
#include "tui/posing.h"

#include <sys/stat.h>
#include <unistd.h>

struct Sitting {
    const Exercise *exercise;
    const Variant *variant;
    Arena arena;
    State replayed;
    char *path;       /* of the session; NULL without --out */
    Session *session; /* likewise */
    Library *library; /* if it has evidence of its own */
    Lookup *lookup;
    Endpoint *embedder;
};

bool sitting_outline(Evaluation *evaluation, const Exercise *exercise, const Variant *variant,
                     Task *task)
{
    *task = (Task){.domain = evaluation->exam.domain->name,
                   .problem = exercise->problem,
                   .options = variant->options,
                   .cast = (size_t)(variant - evaluation->lineup.variants.at),
                   .gold = exercise->gold,
                   .failed_before =
                       outcomes_find(&evaluation->outcomes, variant->name, exercise->position)};
    if (exercise->trace) {
        task->steps = exercise->trace->steps;
        task->step_count = (size_t)exercise->bad_step;
    }
    if (variant->leader == NO_LEADER)
        return true;
    return outcomes_find_graded(&evaluation->outcomes,
                                evaluation->lineup.variants.at[variant->leader].name,
                                exercise->position);
}

static void match_tokens(const Evaluation *evaluation, Sitting *sitting, Task *task)
{
    const Variant *leader = &evaluation->lineup.variants.at[sitting->variant->leader];
    const Outcome *outcome =
        outcomes_find(&evaluation->outcomes, leader->name, sitting->exercise->position);
    char *tokens = string_format("%.0f", MAX_OF(outcome->efforts[EFFORT_COMPLETION], 1));
    Error never;
    options_set(&task->options, "max-tokens", arena_string(&sitting->arena, tokens), &never);
    free(tokens);
}

/* It is begun again if it was cut off before its first rollout, or was spoilt by a refusal. */
static bool take_up_session(Sitting *sitting, Task *task, Error *error)
{
    struct stat about;
    Text notice = {0};
    if (stat(sitting->path, &about) != 0 || !about.st_size)
        return true;
    sitting->session = session_open(sitting->path, (Destination){0},
                                    &(Replay){&sitting->replayed, &sitting->arena}, &notice, error);
    if (notice.length)
        output_notice("%s", notice.data);
    text_free(&notice);
    if (!sitting->session)
        return fail(error, "%s; delete that file, and its search is made again", error->message);
    if (!string_equal(state_problem(&sitting->replayed), task->problem))
        return fail(error, "%s is of another problem; move it away", sitting->path);
    if (sitting->replayed.rollouts && !search_refusal(&sitting->replayed)) {
        task->resumed = &sitting->replayed;
        return true;
    }
    session_close(sitting->session, true);
    sitting->session = NULL;
    unlink(sitting->path);
    return true;
}

static bool open_session(Sitting *sitting, const char *folder, Task *task, Error *error)
{
    sitting->path = run_folder_session(folder, sitting->variant->name, sitting->exercise->position);
    if (!path_make_parents(sitting->path, error) || !take_up_session(sitting, task, error))
        return false;
    if (!sitting->session &&
        !(sitting->session = session_create((Destination){sitting->path}, task->problem, error)))
        return false;
    task->setup.sink = session_sink(sitting->session);
    return true;
}

static bool open_library(const Evaluation *evaluation, Sitting *sitting, Task *task, Error *error)
{
    const PassageList *evidence = task->setup.evidence;
    if (evidence && evidence->count &&
        !posing_index(evidence, evaluation->preferences.corpus, &sitting->library, error))
        return false;
    task->setup.corpus = library_corpus(sitting->library ? sitting->library : evaluation->corpus);
    return true;
}

static void open_bank(const Evaluation *evaluation, Sitting *sitting, Task *task)
{
    const Endpoint *embedder = evaluation->casting.models->embedder;
    ClientLimits limits = engine_client_limits(&task->options);
    sitting->embedder = embedder ? endpoint_copy(embedder) : NULL;
    sitting->lookup = lookup_new(sitting->variant->bank->path, sitting->embedder, &limits);
    task->setup.shelf = lookup_shelf(sitting->lookup);
    task->setup.reach.tags = evaluation->tags.at;
    task->setup.stocked = true;
}

bool sitting_prepare(const Evaluation *evaluation, const Exercise *exercise, const Variant *variant,
                     Task *task, Error *error)
{
    const char *folder = evaluation->invocation->batch.out;
    Sitting *sitting = task->owner = NEW(Sitting);
    *sitting = (Sitting){exercise, variant, .replayed = state_new()};
    task->setup = (EngineSetup){
        &sitting->arena, .evidence = exercise->item ? &exercise->item->problem.evidence : NULL};
    if (variant->leader != NO_LEADER)
        match_tokens(evaluation, sitting, task);
    if (variant->bank)
        open_bank(evaluation, sitting, task);
    return (!action_is_on(&task->options, ACTION_RETRIEVE) ||
            open_library(evaluation, sitting, task, error)) &&
           (!folder || open_session(sitting, folder, task, error));
}

static void add_grade(cJSON *json, const Exercise *exercise, const State *state, const char *fault)
{
    NodeId winner = fault ? NODE_NONE : votes_winner(state);
    const Node *node = winner == NODE_NONE ? NULL : tree_node(&state->tree, winner);
    char *label = !node            ? NULL
                  : exercise->item ? set_item_label(exercise->item, node->answer)
                                   : alloc_string(node->answer);
    bool right = node && (node->end == END_SOLVED ||
                          (exercise->gold && answer_equal(label, exercise->gold)));
    cJSON_AddItemToObject(json, "correct", fault ? cJSON_CreateNull() : cJSON_CreateBool(right));
    json_add_string(json, "label", label);
    json_add_string(json, "error", fault);
    free(label);
}

static void add_trace(cJSON *json, const Exercise *exercise)
{
    char *answer = trace_answer(exercise->trace);
    json_add_integer(json, "first_error", exercise->bad_step);
    cJSON_AddBoolToObject(json, "was_correct", answer && answer_equal(answer, exercise->gold));
    free(answer);
}

cJSON *sitting_result(const Sitting *sitting, const State *state, const char *fault)
{
    const Exercise *exercise = sitting->exercise;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "id", exercise->id);
    json_add_integer(json, "position", (int64_t)exercise->position);
    json_add_string(json, "variant", sitting->variant->name);
    add_grade(json, exercise, state, fault);
    if (exercise->trace)
        add_trace(json, exercise);
    fields_status(json, state, false, sitting->path);
    cJSON_DeleteItemFromObjectCaseSensitive(json, "gold"); /* which a failed search never got */
    json_add_string(json, "gold", exercise->gold);

    /* What is counted is the line as it is stored. */
    Text line = {0};
    Error never;
    json_print(&line, json);
    cJSON_Delete(json);
    json = json_parse(line.data, line.length, &never);
    text_free(&line);
    return json;
}

void sitting_free(Sitting *sitting)
{
    if (sitting->lookup)
        lookup_free(sitting->lookup);
    endpoint_free(sitting->embedder);
    library_free(sitting->library);
    session_close(sitting->session, true);
    state_free(&sitting->replayed);
    arena_free(&sitting->arena);
    free(sitting->path);
    free(sitting);
}
