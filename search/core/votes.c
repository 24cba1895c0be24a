#include "search/core/votes.h"

#include "search/base/hash.h"

/* With no score on its path, a trajectory counts in full, unless that is because the scorers
 * failed: then it must not outvote those that they passed. */
static Score trajectory_weight(const Tree *tree, NodeId id)
{
    const Node *end = tree_node(tree, id);
    Score least = tree_least_score(tree, id);
    if (least != SCORE_NONE && end->end != END_SOLVED)
        return least;
    return end->erred ? SCORE_ONE / 2 : SCORE_ONE;
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->votes != b->votes)
        return a->votes > b->votes ? -1 : 1;
    return a->class < b->class ? -1 : 1;
}

Tally tally_count(const State *state)
{
    const Tree *tree = &state->tree;
    Tally tally = {0};
    Map places = {0}, parents = {0};
    VEC_EACH(id, &tree->answers) {
        if (tree_inherited_prunes(tree, *id))
            continue;
        const Node *node = tree_node(tree, *id);
        uint32_t place = map_get(&places, node->class);
        if (!place || !tally.candidates.at) {
            VEC_PUSH(&tally.candidates, (Candidate){.class = node->class, .best = *id});
            place = (uint32_t)tally.candidates.count;
            map_put(&places, node->class, place);
        }
        Candidate *candidate = &tally.candidates.at[place - 1];
        Score weight = trajectory_weight(tree, *id);
        if (weight > trajectory_weight(tree, candidate->best))
            candidate->best = *id;
        candidate->votes += node->samples;
        candidate->weight += (int64_t)weight * node->samples;
        candidate->exact |= node->end == END_SOLVED;
        tally.votes += node->samples;

        uint64_t family = hash_mix(node->parent, node->class);
        if (node->reward != SCORE_NONE && !map_get(&parents, family)) {
            map_put(&parents, family, 1);
            candidate->independent++;
        }
    }
    if (tally.candidates.count)
        qsort(tally.candidates.at, tally.candidates.count, sizeof(Candidate), compare_candidates);
    map_free(&places);
    map_free(&parents);
    return tally;
}

void tally_free(Tally *tally)
{
    VEC_FREE(&tally->candidates);
}

NodeId votes_winner(const State *state)
{
    Tally tally = tally_count(state);
    NodeId winner = tally.candidates.count ? tally.candidates.at[0].best : NODE_NONE;
    tally_free(&tally);
    return winner;
}

bool votes_settled(const State *state)
{
    if (!state->options.settle)
        return false;
    Tally tally = tally_count(state);
    const Candidate *leader = tally.candidates.at;
    int64_t rival = 0;
    for (size_t i = 1; i < tally.candidates.count; i++)
        rival = MAX_OF(rival, tally.candidates.at[i].independent);
    bool settled =
        leader && (leader->exact || leader->independent - rival >= state->options.settle);
    tally_free(&tally);
    return settled;
}

Score votes_share(const State *state, NodeId id)
{
    Tally tally = tally_count(state);
    Score share = 0;
    VEC_EACH(candidate, &tally.candidates)
        if (candidate->class == tree_node(&state->tree, id)->class)
            share = score_from_real((double)candidate->votes / tally.votes);
    tally_free(&tally);
    return share;
}
