#include "render/story.h"

#include "render/pieces.h"

bool story_tells(const Event *event)
{
    switch (event->type) {
    case EVENT_SELECT:
    case EVENT_EXPAND:
    case EVENT_EVALUATE:
    case EVENT_DESCEND:
    case EVENT_BACKUP:
    case EVENT_ABANDON:
    case EVENT_ERROR:
    case EVENT_CONFLICT:
    case EVENT_COMMIT:
    case EVENT_WORLD:
    case EVENT_VOTE:
    case EVENT_EDIT:
    case EVENT_UNDO:
    case EVENT_REDO:
        return true;
    case EVENT_ENTRY:
        return !event->undoable;
    case EVENT_CHECK:
        return event->check.by == ROLE_VERIFIER;
    case EVENT_RESTORE:
        return event->reason != NULL;
    case EVENT_REPLY:
        return event->paper.outcome == REPLY_RETRIED;
    case EVENT_STOP:
        return event->stop.why != STOP_PAUSED;
    default:
        return false;
    }
}

typedef struct {
    uint32_t made, scored, pruned;
    NodeId best;
} Litter;

/* The children that one rollout gave a node. */
static Litter litter_of(const Tree *tree, const Event *event)
{
    Litter litter = {.best = NODE_NONE};
    CHILD_EACH(child, tree, event->node) {
        const Node *node = tree_node(tree, child);
        if (node->rollout != event->rollout)
            continue;
        litter.made++;
        litter.pruned += (node->prunes & ~(1U << PRUNE_USER)) != 0;
        if (node->score == SCORE_NONE)
            continue;
        if (!litter.scored++ || node->score > tree_node(tree, litter.best)->score)
            litter.best = child;
    }
    return litter;
}

static void tell_evaluation(Page *page, const Tree *tree, const Event *event)
{
    Litter litter = litter_of(tree, event);
    if (litter.scored)
        page_addf(page, STYLE_PLAIN, "scored %u step%s; the best is #%u, at %.2f", litter.scored,
                  plural(litter.scored), litter.best,
                  score_to_real(tree_node(tree, litter.best)->score));
    else
        page_addf(page, STYLE_PLAIN, "checked the steps under #%u", event->node);
    if (litter.pruned)
        page_addf(page, STYLE_PLAIN, "; %u pruned", litter.pruned);
}

static void tell_backup(Page *page, const Tree *tree, const Event *event)
{
    const Node *node = tree_node(tree, event->node);
    page_addf(page, STYLE_PLAIN, "backed up %.2f from #%u, ", score_to_real(event->value),
              event->node);
    if (node->answer) {
        page_add(page, STYLE_PLAIN, "which answers ");
        page_add_clipped(page, STYLE_BEST, node->answer);
    } else {
        page_add(page, STYLE_PLAIN,
                 node->end == END_PLANNED ? "which reaches the goal"
                 : node->closed           ? "a dead end"
                                          : "at the horizon");
    }
}

static void tell_move(Page *page, const Tree *tree, const Event *event)
{
    uint32_t made;
    page_addf(page, STYLE_DIM, "rollout %u ", event->rollout);
    switch (event->type) {
    case EVENT_SELECT:
        page_addf(page, STYLE_PLAIN, "selected #%u%s", event->node,
                  event->node == NODE_ROOT ? ", the root, to give it new steps" : "");
        if (event->agent)
            page_addf(page, STYLE_DIM, " (agent %u)", event->agent);
        break;
    case EVENT_EXPAND:
        made = litter_of(tree, event).made;
        page_addf(page, STYLE_PLAIN, "expanded #%u into %u new step%s", event->node, made,
                  plural(made));
        break;
    case EVENT_EVALUATE:
        tell_evaluation(page, tree, event);
        break;
    case EVENT_DESCEND:
        page_addf(page, STYLE_PLAIN, "went on to #%u: ", event->node);
        page_add_step(page, STYLE_PLAIN, tree_node(tree, event->node)->text, false, true);
        break;
    case EVENT_BACKUP:
        tell_backup(page, tree, event);
        break;
    default:
        page_addf(page, STYLE_PLAIN, "ended at #%u with no backup: %s", event->node, event->reason);
    }
}

