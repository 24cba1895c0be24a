/* rStar's two checks of an answer. In each, a model finishes the solution again from an earlier
 * step: the policy several times from where the answer's own call began, for a reward; and the
 * verifier once from a random cut. They are costly, so they wait until a rollout takes the answer.
 */
#include "search/engine/inside.h"

#include "search/answers/answer.h"
#include "search/base/hash.h"
#include "search/base/words.h"
#include "search/core/actions.h"
#include "search/core/votes.h"

#include <math.h>

#define LEAST_KEPT 0.2
#define MOST_KEPT 0.8

enum { COMPLETION_BYTES = 4096 };

bool confirm_is_needed(const Engine *engine)
{
    const Options *options = &engine->state.options;
    return options->reward_samples || options->choose == CHOOSE_VERIFIED;
}

/* The last step that the verifier is shown. It is never the answer itself. */
static NodeId choose_cut(const State *state, NodeId id)
{
    Random random = {(uint64_t)state->options.seed, hash_mix(id, ROLE_VERIFIER)};
    NodeList path = {0};
    tree_solution(&state->tree, id, &path);
    double steps = (double)path.count - 1;
    double least = ceil(LEAST_KEPT * steps), most = floor(MOST_KEPT * steps);
    size_t kept =
        least > most ? 0 : (size_t)least + random_below(&random, (uint32_t)(most - least) + 1);
    NodeId cut = path.at[kept];
    VEC_FREE(&path);
    return cut;
}

/* No memory goes into this prompt, or the check would not be independent. */
static void ask_to_finish(Engine *engine, Job *job, ChatRequest *request)
{
    const Options *options = &engine->state.options;
    engine->domain->ask(&(Question){&engine->state, job->other, "", .action = ACTION_FINISH},
                        request);
    request->temperature = job->type->role == ROLE_VERIFIER ? 0 : options->temperature;
    request->think = options->think == THINK_ON;
}

static void take_finish(Engine *engine, Job *job, const ChatReply *reply, const Error *failure)
{
    Text completion = {0}, answer = {0};
    if (!failure) {
        const char *content = text_string(&reply->content);
        words_add_line(&completion, content, COMPLETION_BYTES);
        (reply->outcome == CHAT_TRUNCATED ? answer_declared : answer_extract)(content, &answer);
    }
    if (!answer.length)
        emit(engine, (Event){EVENT_ERROR, .node = job->node, .call = job->call,
                             .name = role_names[job->type->role],
                             .reason = failure ? failure->message
                                       : completion.length
                                           ? "the reply reached no answer within finish-tokens"
                                           : "the reply was empty"});
    bool agrees = answer.length &&
                  engine->domain->same_answer(answer.data, node_of(engine, job->node)->answer);
    emit(engine, (Event){EVENT_CHECK, .node = job->node, .call = job->call, .text = completion.data,
                         .check = {job->type->role, job->other, answer.length ? answer.data : NULL,
                                   agrees}});
    text_free(&completion);
    text_free(&answer);
}

static const JobType sample_job = {ROLE_POLICY, ask_to_finish, NULL, take_finish},
                     verify_job = {ROLE_VERIFIER, ask_to_finish, NULL, take_finish};

void confirm_answer(Engine *engine, NodeId id, RolloutId rollout)
{
    const State *state = &engine->state;
    int64_t samples = 0, answered = 1, agreed = 1; /* the answer is one of its own samples */
    ANNEX_EACH(event, &state->annex, EVENT_CHECK, id) {
        bool sample = event->check.by == ROLE_POLICY;
        samples += sample;
        answered += sample && event->check.answer;
        agreed += sample && event->check.agrees;
    }
    size_t jobs = engine->jobs.count;
    for (int64_t i = samples; i < state->options.reward_samples; i++)
        jobs_add(engine, (Job){&sample_job, .rollout = rollout, .node = id,
                               .other = action_origin(&state->tree, id),
                               .seed = (uint32_t)hash_mix(
                                   hash_mix((uint64_t)state->options.seed, id), (uint64_t)i)});
    if (state->options.choose == CHOOSE_VERIFIED && !annex_verdict(&state->annex, id))
        jobs_add(engine, (Job){&verify_job, .rollout = rollout, .node = id,
                               .other = choose_cut(state, id)});
    if (engine->jobs.count > jobs)
        return;

    Score reward = tree_least_score(&state->tree, id);
    if (answered > 1)
        reward = score_least(reward, score_from_real((double)agreed / (double)answered));
    emit(engine, (Event){EVENT_REWARD, .node = id,
                         .value = reward != SCORE_NONE ? reward : votes_share(state, id)});
}

void confirm_reconsider(Engine *engine)
{
    for (size_t i = engine->jobs.count; engine->state.options.choose != CHOOSE_VERIFIED && i--;)
        if (engine->jobs.at[i]->type == &verify_job)
            job_remove(engine->jobs.at[i]);
}
