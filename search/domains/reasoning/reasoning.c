#include "search/domains/reasoning/reasoning.h"

#include "search/answers/answer.h"
#include "search/base/utf8.h"
#include "search/base/words.h"
#include "search/core/actions.h"
#include "search/domains/reasoning/cut.h"
#include "search/domains/reasoning/moves.h"
#include "search/llm/chat.h"

static const char only_repeats[] = "the reply only repeated earlier steps";

static bool pose(const char *typed, Text *problem, Error *error)
{
    utf8_add_valid(problem, typed);
    text_trim(problem);
    return problem->length || fail(error, "the problem is empty");
}

static void describe(const char *problem, Text *text)
{
    text_add(text, problem);
}

/* At the depth limit, or once the model has shown that it has nothing to add. */
static bool must_conclude(const State *state, NodeId parent)
{
    const Tree *tree = &state->tree;
    const Node *node = tree_node(tree, parent);
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note))
        if (note->type == NOTE_ERROR && string_equal(note->reason, only_repeats))
            return true;
    return node->depth + 1 >= state->options.depth;
}

/* One step is asked for in place of a stream where the solution must end, or where it is the
 * thinking that is searched. */
static bool runs_on(const Question *question)
{
    const State *state = question->state;
    return question->action == ACTION_FINISH ||
           (question->action == ACTION_STREAM && state->options.think != THINK_STEPS &&
            !must_conclude(state, question->parent));
}

static bool is_plain(const Question *question)
{
    return question->action == ACTION_STEP || action_runs_on(question->action);
}

static TemplateId template_for(const Question *question, bool prefill)
{
    bool first = question->parent == NODE_ROOT;
    if (prefill)
        return TEMPLATE_PREFILL;
    if (runs_on(question))
        return first ? TEMPLATE_SOLUTION : TEMPLATE_CONTINUATION;
    if (must_conclude(question->state, question->parent))
        return TEMPLATE_LAST_STEP;
    return first ? TEMPLATE_FIRST_STEP : TEMPLATE_STEP;
}

static void ask_plainly(const Question *question, ChatRequest *request)
{
    const State *state = question->state;
    bool last = !runs_on(question) && must_conclude(state, question->parent);
    bool prefill = state->options.prefill && question->can_prefill && !last &&
                   state->options.think == THINK_OFF;
    Text steps = {0}, prompt = {0}, numeral = {0};
    text_addf(&numeral, "%zu", steps_add_numbered(&steps, &state->tree, question->parent) + 1);
    template_fill(&prompt, state_template(state, template_for(question, prefill)),
                  (Blank[]){{"problem", state_problem(state)},
                            {"steps", prefill ? "" : text_string(&steps)},
                            {"notes", question->notes},
                            {"number", text_string(&numeral)},
                            {NULL, NULL}});
    chat_add(request, CHAT_SYSTEM, state_template(state, TEMPLATE_SYSTEM));
    chat_add(request, CHAT_USER, text_string(&prompt));
    if (prefill && steps.length)
        chat_add(request, CHAT_ASSISTANT, text_string(&steps));
    request->max_tokens =
        (int)(runs_on(question) ? state->options.finish_tokens : state->options.reply_tokens);
    text_free(&steps);
    text_free(&prompt);
    text_free(&numeral);
}

static void ask(const Question *question, ChatRequest *request)
{
    (is_plain(question) ? ask_plainly : moves_ask)(question, request);
}

static bool is_on_path(const Tree *tree, NodeId id, const char *step)
{
    uint64_t key = words_key(step);
    while (id != NODE_ROOT && tree_node(tree, id)->key != key)
        id = tree_node(tree, id)->parent;
    return id != NODE_ROOT;
}

typedef struct {
    bool whole;    /* the step has ended, though the reply may not have */
    bool repeated; /* earlier steps came before it, and were passed over */
} Found;

static Found find_in(const State *state, NodeId parent, const Text *text, CutRule rule, Text *step)
{
    Found found = {0};
    const char *cursor = text_string(text);
    for (;;) {
        found.whole = cut_step(&cursor, rule, step);
        if (!step->length || !is_on_path(&state->tree, parent, step->data))
            return found;
        found.repeated = true;
    }
}

static Found find_step(const State *state, NodeId parent, const ChatReply *reply, Text *step)
{
    if (state->options.think == THINK_STEPS && !must_conclude(state, parent)) {
        Found found = find_in(state, parent, &reply->reasoning, CUT_AT_PARAGRAPH, step);
        found.whole |= reply->content.length > 0;
        if (step->length)
            return found;
    }
    return find_in(state, parent, &reply->content, CUT_AT_RESULT, step);
}

