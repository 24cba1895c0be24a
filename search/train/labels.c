#include "search/train/labels.h"

#include "search/prm/grades.h"

#include <math.h>

#define PAPER_HIGH 0.8
#define PAPER_LOW 0.2

/* What lies below a step. A distance counts the step itself, and is 0 where there is none. */
typedef struct {
    uint32_t to_correct, to_any; /* leaf */
    bool to_wrong;
    uint32_t share; /* d: one over it is how much of what is left a step here gains or loses */
    bool voided;    /* a person has called a step above it wrong */
} Outlook;

static void state_side(StepLabel *label, Side side, double value)
{
    *label = (StepLabel){side, value, .stated = true, .by_user = true};
}

static Side judge_leaf(const Node *node, const Domain *domain, const char *answer)
{
    if (node->end == END_SOLVED || node->end == END_PLANNED)
        return SIDE_RIGHT;
    if (node->end == END_DEAD)
        return SIDE_WRONG;
    if (!node->answer || !answer)
        return SIDE_UNKNOWN;
    return domain->same_answer(node->answer, answer) ? SIDE_RIGHT : SIDE_WRONG;
}

/* An edit is on record as the command that made it, for as long as it stands. */
static void heed_edits(const State *state, StepLabel *labels)
{
    static const char verb[] = "edit ";
    VEC_EACH(event, &state->undo) {
        if (event->type != EVENT_EDIT || !string_starts(event->text, verb))
            continue;
        unsigned long id = strtoul(event->text + sizeof verb - 1, NULL, 10);
        if (id != NODE_ROOT && id < state->tree.nodes.count)
            state_side(&labels[id], SIDE_WRONG, NAN);
    }
}

static void heed_fallacies(const Memory *memory, StepLabel *labels)
{
    VEC_EACH(entry, &memory->entries)
        if (entry->kind == KIND_FALLACY && entry->node != NODE_ROOT && !entry->forgotten &&
            (entry->origin == ORIGIN_USER ? entry->status != STATUS_MUTED
                                          : entry->status == STATUS_CONFIRMED && !entry->lent))
            state_side(&labels[entry->node], SIDE_WRONG, 0);
}

static void heed_file(const Tree *tree, StepLabel *labels)
{
    for (NodeId id = 1; id < tree->nodes.count; id++) {
        Label label = tree_node(tree, id)->label;
        if (label == LABEL_RIGHT || label == LABEL_WRONG)
            labels[id] =
                (StepLabel){label == LABEL_RIGHT ? SIDE_RIGHT : SIDE_WRONG, NAN, .stated = true};
    }
}

/* From the weakest word to the strongest, each overruling the last. */
static void heed_user(const State *state, const Domain *domain, const char *answer,
                      StepLabel *labels)
{
    const Tree *tree = &state->tree;
    for (NodeId id = 1; id < tree->nodes.count; id++) {
        const Node *node = tree_node(tree, id);
        if (node->author == AUTHOR_USER && !node_pruned_by(node, PRUNE_USER) &&
            judge_leaf(node, domain, answer) != SIDE_WRONG)
            state_side(&labels[id], SIDE_RIGHT, NAN);
    }
    heed_edits(state, labels);
    for (NodeId id = 1; id < tree->nodes.count; id++) {
        Score score = node_user_score(tree, tree_node(tree, id));
        if (score != SCORE_NONE)
            state_side(&labels[id], score >= SCORE_ONE / 2 ? SIDE_RIGHT : SIDE_WRONG, NAN);
    }
    heed_fallacies(&state->memory, labels);
}

static void shorten(uint32_t *distance, uint32_t below)
{
    if (below && (!*distance || below + 1 < *distance))
        *distance = below + 1;
}

/* Children have higher ids than their parents, so counting down visits them first. */
static void look_below(const Tree *tree, const Domain *domain, const char *answer,
                       const StepLabel *labels, Outlook *outlooks)
{
    for (NodeId id = (NodeId)tree->nodes.count - 1; id != NODE_ROOT; id--) {
        const Node *node = tree_node(tree, id);
        Outlook *own = &outlooks[id], *above = &outlooks[node->parent];
        if (node->end != END_NONE) {
            Side side = judge_leaf(node, domain, answer);
            if (side == SIDE_UNKNOWN || labels[id].side == SIDE_RIGHT)
                side = labels[id].side;
            *own = (Outlook){side == SIDE_RIGHT, 1, side == SIDE_WRONG};
        }
        /* A right answer reached through a bad step speaks neither for nor against those above. */
        if (labels[id].side == SIDE_WRONG)
            own->to_correct = 0;
        shorten(&above->to_correct, own->to_correct);
        shorten(&above->to_any, own->to_any);
        above->to_wrong |= own->to_wrong;
    }
}

