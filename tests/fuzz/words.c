/* Short texts: JSON, answers, sums, puzzles and worlds. */
#include "tests/fuzz/fuzz.h"

#include "render/maths.h"
#include "search/answers/answer.h"
#include "search/answers/equations.h"
#include "search/base/arena.h"
#include "search/base/utf8.h"
#include "search/domains/countdown/countdown.h"
#include "search/domains/navigation/navigation.h"
#include "sessions/import/rows.h"

#include <inttypes.h>
#include <string.h>

void fuzz_json(const Text *input)
{
    Error error = {0};
    cJSON *json = json_parse(input->data, input->length, &error);
    if (accepted(json, &error))
        HOLDS(prints_as_json(json));
    Rows rows = {0};
    accepted(rows_parse(input->data, "file", 1, &rows, &error), &error);
    VEC_EACH(row, &rows)
        HOLDS(row->json && (row == rows.at || row->line >= row[-1].line));
    rows_free(&rows);
}

static void check_extraction(const char *text)
{
    Text declared = {0}, extracted = {0}, plain = {0};
    bool declares = answer_declared(text, &declared), has = answer_extract(text, &extracted);
    HOLDS(!declares || (has && texts_equal(&declared, &extracted)));
    HOLDS(!has || (is_utf8(extracted.data) && answer_equal(extracted.data, extracted.data)));
    maths_add_plain(&plain, text, strlen(text));
    HOLDS(is_utf8(plain.data));
    text_free(&declared);
    text_free(&extracted);
    text_free(&plain);
}

/* An answer on the first line, and another after it. */
void fuzz_answer(const Text *input)
{
    Text valid = {0};
    text_add(&valid, "");
    utf8_add_valid(&valid, input->data);
    char *second, *first = first_line(&valid, &second);
    HOLDS(answer_equal(first, second) == answer_equal(second, first));
    check_extraction(valid.data);
    free(first);
    text_free(&valid);
}

static EquationsVerdict verdict_on(const char *text)
{
    Text reason = {0};
    EquationsVerdict verdict = equations_check(text, &reason);
    HOLDS((verdict == EQUATIONS_FALSE) == (reason.length > 0));
    HOLDS(!is_utf8(text) || is_utf8(reason.data));
    text_free(&reason);
    return verdict;
}

/* Beside the input itself, a sum is drawn from it whose value is known. */
void fuzz_arithmetic(const Text *input)
{
    verdict_on(input->data);
    Random random = random_for(input);
    int64_t a = 1 + random_below(&random, 99999), b = 1 + random_below(&random, 99999);
    int64_t c = 1 + random_below(&random, 999), slip = random_below(&random, 2);
    char *sum = string_format("So (%" PRId64 " + %" PRId64 ") * %" PRId64 " = %" PRId64 ".", a, b,
                              c, (a + b) * c + slip);
    HOLDS(verdict_on(sum) == (slip ? EQUATIONS_FALSE : EQUATIONS_TRUE));
    free(sum);
}

/* Takes each line of `steps` that is legal, each after the last. */
static void take_steps(const Domain *domain, State *state, Arena *arena, char *steps)
{
    for (const char *line; (line = strsep(&steps, "\n"));) {
        NodeId parent = (NodeId)state->tree.nodes.count - 1;
        Step step = {0}, again = {0};
        Error error = {0};
        if (tree_node(&state->tree, parent)->end == END_NONE && parent < TREE_MAX_DEPTH &&
            accepted(domain->accept(state, parent, line, &step, &error), &error)) {
            HOLDS(domain->accept(state, parent, step.text.data, &again, &error));
            HOLDS(texts_equal(&step.text, &again.text) && step.key == again.key);
            Event node = {EVENT_NODE, .node = parent + 1,
                          .text = arena_string(arena, step.text.data),
                          .made = {.parent = parent,
                                   .key = step.key,
                                   .end = step.end,
                                   .answer = arena_string(arena, step.answer.data)}};
            HOLDS(state_check(state, &node, &error));
            state_apply(state, &node);
        }
        step_free(&step);
        step_free(&again);
    }
}

/* Whatever is proposed could also have been typed. */
static void check_proposals(const Domain *domain, const State *state, Random *random)
{
    NodeId parent = (NodeId)state->tree.nodes.count - 1;
    StepList steps = {0};
    if (tree_node(&state->tree, parent)->end == END_NONE)
        domain->propose(state, parent, random, &steps);
    VEC_EACH(step, &steps) {
        Step typed = {0};
        HOLDS(domain->accept(state, parent, step->text.data, &typed, &(Error){0}));
        HOLDS(typed.key == step->key && typed.end == step->end);
        step_free(&typed);
        step_free(step);
    }
    VEC_FREE(&steps);
}

/* A problem on the first line, and then steps. The stored form of each reads as itself. */
static void play(const Domain *domain, const Text *input)
{
    char *steps, *typed = first_line(input, &steps);
    Text problem = {0}, again = {0};
    Error error = {0};
    if (accepted(domain->pose(typed, &problem, &error), &error)) {
        HOLDS(domain->pose(problem.data, &again, &error) && texts_equal(&problem, &again));
        Random random = random_for(input);
        Arena arena = {0};
        State state = state_new();
        state_apply(&state, &(Event){EVENT_START, .name = domain->name, .text = problem.data});
        take_steps(domain, &state, &arena, steps);
        check_proposals(domain, &state, &random);
        state_free(&state);
        arena_free(&arena);
    }
    text_free(&problem);
    text_free(&again);
    free(typed);
}

void fuzz_puzzle(const Text *input)
{
    Advice advice = {0};
    countdown_domain.understand(input->data, &advice);
    text_free(&advice.meaning);
    play(&countdown_domain, input);
}

void fuzz_world(const Text *input)
{
    play(&navigation_domain, input);
}
