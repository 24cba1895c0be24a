/* A model's own words, as steps, as grades and as lessons. */
#include "tests/fuzz/fuzz.h"

#include "search/base/utf8.h"
#include "search/cards/distil.h"
#include "search/core/actions.h"
#include "search/domains/reasoning/reasoning.h"
#include "search/prm/scorers.h"

#include <string.h>

static void check_step(const Step *step)
{
    HOLDS(step->text.length && is_utf8(step->text.data) && is_utf8(step->answer.data));
    HOLDS(step->end != END_ANSWER || step->answer.length);
}

static void read_actions(const State *state, const ChatReply *reply)
{
    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (int drafted = 0; drafted < 2 && !action_runs_on(action); drafted++) {
            Question question = {state,
                                 NODE_ROOT,
                                 "",
                                 .action = action,
                                 .draft = drafted ? "How many rows?" : NULL,
                                 .passages = &(PassageList){0}};
            Step step = {0};
            Error error = {0};
            reasoning_domain.heard_enough(&question, reply);
            if (accepted(reasoning_domain.read(&question, reply, &step, &error), &error))
                check_step(&step);
            step_free(&step);
        }
    }
}

static void add_steps(const State *state, const ChatReply *reply, Reading *reading, Text *steps)
{
    for (bool more = true; more;) {
        Step step = {0};
        if ((more = reasoning_domain.read_on(state, NODE_ROOT, reply, reading, &step))) {
            check_step(&step);
            text_addf(steps, "%s => %s\n", step.text.data, text_string(&step.answer));
        }
        step_free(&step);
    }
}

/* The steps that are cut from a reply as it grows by up to `most` characters; with 0, at its end.
 */
static Text stream_steps(const State *state, const Text *content, uint32_t most)
{
    Random random = random_for(content);
    ChatReply reply = {0};
    Reading reading = {0};
    Text steps = {0};
    for (const char *at = content->data; *at;) {
        utf8_add(&reply.content, utf8_next(&at));
        if (most && !random_below(&random, most))
            add_steps(state, &reply, &reading, &steps);
    }
    reading.ended = true;
    add_steps(state, &reply, &reading, &steps);
    chat_reply_free(&reply);
    return steps;
}

static void read_opinions(const ChatReply *reply)
{
    const Scorer *scorers[] = {&judge_scorer, &plusminus_scorer};
    Error error = {0};
    for (size_t i = 0; i < COUNT_OF(scorers); i++) {
        Opinion opinion = {SCORE_NONE};
        bool read = accepted(scorers[i]->read(reply, &opinion, &error), &error);
        HOLDS(read ? opinion.value >= 0 && opinion.value <= SCORE_ONE
                   : opinion.value == SCORE_NONE);
        HOLDS(is_utf8(opinion.reason.data));
        text_free(&opinion.reason);
    }
    Text lesson = {0};
    InstanceList instances = {&(Instance){"Ann has 6 pears.", "6 + 1 = 8"}, 1};
    if (accepted(distil_read(reply, &instances, &lesson, &error), &error))
        HOLDS(lesson.length && !strchr(lesson.data, '\n'));
    text_free(&lesson);
}

void fuzz_reply(const Text *input)
{
    State state = state_new();
    state_apply(&state, &(Event){EVENT_START, .name = "reasoning", .text = "Ann has 6 pears."});
    ChatReply reply = {.outcome = input->length % 2 ? CHAT_STOPPED : CHAT_TRUNCATED};
    text_add(&reply.content, "");
    utf8_add_valid(&reply.content, input->data);
    read_actions(&state, &reply);
    read_opinions(&reply);
    Text whole = stream_steps(&state, &reply.content, 0);
    Text split = stream_steps(&state, &reply.content, 2 + (uint32_t)input->length / 50);
    HOLDS(texts_equal(&whole, &split));
    text_free(&whole);
    text_free(&split);
    chat_reply_free(&reply);
    state_free(&state);
}
