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
static Score unscored_weight(const Tree *tree, size_t first_answer)
{
    for (size_t i = first_answer; i < tree->answers.count; i++)
        if (tree_least_score(tree, tree->answers.at[i]) > 0 &&
            !tree_inherited_prunes(tree, tree->answers.at[i]))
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

/* The tally of the first `answers` answers, and all that is needed to go on from there. */
typedef struct Count {
    Tally tally;
    size_t answers;
    bool stale; /* something has happened to them since */
    Score unscored;
    Kinship kinship;
} Count;

static void count_clear(Count *count)
{
    VEC_FREE(&count->tally.candidates);
    map_free(&count->kinship.votes);
    map_free(&count->kinship.counted);
    *count = (Count){.stale = true};
}

/* `candidate` is NULL if the answer is the first of its class to count. Returns its candidate. */
static Candidate *count_answer(const State *state, Count *count, NodeId id, Candidate *candidate)
{
    const Tree *tree = &state->tree;
    const Node *node = tree_node(tree, id);
    Tally *tally = &count->tally;
    if (!candidate) {
        VEC_PUSH(&tally->candidates,
                 (Candidate){.class = node->class, .best = id, .merit = SCORE_NONE});
        candidate = &tally->candidates.at[tally->candidates.count - 1];
    }
    Score weight = trajectory_weight(tree, id, count->unscored);
    if (weight > trajectory_weight(tree, candidate->best, count->unscored))
        candidate->best = id;
    tally->weight -= candidate->weight;
    cast_votes(state, &count->kinship, id, weight, candidate);
    tally->weight += candidate->weight;
    candidate->exact |= node->end == END_SOLVED;
    tally->votes += node->samples;
    return candidate;
}

static void count_all(const State *state, Count *count)
{
    const Tree *tree = &state->tree;
    Tally *tally = &count->tally;
    Map places = {0};
    count_clear(count);
    *count = (Count){.unscored = unscored_weight(tree, 0), .kinship = kinship_of(state)};
    VEC_EACH(id, &tree->answers) {
        if (tree_inherited_prunes(tree, *id))
            continue;
        NodeId class = tree_node(tree, *id)->class;
        uint32_t place = map_get(&places, class);
        count_answer(state, count, *id, place ? &tally->candidates.at[place - 1] : NULL);
        if (!place)
            map_put(&places, class, (uint32_t)tally->candidates.count);
    }
    if (state->options.choose != CHOOSE_VOTES)
        weigh_merits(state, tally);
    if (tally->candidates.count)
        qsort(tally->candidates.at, tally->candidates.count, sizeof(Candidate), compare_candidates);
    map_free(&places);
}

/* Whether the answers that have yet to be counted leave the say of the others as it was. */
static bool can_count_on(const State *state, const Count *count)
{
    return !count->stale && !count->kinship.shared && state->options.choose == CHOOSE_VOTES &&
           count->unscored <= unscored_weight(&state->tree, count->answers);
}

static void count_on(const State *state, Count *count)
{
    const Tree *tree = &state->tree;
    for (size_t i = count->answers; i < tree->answers.count; i++) {
        NodeId id = tree->answers.at[i];
        const Node *node = tree_node(tree, id);
        if (tree_inherited_prunes(tree, id))
            continue;
        Candidate *known = node->class == id ? NULL : candidate_of(&count->tally, node);
        Candidate *place = count_answer(state, count, id, known), risen = *place;
        for (; place > count->tally.candidates.at && compare_candidates(&risen, place - 1) < 0;
             place--)
            *place = place[-1];
        *place = risen;
    }
}

const Tally *votes_tally(const State *state)
{
    static const Tally none;
    Count *count = state->count;
    if (!count)
        return &none;
    if (count->stale || count->answers < state->tree.answers.count) {
        (can_count_on(state, count) ? count_on : count_all)(state, count);
        count->answers = state->tree.answers.count;
    }
    return &count->tally;
}

NodeId votes_winner(const State *state)
{
    const Tally *tally = votes_tally(state);
    return tally->candidates.count ? tally->candidates.at[0].best : NODE_NONE;
}

bool votes_settled(const State *state)
{
    if (!state->options.settle)
        return false;
    const Tally *tally = votes_tally(state);
    const Candidate *leader = tally->candidates.at;
    int64_t rival = 0;
    for (size_t i = 1; i < tally->candidates.count; i++)
        rival = MAX_OF(rival, tally->candidates.at[i].independent);
    return leader && (leader->exact || leader->independent - rival >= state->options.settle);
}

Score votes_share(const State *state, NodeId id)
{
    const Tally *tally = votes_tally(state);
    const Candidate *candidate = candidate_of(tally, tree_node(&state->tree, id));
    return candidate ? score_from_real((double)candidate->votes / tally->votes) : 0;
}

bool votes_may_move(const State *state, const Event *event)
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
    if (!state->tree.answers.count || !votes_may_move(state, event))
        return false;
    NodeId before = *leader;
    *winner = votes_winner(state);
    *leader = *winner == NODE_NONE ? 0 : tree_node(&state->tree, *winner)->class;
    return *leader != before;
}

void votes_apply(State *state, const Event *event)
{
    if (!state->tree.answers.count)
        return;
    if (!state->count) {
        state->count = NEW(Count);
        state->count->stale = true;
    }
    bool reweighs =
        event->type == EVENT_SET || event->type == EVENT_FOCUS || event->type == EVENT_WORLD;
    state->count->stale |= reweighs || (event->type != EVENT_NODE && votes_may_move(state, event));
}

void votes_detach(State *state)
{
    if (!state->count)
        return;
    state->count = NEW(Count);
    state->count->stale = true;
}

void votes_free(State *state)
{
    if (state->count)
        count_clear(state->count);
    free(state->count);
    state->count = NULL;
}
