/* Why it happened. Every number here is read from the state, or follows from those in the table. */
#include "render/teach/scene.h"

#include "render/pieces.h"
#include "search/core/actions.h"

#include <math.h>

#define say(...) page_addf(page, STYLE_PLAIN, __VA_ARGS__)

static Priority seen(const Scene *scene, NodeId id)
{
    return priority_seen(scene->state, id, scene->sight);
}

/* The rival that would lead if some of the terms were left out. */
static NodeId best_by(const Scene *scene, bool explore, bool memory, bool pending, bool regret)
{
    NodeId best = scene->taken;
    double highest = -INFINITY;
    for (NodeId id = scene->taken, next = scene_node(scene, scene->parent)->first_child;
         id != NODE_NONE;
         id = next, next = id == NODE_NONE ? id : scene_node(scene, id)->next_sibling) {
        Priority terms = seen(scene, id);
        double total = terms.value + explore * terms.explore + memory * terms.memory +
                       pending * terms.pending + regret * terms.regret;
        if (priority_can_take(scene->state, id, scene->sight) && total > highest + 1e-9) {
            best = id;
            highest = total;
        }
    }
    return best;
}

/* Each priority is a straight line in c. The nearest crossing is where the choice would turn. */
static void tell_turning_point(Page *page, const Scene *scene, bool upwards)
{
    Sight unit = {1, scene->sight.discount};
    Priority own = priority_seen(scene->state, scene->taken, unit);
    NodeId first = NODE_NONE;
    double nearest = upwards ? INFINITY : 0;
    CHILD_EACH(id, &scene->state->tree, scene->parent) {
        Priority rival = priority_seen(scene->state, id, unit);
        double slope = rival.explore - own.explore;
        if (!priority_can_take(scene->state, id, unit) || (upwards ? slope <= 0 : slope >= 0))
            continue;
        double crossing = ((own.total - own.explore) - (rival.total - rival.explore)) / slope;
        if (upwards ? crossing < nearest : crossing > nearest) {
            nearest = crossing;
            first = id;
        }
    }
    if (first != NODE_NONE && nearest >= 0.005 && nearest < 100)
        say(" With c %s %.2f, #%u would win.", upwards ? "above" : "below", nearest, first);
}

static void tell_contest(Page *page, const Scene *scene)
{
    NodeId taken = scene->taken, other, tied = NODE_NONE, level = NODE_NONE, tipped = NODE_NONE;
    Priority own = seen(scene, taken);
    size_t ties = 0;
    CHILD_EACH(id, &scene->state->tree, scene->parent) {
        Priority rival = seen(scene, id);
        if (id == taken || !priority_can_take(scene->state, id, scene->sight))
            continue;
        tied = rival.total == own.total && !ties++ ? id : tied;
        level = rival.value == own.value ? id : level;
        tipped =
            rival.value == own.value && rival.explore == own.explore && rival.memory < own.memory
                ? id
                : tipped;
    }
    const char *value = scene_node(scene, taken)->visits ? "average" : "score";
    if (ties) {
        say("#%u ties with #%u%s, and a tie goes to the oldest step.", taken, tied,
            ties > 1 ? " and others" : "");
    } else if ((other = best_by(scene, true, true, false, true)) != taken) {
        say("#%u would lead, but a rollout is at work there (OPEN), so this one takes #%u.", other,
            taken);
    } else if ((other = best_by(scene, true, false, true, true)) != taken) {
        say("On Q and U alone #%u would lead, but what the memories know (MEM) tips it to #%u.",
            other, taken);
    } else if ((other = best_by(scene, true, true, true, false)) != taken) {
        say("#%u would lead, but it trails its siblings, and that loss (REFL) tips it to #%u.",
            other, taken);
    } else if ((other = best_by(scene, false, false, false, false)) != taken) {
        say("#%u has the better %s, but #%u was tried less, so its bonus wins.", other,
            scene_node(scene, other)->visits ? "average" : "score", taken);
        tell_turning_point(page, scene, false);
    } else if (tipped != NODE_NONE) {
        say("On Q and U alone #%u would tie with #%u. The memories (MEM) decide%s.", taken, tipped,
            own.memory - seen(scene, tipped).memory < 0.01 ? ", by less than the table shows" : "");
    } else if (level != NODE_NONE && seen(scene, level).explore < seen(scene, taken).explore) {
        say("#%u and #%u have done equally well, so the one tried less wins.", taken, level);
    } else {
        say("#%u has the best %s, and no rival's bonus closes the gap.", taken, value);
        tell_turning_point(page, scene, true);
    }
}