static double advance(double from, uint32_t share, Side side)
{
    if (side == SIDE_WRONG && from == 0)
        return 0;
    if (!share)
        return NAN;
    double value = from + (side == SIDE_RIGHT ? 1 : -1) * (1 - from) / share;
    return value < VALUE_SLACK ? 0 : value;
}

/* A score says how good a step is, and a value how far it has come. So a low score only caps the
 * value, and a high one gives it only where nothing else does, as the gain that would earn it. */
static double heed_score(double value, double from, Score score)
{
    if (score == SCORE_NONE)
        return value;
    if (score < SCORE_ONE / 2)
        return fmin(fmin(value, from), score_to_real(score));
    if (!isnan(value) || isnan(from))
        return value;
    return fmin(1, from + (score_to_real(score) - 0.5) / 2);
}

static StepLabel *derive(const State *state, const Domain *domain, const char *answer, bool blind)
{
    const Tree *tree = &state->tree;
    StepLabel *labels = alloc_zeroed(tree->nodes.count, sizeof *labels);
    Outlook *outlooks = alloc_zeroed(tree->nodes.count, sizeof *outlooks);
    for (NodeId id = 1; id < tree->nodes.count; id++)
        labels[id].value = NAN;
    if (!blind)
        heed_file(tree, labels);
    heed_user(state, domain, answer, labels);
    look_below(tree, domain, answer, labels, outlooks);

    for (NodeId id = 1; id < tree->nodes.count; id++) {
        NodeId parent = tree_node(tree, id)->parent;
        StepLabel *label = &labels[id];
        Outlook *own = &outlooks[id];
        own->voided =
            outlooks[parent].voided || (labels[parent].stated && labels[parent].side == SIDE_WRONG);
        if (!label->stated && !own->voided && outlooks[NODE_ROOT].to_correct)
            label->side = own->to_correct ? SIDE_RIGHT : own->to_wrong ? SIDE_WRONG : SIDE_UNKNOWN;
        own->share = label->side != SIDE_RIGHT ? outlooks[parent].share
                     : own->to_correct         ? own->to_correct
                                               : own->to_any;
        double from = labels[parent].value;
        if (label->side != SIDE_UNKNOWN && isnan(label->value))
            label->value = heed_score(advance(from, own->share, label->side), from,
                                      node_user_score(tree, tree_node(tree, id)));
    }
    free(outlooks);
    return labels;
}

StepLabel *labels_derive(const State *state, const Domain *domain, const char *answer)
{
    return derive(state, domain, answer, false);
}

StepLabel *labels_derive_blind(const State *state, const Domain *domain, const char *answer)
{
    return derive(state, domain, answer, true);
}

static Side side_for(const StepLabel *label, Pairing pairing)
{
    if (pairing == PAIRING_SIDES)
        return label->side;
    return label->value >= PAPER_HIGH - VALUE_SLACK  ? SIDE_RIGHT
           : label->value <= PAPER_LOW + VALUE_SLACK ? SIDE_WRONG
                                                     : SIDE_UNKNOWN;
}

void labels_pair(const Tree *tree, const StepLabel *labels, Pairing pairing, PairList *pairs)
{
    NodeList rights = {0}, wrongs = {0};
    for (NodeId parent = NODE_ROOT; parent < tree->nodes.count; parent++) {
        rights.count = wrongs.count = 0;
        CHILD_EACH(child, tree, parent) {
            Side side = side_for(&labels[child], pairing);
            if (side != SIDE_UNKNOWN)
                VEC_PUSH(side == SIDE_RIGHT ? &rights : &wrongs, child);
        }
        for (size_t i = 0; rights.count && wrongs.count && i < MAX_OF(rights.count, wrongs.count);
             i++)
            VEC_PUSH(pairs, (StepPair){rights.at[i % rights.count], wrongs.at[i % wrongs.count]});
    }
    VEC_FREE(&rights);
    VEC_FREE(&wrongs);
}
