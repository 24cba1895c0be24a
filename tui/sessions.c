/* `prism sessions`: the saved sessions, the latest first. */
#include "search/base/path.h"
#include "search/base/words.h"
#include "search/core/votes.h"
#include "sessions/folder.h"
#include "sessions/replay.h"
#include "tui/output.h"
#include "tui/subcommands.h"

/* A file larger than this is read only as far as its problem, so that the list comes at once. */
enum { WHOLE_READ_BYTES = 8 << 20, PROBLEM_BYTES = 70, ANSWER_BYTES = 40 };

typedef struct {
    const Saved *saved;
    const State *state; /* NULL if the file cannot be read */
    const char *trouble;
    bool whole;
} Summary;

static const char *answer_of(const Summary *summary)
{
    NodeId winner = summary->state ? votes_winner(summary->state) : NODE_NONE;
    return winner == NODE_NONE ? NULL : tree_node(&summary->state->tree, winner)->answer;
}

static void print_json(const Summary *summary)
{
    char changed[32];
    struct tm utc;
    strftime(changed, sizeof changed, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&summary->saved->changed.tv_sec, &utc));
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "session", summary->saved->path);
    json_add_string(json, "changed", changed);
    json_add_integer(json, "bytes", summary->saved->size);
    json_add_string(json, "problem", summary->state ? state_problem(summary->state) : NULL);
    json_add_string(json, "answer", answer_of(summary));
    if (summary->state && summary->whole)
        json_add_integer(json, "rollouts", summary->state->rollouts);
    else
        cJSON_AddNullToObject(json, "rollouts");
    json_add_string(json, "error", summary->trouble);
    output_json(json);
    cJSON_Delete(json);
}

static void print_lines(const Summary *summary)
{
    char changed[32];
    struct tm local;
    strftime(changed, sizeof changed, "%Y-%m-%d %H:%M",
             localtime_r(&summary->saved->changed.tv_sec, &local));
    Text text = {0};
    text_addf(&text, "%s  %s\n    ", changed, summary->saved->path);
    if (summary->state)
        words_add_line(&text, state_problem(summary->state), PROBLEM_BYTES);
    else
        text_add(&text, summary->trouble);
    if (summary->state && summary->whole) {
        text_addf(&text, "  (%u rollout%s, ", summary->state->rollouts,
                  plural(summary->state->rollouts));
        text_add(&text, answer_of(summary) ? "answer " : "no answer");
        words_add_line(&text, answer_of(summary) ? answer_of(summary) : "", ANSWER_BYTES);
        text_add_char(&text, ')');
    }
    output_line("%s", text.data);
    text_free(&text);
}

int sessions_run(Invocation *invocation, Error *error)
{
    SavedList list = folder_list();
    VEC_EACH(saved, &list) {
        State state = state_new();
        Arena arena = {0};
        bool whole = saved->size <= WHOLE_READ_BYTES;
        bool ok = replay_file(saved->path, &(Replay){&state, &arena, .limit = !whole}, error);
        Summary summary = {saved, ok ? &state : NULL, ok ? NULL : error->message, whole};
        (invocation->json ? print_json : print_lines)(&summary);
        state_free(&state);
        arena_free(&arena);
    }
    if (!list.count && !invocation->json) {
        char *folder = path_in(PLACE_STATE, "sessions");
        output_notice("there are no sessions in %s yet", folder);
        free(folder);
    }
    saved_list_free(&list);
    return EXIT_DONE;
}
