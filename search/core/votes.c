#include "search/core/votes.h"

#include "search/base/hash.h"
#include "search/core/actions.h"

/* A trajectory that no scorer has vouched for counts as `unscored`, and one whose scoring is not
 * over counts for no more. */
static Score trajectory_weight(const Tree *tree, NodeId id, Score unscored)
{
    Score least = tree_node(tree, id)->end == END_SOLVED ? SCORE_ONE : tree_least_score(tree, id);
    bool unfinished = tree_node(tree, id)->reward == SCORE_NONE &&
                      tree_node(tree, id)->score == SCORE_NONE &&
                      tree_node(tree, id)->author == AUTHOR_SEARCH;
    return least == SCORE_NONE || unfinished ? score_least(least, unscored) : least;
}

/* In full where none has a score. Otherwise a half, so as not to outvote those that passed. */
static Score unscored_weight(const Tree *tree)
{
    VEC_EACH(id, &tree->answers)
        if (tree_least_score(tree, *id) > 0 && !tree_inherited_prunes(tree, *id))
            return SCORE_ONE / 2;
    return SCORE_ONE;
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->votes != b->votes)
        return a->votes > b->votes ? -1 : 1;
    return a->class < b->class ? -1 : 1;
}

static Candidate *candidate_of(const Tally *tally, const Node *node)
{
    VEC_EACH(candidate, &tally->candidates)
        if (candidate->class == node->class)
            return candidate;
    return NULL;
}

Score votes_merit(const State *state, const Tally *tally, NodeId id)
{
    const Node *node = tree_node(&state->tree, id);
    const Event *verdict = annex_verdict(&state->annex, id);
    if (!verdict || !verdict->check.agrees || node->reward == SCORE_NONE || !tally->votes ||
        tree_inherited_prunes(&state->tree, id))
        return SCORE_NONE;
    return (Score)((int64_t)node->reward * candidate_of(tally, node)->votes / tally->votes);
}

static void weigh_merits(const State *state, Tally *tally)
{
    const Tree *tree = &state->tree;
    VEC_EACH(id, &tree->answers) {
        Candidate *candidate = candidate_of(tally, tree_node(tree, *id));
        if (!candidate || tree_inherited_prunes(tree, *id))
            continue;
        Score merit = state->options.choose == CHOOSE_BEST ? tree_least_score(tree, *id)
                                                           : votes_merit(state, tally, *id);
        if (merit > candidate->merit) {
            candidate->merit = merit;
            candidate->best = *id;
        }
    }
}

/* Answers that begin alike are mostly right or wrong together. So under `openings`, all those with
 * one first step have between them only the say of the samples that took that step. Otherwise every
 * vote weighs in full, and a family is those that share all but the last step. */
typedef struct {
    bool shared;
    Map votes;   /* under each first step */
    Map counted; /* the independent votes of each family */
} Kinship;

static NodeId opening_of(const State *state, NodeId id)
{
    const Tree *tree = &state->tree;
    while (tree_node(tree, id)->depth > tree_node(tree, state->focus)->depth + 1)
        id = tree_node(tree, id)->parent;
    return id;
}

static Kinship kinship_of(const State *state)
{
    const Tree *tree = &state->tree;
    Kinship kinship = {actions_openings(&state->options) > 0};
    VEC_EACH(id, &tree->answers) {
        if (!kinship.shared || tree_inherited_prunes(tree, *id))
            continue;
        NodeId opening = opening_of(state, *id);
        map_put(&kinship.votes, opening,
                map_get(&kinship.votes, opening) + tree_node(tree, *id)->samples);
    }
    return kinship;
}

static void cast_votes(const State *state, Kinship *kinship, NodeId id, Score weight,
                       Candidate *candidate)
{
    const Node *node = tree_node(&state->tree, id);
    NodeId head = kinship->shared ? opening_of(state, id) : node->parent;
    uint32_t say = kinship->shared ? tree_node(&state->tree, head)->samples : 1;
    uint32_t sharers = MAX_OF(map_get(&kinship->votes, head), MAX_OF(say, 1));
    candidate->votes += node->samples;
    candidate->weight += (int64_t)weight * node->samples * say / sharers;
    if (node->reward == SCORE_NONE)
        return;
    uint64_t family = hash_mix(head, node->class);
    uint32_t before = map_get(&kinship->counted, family),
             after = MIN_OF(before + node->samples, say);
    map_put(&kinship->counted, family, after);
    candidate->independent += after - before;
}

Tally tally_count(const State *state)
{
    const Tree *tree = &state->tree;
    Tally tally = {0};
    Score unscored = unscored_weight(tree);
    Kinship kinship = kinship_of(state);
    Map places = {0};
    VEC_EACH(id, &tree->answers) {
        if (tree_inherited_prunes(tree, *id))
            continue;
        const Node *node = tree_node(tree, *id);
        uint32_t place = map_get(&places, node->class);
        if (!place || !tally.candidates.at) {
            VEC_PUSH(&tally.candidates,
                     (Candidate){.class = node->class, .best = *id, .merit = SCORE_NONE});
            place = (uint32_t)tally.candidates.count;
            map_put(&places, node->class, place);
        }
        Candidate *candidate = &tally.candidates.at[place - 1];
        Score weight = trajectory_weight(tree, *id, unscored);
        if (weight > trajectory_weight(tree, candidate->best, unscored))
            candidate->best = *id;
        cast_votes(state, &kinship, *id, weight, candidate);
        candidate->exact |= node->end == END_SOLVED;
        tally.votes += node->samples;
    }
    if (state->options.choose != CHOOSE_VOTES)
        weigh_merits(state, &tally);
    if (tally.candidates.count)
        qsort(tally.candidates.at, tally.candidates.count, sizeof(Candidate), compare_candidates);
    map_free(&places);
    map_free(&kinship.votes);
    map_free(&kinship.counted);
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
    const Candidate *candidate = candidate_of(&tally, tree_node(&state->tree, id));
    Score share = candidate ? score_from_real((double)candidate->votes / tally.votes) : 0;
    tally_free(&tally);
    return share;
}

/* Counting costs time, so it is done only after an event that could have moved a vote. */
static bool could_move_votes(const State *state, const Event *event)
{
    const Node *node = tree_node(&state->tree, event->node);
    switch (event->type) {
    case EVENT_NODE:
    case EVENT_ANSWER:
    case EVENT_CHECK:
    case EVENT_REWARD:
        return node->answer != NULL;
    case EVENT_REPEAT:
    case EVENT_SCORE:
    case EVENT_PRUNE:
    case EVENT_RESTORE:
        return node->answer || node->descendants;
    default:
        return false;
    }
}

bool votes_leader_changed(const State *state, const Event *event, NodeId *leader, NodeId *winner)
{
    if (!state->tree.answers.count || !could_move_votes(state, event))
        return false;
    NodeId before = *leader;
    *winner = votes_winner(state);
    *leader = *winner == NODE_NONE ? 0 : tree_node(&state->tree, *winner)->class;
    return *leader != before;
}
