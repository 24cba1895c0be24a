/* Why it happened. Every number here is read from the state, or follows from those in the table. */
#include "render/teach/scene.h"

#define say(...) page_addf(page, STYLE_PLAIN, __VA_ARGS__)

typedef struct {
    uint32_t made, scored, pruned;
    NodeId best, low, known; /* the best scored; one pruned for its score, and one without any */
} Litter;

static Litter litter_of(const Scene *scene, NodeId parent)
{
    Litter litter = {.best = NODE_NONE, .known = NODE_NONE};
    CHILD_EACH(id, &scene->state->tree, parent) {
        const Node *node = scene_node(scene, id);
        if (!scene_made(scene, id))
            continue;
        litter.made++;
        litter.pruned += node->prunes && node->score != SCORE_NONE;
        litter.low = node->prunes && node->score != SCORE_NONE ? id : litter.low;
        litter.known = node->prunes && node->score == SCORE_NONE ? id : litter.known;
        if (node->score != SCORE_NONE &&
            (!litter.scored++ || node->score > scene_node(scene, litter.best)->score))
            litter.best = id;
    }
    return litter;
}

static void tell_expansion(Page *page, const Scene *scene)
{
    NodeId id = scene->move.node;
    uint32_t made = litter_of(scene, id).made;
    if (scene->phase == PHASE_EXPAND)
        say("Selection stopped at #%u, so the tree grows there. ", id);
    if (!made)
        say("No step under #%u was new.", id);
    else if (scene->state->ledger.total.calls)
        say("The model wrote %u new step%s after #%u.", made, plural(made), id);
    else
        say("%u new move%s drawn from those that are legal after #%u.", made,
            made == 1 ? " is" : "s are", id);
}

static void tell_scores(Page *page, const Scene *scene)
{
    Litter litter = litter_of(scene, scene->move.node);
    if (litter.scored)
        say("The scorer rates each new step at once. The highest score is %.2f.",
            score_to_real(scene_node(scene, litter.best)->score));
    else
        say("No scorer has an opinion of the new steps.");
    if (litter.pruned == 1)
        say(" #%u scores too low, and is pruned.", litter.low);
    else if (litter.pruned)
        say(" %u of them score too low, and are pruned.", litter.pruned);
    if (litter.known != NODE_NONE && node_pruned_by(scene_node(scene, litter.known), PRUNE_TWIN))
        say(" #%u only repeats #%u, so it is closed.", litter.known,
            scene_node(scene, litter.known)->twin);
    else if (litter.known != NODE_NONE)
        say(" #%u is a known fallacy, so it is pruned unscored.", litter.known);
}

static void tell_descent(Page *page, const Scene *scene)
{
    NodeId id = scene->move.node;
    const Node *node = scene_node(scene, id);
    NodeId best = id == NODE_ROOT ? NODE_NONE : litter_of(scene, node->parent).best;
    if (!scene_made(scene, id))
        say("No new step was open, so the rollout goes on from #%u.", id);
    else if (node->call && node->call == scene_node(scene, node->parent)->call)
        say("#%u came in the same reply as the step before it, so the rollout follows it.", id);
    else if (node->end == END_PLANNED)
        say("#%u reaches the goal, so the rollout takes it.", id);
    else if (node->end == END_SOLVED)
        say("#%u makes the target, so the rollout takes it.", id);
    else if (node->end == END_DEAD)
        say("No move here makes the target. The rollout ends on #%u.", id);
    else if (node->prunes)
        say("Every new step was pruned, so the rollout ends on #%u.", id);
    else if (node->score == SCORE_NONE)
        say("To learn what #%u is worth, the playout goes on to the %s. With no scores to go by, "
            "it picks #%u at random%s.",
            scene->leaf, scene->state->options.horizon ? "horizon" : "end", id,
            scene->state->annex.prior.count ? ", with odds from the prior" : "");
    else if (scene_node(scene, best)->score > node->score)
        say("#%u scored higher, but %s, so the rollout goes on to #%u.", best,
            scene_node(scene, best)->load || scene_node(scene, best)->prunes ? "is not free"
            : node->answer                    ? "an answer is favoured"
            : scene->state->annex.prior.count ? "the prior tips it"
                                              : "the memories tip it (MEM)",
            id);
    else
        say("The rollout goes on to #%u, the new step with the best score%s.", id,
            memory_bias(&scene->state->memory, &scene->state->tree, node) ? " and bias" : "");
}

static const char *describe_end(const Scene *scene)
{
    NodeId id = scene->move.node;
    const Node *node = scene_node(scene, id);
    if (node->prunes)
        return "was pruned";
    switch (node->end) {
    case END_SOLVED:
        return "solves the puzzle";
    case END_PLANNED:
        return "reaches the goal";
    case END_DEAD:
        return scene->move.value >= SCORE_ONE / 100 ? "gets part of the way to the target"
                                                    : "misses the target";
    case END_NONE:
        return node->action == ACTION_FINISH ? "breaks off with no answer"
               : node->closed                ? "is at the depth limit"
                              : "is at the horizon, and worth the ground it has gained";
    default:
        if (tree_least_score(&scene->state->tree, id) != SCORE_NONE)
            return "is an answer, worth the least score on its path";
        return scene->state->options.reward_samples
                   ? "is an answer, worth the share of samples that agree with it"
                   : "is an answer, worth its share of the vote";
    }
}

static void tell_backup(Page *page, const Scene *scene)
{
    say("#%u %s: ", scene->move.node, describe_end(scene));
    page_addf(page, STYLE_STRONG, "reward %.2f", score_to_real(scene->move.value));
    say(". Each node on the path counts a visit, and averages it in.");
}

void caption_add(Page *page, const Scene *scene)
{
    switch (scene->type) {
    case SCENE_START:
        say("The tree is only its root: the problem. Each rollout selects a node, expands it, "
            "evaluates where that leads, and backs up a reward.");
        break;
    case SCENE_SELECT:
    case SCENE_AHEAD:
        caption_add_choice(page, scene);
        break;
    case SCENE_EXPAND:
        tell_expansion(page, scene);
        break;
    case SCENE_SCORE:
        tell_scores(page, scene);
        break;
    case SCENE_DESCEND:
        tell_descent(page, scene);
        break;
    case SCENE_BACKUP:
        tell_backup(page, scene);
        break;
    case SCENE_COMMIT:
        say("The search commits to #%u: every rollout now starts from there.", scene->move.node);
        break;
    case SCENE_ABANDON:
        say("Rollout %u ends at #%u with no reward: %s.", scene->move.rollout, scene->move.node,
            scene->move.reason);
    }
}
