/* Self-consistency. The model finishes the solution several times from a step, and the step earns
 * the share that reach the leading answer.
 *
 * A step's own samples cannot say which answer leads: after a slip, they agree on the wrong one.
 * So the lead is counted among all the others, starting with some from the bare problem. */
#include "search/answers/answer.h"
#include "search/llm/chat.h"
#include "search/prm/scorers.h"

static void ask(const Domain *domain, const State *state, NodeId id, ChatRequest *request)
{
    Text prompt = {0};
    domain_add_prompt(&prompt, domain, state, TEMPLATE_VOTE, id, NULL);
    chat_add(request, CHAT_USER, text_string(&prompt));
    request->max_tokens = (int)state->options.vote_tokens;
    request->temperature = state->options.temperature;
    request->think = state->options.judge_think;
    text_free(&prompt);
}

/* The last number of a reply that was cut off is no answer. Such a sample abstains. */
static bool read_answer(const char *part, const ChatReply *reply, Opinion *opinion, Error *error)
{
    bool whole = reply->outcome != CHAT_TRUNCATED;
    if (!(whole ? answer_extract : answer_declared)(text_string(&reply->content), &opinion->reason))
        text_clear(&opinion->reason);
    return true;
}

static const char *part(const State *state, NodeId id)
{
    return SAMPLE_SOURCE;
}

static bool is_sample(const Note *note)
{
    return string_equal(note->source, SAMPLE_SOURCE);
}

static int64_t count_samples(const Tree *tree, NodeId id)
{
    int64_t count = 0;
    for (const Note *note = note_last(tree, tree_node(tree, id)); note;
         note = note_previous(tree, note))
        count += is_sample(note);
    return count;
}

static NodeId wants(const State *state, NodeId id)
{
    if (count_samples(&state->tree, NODE_ROOT) < state->options.vote_samples)
        return NODE_ROOT;
    return count_samples(&state->tree, id) < state->options.vote_samples ? id : NODE_NONE;
}

typedef struct {
    const char *answer;
    int own, others; /* the samples that reach it: the step's, and the rest */
} Candidate;

typedef VEC(Candidate) Poll;

static Candidate *candidate_for(Poll *poll, const Domain *domain, const char *answer)
{
    VEC_EACH(candidate, poll)
        if (string_equal(candidate->answer, answer) ||
            domain->same_answer(candidate->answer, answer))
            return candidate;
    VEC_PUSH(poll, (Candidate){answer});
    return &poll->at[poll->count - 1];
}

static bool has_answer(const Note *note)
{
    return note->type == NOTE_SCORE && is_sample(note) && note->reason;
}

/* Returns how many of the step's own samples have an answer. */
static int take_poll(Poll *poll, const Domain *domain, const Tree *tree, NodeId id)
{
    int answered = 0;
    VEC_EACH(note, &tree->notes)
        if (has_answer(note))
            candidate_for(poll, domain, note->reason)->others++;
    for (const Note *note = note_last(tree, tree_node(tree, id)); note;
         note = note_previous(tree, note)) {
        if (!has_answer(note))
            continue;
        Candidate *candidate = candidate_for(poll, domain, note->reason);
        candidate->others--;
        candidate->own++;
        answered++;
    }
    return answered;
}

static bool conclude(const Domain *domain, const State *state, NodeId id, Opinion *opinion,
                     Error *error)
{
    Poll poll = {0};
    Candidate leader = {0};
    int answered = take_poll(&poll, domain, &state->tree, id);
    /* A tie goes to the step, which is not to be blamed for the others' doubt. */
    VEC_EACH(next, &poll)
        if (next->others > leader.others ||
            (next->others == leader.others && next->own > leader.own))
            leader = *next;
    VEC_FREE(&poll);
    if (!answered)
        return fail(error, "no completion reached an answer; raise vote-tokens");
    opinion->value = score_from_real((double)leader.own / answered);
    /* A reason may become a cue, so it must not give the answer away. */
    text_addf(&opinion->reason, "%d of %d completions from here agree with the rest", leader.own,
              answered);
    return true;
}

const Scorer vote_scorer = {
    .name = "vote",
    .help = "the share of short completions from the step that reach the leading answer",
    .suits = IN_WORDS,
    .seat = SEAT_VOTE,
    .ask = ask,
    .wants = wants,
    .part = part,
    .hear = read_answer,
    .conclude = conclude,
};
