/* Qwen2.5-Math-PRM and its like. The whole solution goes in as one message with a marker after
 * each step, and a pair of numbers comes back for each marker: wrong, then right. */
#include "search/llm/chat.h"
#include "search/prm/scorers.h"

#include <math.h>
#include <string.h>

static const char marker[] = "<extra_0>";

/* A marker within the text would be scored as a step of its own. */
static void add_unmarked(Text *text, const char *string)
{
    for (const char *at; (at = strstr(string, marker)); string = at + strlen(marker)) {
        text_add_bytes(text, string, (size_t)(at - string));
        text_add_char(text, ' ');
    }
    text_add(text, string);
}

static void ask(const Domain *domain, const State *state, NodeId id, ChatRequest *request)
{
    Text described = {0}, problem = {0}, solution = {0};
    NodeList path = {0};
    domain->describe(state_problem(state), &described);
    add_unmarked(&problem, text_string(&described));
    tree_path(&state->tree, id, &path);
    for (size_t i = 1; i < path.count; i++) {
        add_unmarked(&solution, tree_node(&state->tree, path.at[i])->text);
        text_add(&solution, marker);
    }
    chat_add(request, CHAT_SYSTEM, state_template(state, TEMPLATE_POOLING));
    chat_add(request, CHAT_USER, text_string(&problem));
    chat_add(request, CHAT_ASSISTANT, text_string(&solution));
    request->pooling = true;
    text_free(&described);
    text_free(&problem);
    text_free(&solution);
    VEC_FREE(&path);
}

/* Whether the server has applied the softmax depends on its version and its settings. */
static double chance_of_right(ChatRow row)
{
    double wrong = row.values[0], right = row.values[1];
    bool normalised = wrong >= 0 && right >= 0 && fabs(wrong + right - 1) < 0.01;
    return normalised ? MIN_OF(right, 1) : 1 / (1 + exp(wrong - right));
}

static bool read_path(const ChatReply *reply, Score *scores, size_t count, Error *error)
{
    if (reply->rows.count != count)
        return fail(error, "the model gave %zu score%s for %zu step%s; it must score at each %s",
                    reply->rows.count, plural(reply->rows.count), count, plural(count), marker);
    for (size_t i = 0; i < count; i++) {
        ChatRow row = reply->rows.at[i];
        if (!isfinite(row.values[0]) || !isfinite(row.values[1]))
            return fail(error, "the model gave no pair of numbers for step %zu", i + 1);
        scores[i] = score_from_real(chance_of_right(row));
    }
    return true;
}

const Scorer pooling_scorer = {
    .name = "pooling",
    .help = "a reward model such as Qwen2.5-Math-PRM, through vLLM's /pooling",
    .probability = true,
    .suits = IN_ANY,
    .seat = SEAT_POOLING,
    .ask = ask,
    .read_path = read_path,
};