/* Until a lone </think> arrives, thinking cannot be told from content. */
static bool may_be_thinking(const State *state, const ChatReply *so_far)
{
    return state->options.think == THINK_ON && !so_far->reasoning.length;
}

static bool heard_enough(const Question *question, const ChatReply *so_far)
{
    const State *state = question->state;
    NodeId parent = question->parent;
    if (so_far->content.length > TEXT_LIMIT)
        return true;
    if (may_be_thinking(state, so_far))
        return false;
    if (!is_plain(question))
        return moves_heard_enough(question, so_far);
    Text step = {0}, answer = {0};
    bool enough = find_step(state, parent, so_far, &step).whole &&
                  (!must_conclude(state, parent) || answer_declared(text_string(&step), &answer));
    text_free(&step);
    text_free(&answer);
    return enough;
}

static bool explain_silence(const ChatReply *reply, Found found, Error *error)
{
    bool truncated = reply->outcome == CHAT_TRUNCATED;
    if (found.repeated && !truncated)
        return fail(error, "%s", only_repeats);
    if (reply->reasoning.length && !*string_skip_space(text_string(&reply->content)))
        return fail(error, "the model thought and wrote no step; `set think on` gives it room, and "
                           "`set think-tokens N` more");
    if (truncated)
        return fail(error, "the reply was cut off before a step ended; raise reply-tokens");
    return fail(error, "the reply was empty");
}

static bool read_step(const Question *question, const ChatReply *reply, Step *step, Error *error)
{
    if (!is_plain(question) && *string_skip_space(text_string(&reply->content)))
        return moves_read(question, reply, step, error);
    if (!is_plain(question))
        return explain_silence(reply, (Found){0}, error);
    const State *state = question->state;
    NodeId parent = question->parent;
    Found found = find_step(state, parent, reply, &step->text);
    if (!found.whole && reply->outcome == CHAT_TRUNCATED)
        cut_to_whole_sentences(&step->text);
    if (!step->text.length)
        return explain_silence(reply, found, error);
    if (step->text.length > TEXT_LIMIT)
        return fail(error, "the step is longer than the limit of %d MiB", TEXT_LIMIT >> 20);

    bool ends = answer_declared(step->text.data, &step->answer);
    if (!ends && must_conclude(state, parent)) {
        /* No step may follow, so all that it said is the last one. */
        if (answer_declared(text_string(&reply->content), &step->answer)) {
            text_clear(&step->text);
            words_add_line(&step->text, reply->content.data, TEXT_LIMIT);
        }
        ends = step->answer.length || answer_extract(step->text.data, &step->answer);
    }
    step->end = ends && step->answer.length ? END_ANSWER : END_NONE;
    step->key = words_key(step->text.data);
    return true;
}

static bool read_on(const State *state, NodeId parent, const ChatReply *so_far, Reading *reading,
                    Step *step)
{
    const char *start = text_string(&so_far->content);
    const char *cursor = start + MIN_OF(reading->offset, so_far->content.length);
    if (!reading->ended && may_be_thinking(state, so_far))
        return false;
    do {
        bool whole = cut_step(&cursor, CUT_AT_RESULT, &step->text);
        if (!whole && reading->ended && so_far->outcome == CHAT_TRUNCATED)
            cut_to_whole_sentences(&step->text);
        if ((!whole && !reading->ended) || !step->text.length || step->text.length > TEXT_LIMIT)
            return false;
        reading->offset = (size_t)(cursor - start);
    } while (is_on_path(&state->tree, parent, step->text.data));
    step->key = words_key(step->text.data);
    step->end = answer_declared(step->text.data, &step->answer) ? END_ANSWER : END_NONE;
    return true;
}

static bool accept_step(const State *state, NodeId parent, const char *text, Step *step,
                        Error *error)
{
    text_add(&step->text, text);
    text_trim(&step->text);
    step->key = words_key(step->text.data);
    step->end = answer_declared(step->text.data, &step->answer) ? END_ANSWER : END_NONE;
    return step->text.length || fail(error, "a step needs some text");
}

const Domain reasoning_domain = {
    .name = "reasoning",
    .sort = IN_WORDS,
    .settings =
        (const Setting[]){
            {"actions", "stream"}, {"openings", "5"}, {"max-expansions", "5"}, {NULL, NULL}},
    .scorers = "arith,judge",
    .pose = pose,
    .describe = describe,
    .same_answer = answer_equal,
    .accept = accept_step,
    .ask = ask,
    .heard_enough = heard_enough,
    .read = read_step,
    .runs_on = runs_on,
    .read_on = read_on,
};
