/* The online prior: a weight for each feature of a step, learnt from rewards alone. */
#include "search/engine/inside.h"

#include <math.h>

/* No feature may make a step more than about twenty times as likely, or as unlikely. */
#define MOST_LOGIT 3.0

enum { FEATURE_KEYS = 16 };

static void count_features(const Engine *engine, NodeId id, double worth, double *sums)
{
    Patterns patterns = engine->domain->patterns(&engine->state, id);
    for (size_t i = 0; i < patterns.count; i++)
        if (patterns.keys[i] < FEATURE_KEYS)
            sums[patterns.keys[i]] += worth;
}

/* Adds how much more of each feature a step has than the prior expected of the choice. */
static void add_surprise(const Engine *engine, NodeId id, double *surprise)
{
    double expected[FEATURE_KEYS] = {0}, total = 0;
    CHILD_EACH(sibling, &engine->state.tree, node_of(engine, id)->parent) {
        if (node_of(engine, sibling)->prunes && sibling != id)
            continue;
        Patterns patterns = engine->domain->patterns(&engine->state, sibling);
        double odds = exp(patterns_logit(&engine->state, &patterns));
        count_features(engine, sibling, odds, expected);
        total += odds;
    }
    count_features(engine, id, 1, surprise);
    for (size_t key = 0; key < FEATURE_KEYS; key++)
        surprise[key] -= expected[key] / total;
}

/* REINFORCE, with the mean reward so far as its baseline. */
void prior_learn(Engine *engine, NodeId end, Score reward)
{
    const State *state = &engine->state;
    NodeId start = state_start(state);
    if (state->options.prior <= 0 || !engine->domain->pattern_name ||
        !node_of(engine, start)->visits)
        return;
    double advantage = score_to_real(reward) - node_mean(node_of(engine, start));
    double surprise[FEATURE_KEYS] = {0};
    for (NodeId id = end; id > start; id = node_of(engine, id)->parent)
        add_surprise(engine, id, surprise);
    for (uint64_t key = 0; key < FEATURE_KEYS; key++) {
        double before = annex_weight(&state->annex, key);
        double after = before + state->options.prior * advantage * surprise[key];
        after = round(100 * fmax(fmin(after, MOST_LOGIT), -MOST_LOGIT)) / 100;
        if (after != before && engine->domain->pattern_name(key))
            emit(engine, (Event){EVENT_WEIGHT, .name = engine->domain->pattern_name(key),
                                 .weight = {key, after}});
    }
}
