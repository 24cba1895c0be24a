#include "search/core/annex.h"

const Event *annex_verdict(const Annex *annex, NodeId id)
{
    ANNEX_EACH(check, annex, EVENT_CHECK, id) {
        if (check->check.by == ROLE_VERIFIER)
            return check;
    }
    return NULL;
}

uint32_t annex_votes(const Annex *annex, size_t round, NodeId step)
{
    uint32_t votes = 0;
    for (size_t i = round; i < annex->events.count && annex->events.at[i].type != EVENT_COMMIT; i++)
        votes += annex->events.at[i].type == EVENT_VOTE && annex->events.at[i].plan.step == step;
    return votes;
}

static Weight *find_weight(const Annex *annex, uint64_t key)
{
    VEC_EACH(weight, &annex->prior)
        if (weight->key == key)
            return weight;
    return NULL;
}

double annex_weight(const Annex *annex, uint64_t key)
{
    const Weight *weight = find_weight(annex, key);
    return weight ? weight->logit : 0;
}

static void set_weight(Annex *annex, const Event *event)
{
    Weight weight = {event->weight.key, event->name, event->weight.logit};
    Weight *known = find_weight(annex, weight.key);
    if (known)
        *known = weight;
    else
        VEC_PUSH(&annex->prior, weight);
}

static void commit(Annex *annex, const Tree *tree, NodeId id, RolloutId rollouts)
{
    size_t kept = 0;
    VEC_EACH(outing, &annex->outings)
        if (tree_is_within(tree, outing->end, id))
            annex->outings.at[kept++] = *outing;
    annex->outings.count = kept;
    annex->round = annex->events.count;
    annex->base = id;
    annex->based = rollouts;
}

void annex_apply(Annex *annex, const Tree *tree, const Event *event, uint32_t agent,
                 RolloutId rollouts)
{
    if (event->type >= EVENT_PASSAGE && event->type <= EVENT_WORLD)
        VEC_PUSH(&annex->events, *event);
    if (event->type == EVENT_BACKUP && agent)
        VEC_PUSH(&annex->outings, (Outing){agent, event->node, event->value});
    else if (event->type == EVENT_COMMIT)
        commit(annex, tree, event->node, rollouts);
    else if (event->type == EVENT_WORLD)
        annex->outings.count = 0;
    else if (event->type == EVENT_WEIGHT)
        set_weight(annex, event);
}

void annex_free(Annex *annex)
{
    VEC_FREE(&annex->events);
    VEC_FREE(&annex->outings);
    VEC_FREE(&annex->prior);
}

size_t annex_detach(Annex *annex)
{
    return VEC_DETACH(&annex->events) + VEC_DETACH(&annex->outings) + VEC_DETACH(&annex->prior);
}
