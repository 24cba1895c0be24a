#include "search/batch/eval/voyage.h"

#include "search/core/votes.h"

#include <inttypes.h>

/* What a prompt holds beside the problem and the steps, at a guess. */
enum { WORDING_TOKENS = 150 };

int64_t voyage_first_reserve(const Task *task)
{
    const Options *options = &task->options;
    int64_t reply = MAX_OF(options->finish_tokens, options->reply_tokens) +
                    (options->think != THINK_OFF ? options->think_tokens : 0);
    return options->parallel * (chat_estimate_tokens(task->problem) + WORDING_TOKENS + reply);
}

/* Seats that share an endpoint share its copy. */
static void board(Voyage *voyage, Replica *replica)
{
    Endpoint *const *cast = replica_cast(replica, voyage->task.cast);
    voyage->replica = replica;
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        Seat first = 0;
        while (cast[first] != cast[seat])
            first++;
        if (first == seat && cast[seat]) {
            voyage->seats[seat] = endpoint_copy(cast[seat]);
            VEC_PUSH(&voyage->copies, voyage->seats[seat]);
        }
        voyage->seats[seat] = voyage->seats[first];
    }
}

/* The last step is scored as sound, or a scorer could prune all that there is to search. */
static void lay_steps(Voyage *voyage)
{
    NodeId last = (NodeId)voyage->task.step_count;
    Command graft = {.type = COMMAND_GRAFT};
    for (NodeId id = 1; id <= last; id++)
        VEC_PUSH(&graft.grafts, (Graft){id, id - 1, alloc_string(voyage->task.steps[id - 1])});
    engine_send(voyage->engine, &graft);
    engine_send(voyage->engine, &(Command){COMMAND_SCORE, last, SCORE_ONE});
    engine_send(voyage->engine, &(Command){COMMAND_ONLY, last});
}

static void raise_budget(Voyage *voyage, const char *name, int64_t value)
{
    char *text = string_format("%" PRId64, value);
    engine_send(voyage->engine, &(Command){COMMAND_SET, .name = name, .text = text});
    free(text);
}

/* Those that an interruption cut off before they had an answer. */
static int64_t count_lost_rollouts(const State *state)
{
    int64_t lost = 0;
    VEC_EACH(rollout, &state->open) {
        bool answered = false;
        VEC_EACH(id, &state->tree.answers)
            answered |= tree_node(&state->tree, *id)->rollout == rollout->id;
        lost += !answered && state->stopped != STOP_BUDGET;
    }
    return lost;
}

static bool resume(Voyage *voyage, State *state, Error *error)
{
    int64_t lost = count_lost_rollouts(state), rollouts = state->options.rollouts;
    voyage->knows_gold = state->gold != NULL;
    voyage->task.options.max_tokens = state->options.max_tokens;
    voyage->engine = engine_resume(&voyage->task.setup, state, error);
    if (voyage->engine && lost)
        raise_budget(voyage, "rollouts", rollouts + lost);
    return voyage->engine != NULL;
}

static bool start(Voyage *voyage, Error *error)
{
    const Task *task = &voyage->task;
    voyage->engine = engine_begin(&task->setup, task->domain, task->problem, &task->options, error);
    if (voyage->engine && task->step_count)
        lay_steps(voyage);
    return voyage->engine != NULL;
}

Voyage *voyage_begin(const Task *task, Replica *replica, Error *error)
{
    Voyage *voyage = NEW(Voyage);
    *voyage = (Voyage){*task, .reserve = voyage_first_reserve(task)};
    board(voyage, replica);
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        voyage->task.setup.endpoints[seat] = voyage->seats[seat];
    if (!(task->resumed ? resume(voyage, task->resumed, error) : start(voyage, error))) {
        voyage_free(voyage);
        return NULL;
    }
    engine_send(voyage->engine, &(Command){.type = COMMAND_RUN});
    return voyage;
}

static void set_fault(Voyage *voyage, const char *fault)
{
    free(voyage->fault);
    voyage->fault = alloc_string(fault ? fault : "the search failed");
}

static void strand(Voyage *voyage, const char *fault)
{
    if (!voyage->replica)
        return;
    set_fault(voyage, fault);
    voyage->failures++;
    replica_release(voyage->replica, voyage->task.options.parallel, voyage->fault);
    voyage->left = voyage->replica;
    voyage->replica = NULL;
}

bool voyage_hear(Voyage *voyage, int64_t *calls, int64_t *tokens)
{
    size_t count;
    bool over = false;
    Message *messages = engine_receive(voyage->engine, &count);
    for (size_t i = 0; i < count; i++) {
        const Event *event = messages[i].type == MESSAGE_EVENT ? &messages[i].event : NULL;
        if (messages[i].fault) {
            strand(voyage, messages[i].text);
        } else if (event && event->type == EVENT_REPLY) {
            int64_t cost = event->paper.tokens.prompt + event->paper.tokens.completion;
            *calls += event->paper.outcome == REPLY_DONE;
            *tokens += cost;
            if (event->paper.outcome != REPLY_DONE)
                voyage->wasted += event->paper.tokens.completion;
            voyage->reserve = MAX_OF(voyage->reserve, cost * voyage->task.options.parallel);
        } else if (event && event->type == EVENT_STOP) {
            over = event->stop.why != STOP_FAILED;
            if (!over)
                strand(voyage, event->reason);
        }
        free(messages[i].text);
    }
    free(messages);
    return over;
}

void voyage_move(Voyage *voyage, Replica *replica)
{
    Command move = {.type = COMMAND_MOVE};
    board(voyage, replica);
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        move.endpoints[seat] = voyage->seats[seat];
    engine_send(voyage->engine, &move);
    if (voyage->task.options.max_tokens && voyage->wasted)
        raise_budget(voyage, "max-tokens", voyage->task.options.max_tokens + voyage->wasted);
    engine_send(voyage->engine, &(Command){.type = COMMAND_RUN});
}

const char *search_refusal(const State *state)
{
    VEC_EACH(note, &state->tree.notes)
        if (note->type == NOTE_ERROR && string_equal(note->source, REFUSAL_SOURCE))
            return votes_winner(state) == NODE_NONE ? note->reason : NULL;
    return NULL;
}

const State *voyage_end(Voyage *voyage, TaskEnd *end)
{
    Error error;
    if (voyage->replica)
        replica_release(voyage->replica, voyage->task.options.parallel, NULL);
    if (*end == TASK_DONE && voyage->task.gold && !voyage->knows_gold)
        engine_send(voyage->engine, &(Command){COMMAND_GRAFT, .text = voyage->task.gold});
    bool stored = engine_stop(voyage->engine, &error);
    const State *state = engine_state(voyage->engine);
    const char *fault = stored ? search_refusal(state) : error.message;
    if (*end == TASK_DONE && fault) {
        set_fault(voyage, fault);
        *end = TASK_FAILED;
    }
    return state;
}

void voyage_free(Voyage *voyage)
{
    if (voyage->engine)
        engine_free(voyage->engine);
    VEC_EACH(copy, &voyage->copies)
        endpoint_free(*copy);
    VEC_FREE(&voyage->copies);
    free(voyage->fault);
    free(voyage);
}
