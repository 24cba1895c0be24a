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
    voyage->replica = replica;
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        Seat first = 0;
        while (replica->endpoints[first] != replica->endpoints[seat])
            first++;
        if (first == seat && replica->endpoints[seat]) {
            voyage->seats[seat] = endpoint_copy(replica->endpoints[seat]);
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

/* The rollouts that an interruption cut short are added to the budget. */
static bool resume(Voyage *voyage, State *state, Error *error)
{
    size_t lost = state->stopped == STOP_BUDGET ? 0 : state->open.count;
    char *budget = string_format("%" PRId64, state->options.rollouts + (int64_t)lost);
    voyage->knows_gold = state->gold != NULL;
    voyage->engine = engine_resume(&voyage->task.setup, state, error);
    if (voyage->engine && lost)
        engine_send(voyage->engine, &(Command){COMMAND_SET, .name = "rollouts", .text = budget});
    free(budget);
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
    replica_release(voyage->replica, voyage->task.options.parallel, true);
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
    engine_send(voyage->engine, &(Command){.type = COMMAND_RUN});
}

/* Why the model never wrote a word, as when the problem overflows its context; or NULL. */
static const char *refusal(const State *state)
{
    if (state->ledger.total.tokens.completion || votes_winner(state) != NODE_NONE)
        return NULL;
    VEC_EACH(note, &state->tree.notes)
        if (note->type == NOTE_ERROR)
            return note->reason;
    return NULL;
}

const State *voyage_end(Voyage *voyage, TaskEnd *end)
{
    Error error;
    if (voyage->replica)
        replica_release(voyage->replica, voyage->task.options.parallel, false);
    if (*end == TASK_DONE && voyage->task.gold && !voyage->knows_gold)
        engine_send(voyage->engine, &(Command){COMMAND_GRAFT, .text = voyage->task.gold});
    bool stored = engine_stop(voyage->engine, &error);
    const State *state = engine_state(voyage->engine);
    const char *fault = stored ? refusal(state) : error.message;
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
