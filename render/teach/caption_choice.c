/* Why selection took the step that it did, or stopped where it did. */
#include "render/teach/scene.h"

#include "render/pieces.h"
#include "search/core/actions.h"

#include <math.h>

#define say(...) page_addf(page, STYLE_PLAIN, __VA_ARGS__)

static Priority seen(const Scene *scene, NodeId id)
{
    return priority_seen(scene->state, id, scene->sight);
}

/* The terms of a priority, beside its value. */
enum { TERM_EXPLORE = 1, TERM_MEMORY = 2, TERM_PENDING = 4, TERM_REGRET = 8, TERMS_ALL = 15 };

static double total_without(Priority priority, unsigned terms)
{
    return priority.value + (terms & TERM_EXPLORE ? 0 : priority.explore) +
           (terms & TERM_MEMORY ? 0 : priority.memory) +
           (terms & TERM_PENDING ? 0 : priority.pending) +
           (terms & TERM_REGRET ? 0 : priority.regret);
}

/* The rival that would lead without those terms. A tie goes to the one that was taken. */
static NodeId best_without(const Scene *scene, unsigned terms)
{
    NodeId best = scene->taken;
    double highest = total_without(seen(scene, best), terms);
    CHILD_EACH(id, &scene->state->tree, scene->parent) {
        double total = total_without(seen(scene, id), terms);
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
    } else if ((other = best_without(scene, TERM_PENDING)) != taken) {
        say("#%u would lead, but a rollout is at work there (OPEN), so this one takes #%u.", other,
            taken);
    } else if ((other = best_without(scene, TERM_MEMORY)) != taken) {
        say("On Q and U alone #%u would lead, but what the memories know (MEM) tips it to #%u.",
            other, taken);
    } else if ((other = best_without(scene, TERM_REGRET)) != taken) {
        say("#%u would lead, but it trails its siblings, and that loss (REFL) tips it to #%u.",
            other, taken);
    } else if ((other = best_without(scene, TERMS_ALL)) != taken) {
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

void caption_add_choice(Page *page, const Scene *scene)
{
    NodeId outcome = scene->taken == NODE_NONE ? scene->parent : scene->taken;
    if (scene->asking) {
        page_addf(page, STYLE_STRONG, "What will selection do at #%u? Press a letter.",
                  scene->parent);
        return;
    }
    if (scene->trying)
        page_addf(page, STYLE_USER, "If c were %g: ", scene->sight.c);
    else if (scene->type == SCENE_AHEAD && scene->edit)
        page_addf(page, STYLE_USER, "After `%s`: ", scene->edit);
    else if (scene->type == SCENE_AHEAD)
        page_add(page, STYLE_USER, "If a rollout came here now: ");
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