static void tell_stop(Page *page, const Scene *scene)
{
    const Node *node = scene_node(scene, scene->parent);
    NodeId id = scene->parent;
    uint32_t next = node->expansions + 1;
    if (node->end != END_NONE)
        say("#%u is an answer that has yet to earn its reward, so selection stops here.", id);
    else if (node->first_child == NODE_NONE)
        say("#%u has no steps yet, so there is nothing to choose among: selection stops here.", id);
    else if (!node->evaluated)
        say("#%u has not been scored yet, so selection stops here.", id);
    else if (priority_choice(scene->state, id, scene->sight) != NODE_NONE)
        say("You asked for new steps under #%u.", id);
    else if (node->closed)
        say("Nothing is left to try under #%u.", id);
    else if (!node->expansions && (node->visits || node->load))
        say("#%u has never been expanded itself, so selection stops here.", id);
    else if (!node->open_children)
        say("Every step under #%u is closed, so it needs new ones.", id);
    else if (id == scene->state->focus && next <= actions_openings(&scene->state->options))
        say("The first few solutions each start afresh, so that they are independent votes.");
    else if (next * next <= node->visits + node->load)
        say("A node earns more steps at 4, 9, 16... visits. #%u has had %u, so it is expanded "
            "again.",
            id, node->visits + node->load - (scene->sight.discount != NODE_NONE));
    else
        say("Each open step under #%u is waiting on another rollout.", id);
}

static void tell_choice(Page *page, const Scene *scene)
{
    NodeId taken = scene->taken, rule = priority_choice(scene->state, scene->parent, scene->sight);
    size_t rivals = 0;
    CHILD_EACH(id, &scene->state->tree, scene->parent)
        rivals += priority_can_take(scene->state, id, scene->sight);
    if (scene->state->options.selection != SELECTION_UCT)
        page_add_selection_rule(page, scene->state);
    else if (taken == NODE_NONE)
        tell_stop(page, scene);
    else if (taken != rule && rule == NODE_NONE)
        say("You sent this rollout through #%u; left alone, it would stop at #%u.", taken,
            scene->parent);
    else if (taken != rule)
        say("You sent this rollout through #%u; left alone, it would take #%u.", taken, rule);
    else if (rivals == 1 && scene_node(scene, scene->parent)->open_children > 1)
        say("Other rollouts are still at work on the rest, so this one takes #%u.", taken);
    else if (rivals == 1)
        say("#%u is the only step here that is open.", taken);
    else if (isinf(seen(scene, taken).total))
        say("#%u has never been tried, so nothing is known of it. Untried steps go first, oldest "
            "first.",
            taken);
    else
        tell_contest(page, scene);
}

static void tell_selection(Page *page, const Scene *scene)
{
    NodeId outcome = scene->taken == NODE_NONE ? scene->parent : scene->taken;
    if (scene->asking) {
        page_addf(page, STYLE_STRONG, "What will selection do at #%u? Press a letter.",
                  scene->parent);
        return;
    }
    if (scene->trying)
        page_addf(page, STYLE_USER, "If c were %g: ", scene->sight.c);
    else if (scene->type == SCENE_AHEAD)
        page_addf(page, STYLE_USER,
                  scene->edit ? "After `%s`: " : "If a rollout came here now: %.0s",
                  scene->edit ? scene->edit : "");
    if (scene->answered && scene->guess == outcome)
        page_add(page, STYLE_BEST, "Right. ");
    else if (scene->answered && scene->guess == scene->parent)
        page_addf(page, STYLE_BAD, "No, #%u is not due for new steps. ", scene->parent);
    else if (scene->answered)
        page_addf(page, STYLE_BAD, "No, not #%u. ", scene->guess);

    size_t start = page->glyphs.count;
    tell_choice(page, scene);
    if (scene->trying || scene->type == SCENE_AHEAD)
        page->glyphs.at[start].character =
            (uint32_t)to_lower((char)page->glyphs.at[start].character);
}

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
        tell_selection(page, scene);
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
