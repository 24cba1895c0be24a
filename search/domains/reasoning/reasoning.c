#include "search/domains/reasoning/reasoning.h"

#include "search/answers/answer.h"
#include "search/base/utf8.h"
#include "search/base/words.h"
#include "search/domains/reasoning/cut.h"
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

static void ask(const Question *question, ChatRequest *request)
{
    const State *state = question->state;
    unsigned number = tree_node(&state->tree, question->parent)->depth + 1U;
    bool last = must_conclude(state, question->parent);
    bool prefill = state->options.prefill && question->can_prefill && !last &&
                   state->options.think == THINK_OFF;
    Text steps = {0}, prompt = {0}, numeral = {0};
    steps_add_numbered(&steps, &state->tree, question->parent);
    text_addf(&numeral, "%u", number);

    TemplateId template = number == 1 ? TEMPLATE_FIRST_STEP : TEMPLATE_STEP;
    if (last || prefill)
        template = last ? TEMPLATE_LAST_STEP : TEMPLATE_PREFILL;
    template_fill(&prompt, state_template(state, template),
                  (Blank[]){{"problem", state_problem(state)},
                            {"steps", prefill ? "" : text_string(&steps)},
                            {"notes", question->notes},
                            {"number", text_string(&numeral)},
                            {NULL, NULL}});
    chat_add(request, CHAT_SYSTEM, state_template(state, TEMPLATE_SYSTEM));
    chat_add(request, CHAT_USER, text_string(&prompt));
    if (prefill && steps.length)
        chat_add(request, CHAT_ASSISTANT, text_string(&steps));
    text_free(&steps);
    text_free(&prompt);
    text_free(&numeral);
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

static bool heard_enough(const State *state, NodeId parent, const ChatReply *so_far)
{
    if (so_far->content.length > TEXT_LIMIT)
        return true;
    /* Until a lone </think> arrives, thinking cannot be told from content. */
    if (state->options.think == THINK_ON && !so_far->reasoning.length)
        return false;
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

static bool read_step(const State *state, NodeId parent, const ChatReply *reply, Step *step,
                      Error *error)
{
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
    .scorers = "arith,judge",
    .pose = pose,
    .describe = describe,
    .same_answer = answer_equal,
    .accept = accept_step,
    .ask = ask,
    .heard_enough = heard_enough,
    .read = read_step,
};
