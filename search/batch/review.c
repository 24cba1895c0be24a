#include "search/batch/review.h"

#include "search/base/hash.h"
#include "search/base/words.h"
#include "search/core/schema.h"
#include "search/domains/reasoning/reasoning.h"

static void record(void *context, Event event)
{
    Review *review = context;
    event_keep(&event, &review->arena);
    state_apply(&review->state, &event);
}

void review_lay_out(State *state, const Trace *trace, NodeId last)
{
    state_apply(state,
                &(Event){EVENT_START, .name = reasoning_domain.name, .text = trace->problem});
    for (NodeId id = 1; id <= last; id++) {
        const char *step = trace->steps[id - 1];
        state_apply(state, &(Event){EVENT_NODE, .node = id, .text = step,
                                    .made = {id - 1, AUTHOR_IMPORT, words_key(step)}});
    }
}

void review_begin(Review *review, const Trace *trace, const AuditSetup *setup)
{
    NodeId last = (NodeId)MIN_OF(trace->step_count, TREE_MAX_DEPTH);
    *review = (Review){trace, state_new(), .all_steps = setup->all_steps};
    review->panel = (Panel){&reasoning_domain,
                            &review->state,
                            &setup->scorers,
                            record,
                            review,
                            .last = last,
                            .tau_prm = setup->options.tau_prm};
    review->state.options = setup->options;
    review_lay_out(&review->state, trace, last);
}

static bool is_finished(const Review *review)
{
    NodeId id = (NodeId)review->reached;
    return id + 1 == review->state.tree.nodes.count ||
           (!review->all_steps && panel_objection(&review->panel, id));
}

static bool word_request(Review *review, Error *error)
{
    const Options *options = &review->state.options;
    ChatRequest *request = &review->request;
    int64_t left = options->max_tokens - review->tokens;
    if (options->max_calls && review->calls >= options->max_calls)
        return fail(error, "this trace has had its max-calls");
    if (options->max_tokens && left <= 0)
        return fail(error, "this trace has had its max-tokens");
    panel_ask(&review->panel, &review->query, request);
    request->max_tokens += request->think ? (int)options->think_tokens : 0;
    if (options->max_tokens)
        request->max_tokens = (int)MIN_OF(request->max_tokens, left);
    return true;
}

bool review_advance(Review *review)
{
    while (!is_finished(review)) {
        Opinion least = {.value = SCORE_NONE};
        Error error;
        bool asks =
            panel_consult(&review->panel, (NodeId)review->reached + 1, &least, &review->query);
        text_free(&least.reason);
        if (!asks)
            review->reached++;
        else if (word_request(review, &error))
            return true;
        else
            review_hear(review, NULL, &error);
    }
    return false;
}

uint64_t review_key(const Review *review)
{
    uint64_t key = hash_mix_string(review->request.seed, review->trace->id);
    key = hash_mix_string(key, review->query.scorer->name);
    VEC_EACH(message, &review->request.messages)
        key = hash_mix_string(key, message->content);
    return key;
}

void review_hear(Review *review, const ChatReply *reply, const Error *failure)
{
    Opinion least = {.value = SCORE_NONE};
    review->calls += reply != NULL;
    review->tokens += reply ? reply->completion_tokens : 0;
    panel_hear(&review->panel, &review->query, 0, reply, failure, &least);
    text_free(&least.reason);
    chat_request_free(&review->request);
    review->request = (ChatRequest){0};
}

void review_free(Review *review)
{
    chat_request_free(&review->request);
    state_free(&review->state);
    arena_free(&review->arena);
}