static void tell_memory(Page *page, const Memory *memory, const Event *event)
{
    const Entry *entry = memory_entry(memory, event->entry);
    page_add(page, STYLE_DIM, "memory ");
    page_add(page, STYLE_PLAIN,
             event->type == EVENT_CONFLICT ? "flagged "
             : event->learnt.lent          ? "took from the bank "
             : entry->origin == ORIGIN_REFLECTION
                 ? (entry->node ? "drew from a contrast " : "distilled ")
                 : "learnt ");
    page_add_entry_name(page, entry);
    page_add(page, STYLE_PLAIN, ": ");
    page_add_clipped(page, STYLE_PLAIN,
                     event->type == EVENT_CONFLICT ? event->reason : entry->text);
}

static void tell_other(Page *page, const char *who, Style style, const char *lead, const char *text)
{
    page_addf(page, STYLE_DIM, "%s ", who);
    page_add(page, style, lead);
    page_add_clipped(page, style, text ? text : "");
}

static void tell_annex(Page *page, const Event *event)
{
    switch (event->type) {
    case EVENT_CHECK:
        page_add(page, STYLE_DIM, "verifier ");
        page_addf(page, STYLE_PLAIN, "went on from #%u, and %s #%u", event->check.from,
                  event->check.agrees ? "agrees with" : "does not agree with", event->node);
        break;
    case EVENT_VOTE:
        page_addf(page, STYLE_DIM, "agent %u ", event->agent);
        page_addf(page, STYLE_PLAIN, event->plan.step ? "voted for #%u" : "abstained",
                  event->plan.step);
        break;
    case EVENT_COMMIT:
        page_add(page, STYLE_DIM, "search ");
        page_addf(page, STYLE_STRONG, "committed to #%u: %s", event->node, event->reason);
        break;
    default:
        page_add(page, STYLE_DIM, "world ");
        page_addf(page, STYLE_PLAIN, "the goal moved, so all below #%u is to be searched anew",
                  event->node);
    }
}

void story_tell(Page *page, const State *state, const Event *event)
{
    page->clip = true;
    switch (event->type) {
    case EVENT_ENTRY:
    case EVENT_CONFLICT:
        tell_memory(page, &state->memory, event);
        break;
    case EVENT_CHECK:
    case EVENT_VOTE:
    case EVENT_COMMIT:
    case EVENT_WORLD:
        tell_annex(page, event);
        break;
    case EVENT_EDIT:
        tell_other(page, "you", STYLE_USER, "", event->text);
        break;
    case EVENT_UNDO:
    case EVENT_REDO:
        tell_other(page, "you", STYLE_USER, event->type == EVENT_UNDO ? "undid " : "redid ",
                   event->text);
        break;
    case EVENT_ERROR:
        page_addf(page, STYLE_DIM, "#%u ", event->node);
        page_addf(page, STYLE_DIM, "%s: ", event->name);
        page_add_clipped(page, STYLE_BAD, event->reason);
        break;
    case EVENT_RESTORE:
        page_addf(page, STYLE_DIM, "#%u ", event->node);
        tell_other(page, "reopened:", STYLE_PLAIN, "", event->reason);
        break;
    case EVENT_REPLY:
        tell_other(page, "server", STYLE_BAD, "retrying: ", event->reason);
        break;
    case EVENT_STOP:
        tell_other(page, "search", event->stop.why == STOP_FAILED ? STYLE_BAD : STYLE_STRONG,
                   "stopped: ", event->reason);
        break;
    default:
        tell_move(page, &state->tree, event);
    }
}
