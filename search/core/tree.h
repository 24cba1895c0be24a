/* The search tree: nodes in one array, addressed by id. Adding one invalidates Node pointers.
 *
 *            #0 N 5                  A node's visits and rewards are its children's, plus those of
 *           /      \                 rollouts that ended on it. A subtree that the user has pruned
 *      #1 N 5      #2 N 3  pruned    keeps its own totals but is left out of its ancestors', so a
 *      /    \         |    by user   change climbs only as far as the first such node, and
 *  #3 N 4  #4 N 1   #5 N 3           restoring one adds back exactly what it holds.
 *
 * A node is *closed* when selection has no more business there: it is pruned, or it is exhausted
 * (it ends a trajectory and has its reward, or may have no more children and has none open).
 * That follows from the rest and is never stored in an event. */
#pragma once

#include "search/base/alloc.h"
#include "search/core/event.h"

typedef struct {
    const char *text;   /* the step; at the root, the problem */
    const char *answer; /* or NULL */
    uint64_t key;       /* equal for the same step, or for the same state of a puzzle */
    int64_t rewards;    /* W */
    uint32_t visits;    /* N */
    uint32_t load;      /* open rollouts at or below it, whence virtual loss */
    NodeId parent, first_child, last_child, next_sibling;
    NodeId twin;  /* with PRUNE_TWIN: the node that reached this state first */
    NodeId class; /* with an answer: the first node whose answer is equivalent */
    uint32_t descendants, open_children, expansions;
    uint32_t samples;   /* how many times it was proposed */
    uint32_t last_note; /* see note_last() */
    RolloutId rollout;  /* the one that made it */
    CallId call;        /* likewise */
    Score score;        /* the user's if there is one, or else the least of the scorers' */
    Score reward;       /* of the trajectory that it ends; frozen once set */
    uint32_t given;     /* see node_given() */
    uint16_t depth;
    uint8_t author; /* an Author */
    uint8_t label;  /* a Label */
    uint8_t end;    /* an End */
    uint8_t action; /* an Action */
    uint8_t prunes; /* a bit for each PruneReason */
    bool evaluated : 1, complete : 1, closed : 1;
    bool erred : 1; /* it has a note of an error */
} Node;

typedef enum { NOTE_SCORE, NOTE_ERROR, NOTE_MATCH, NOTE_TAUGHT, NOTE_LABEL } NoteType;

/* The source of an error where a request for a step could not be served, as when it is too long. */
#define REFUSAL_SOURCE "request"

/* Something said about a node: a scorer's opinion, a failure, a label's reason, a memory entry that
 * matched it or one that it taught. */
typedef struct {
    const char *source, *reason; /* of a score or an error; a score may have no reason */
    uint8_t type;                /* a NoteType */
    bool partial;                /* as its event has it */
    Score value;
    EntryId entry;
    uint32_t previous;
} Note;

enum { TREE_MAX_DEPTH = 1000 };

typedef struct {
    VEC(Node) nodes;
    VEC(Note) notes;
    VEC(Figures) givens;
    VEC(NodeId) answers;            /* the nodes that have one, oldest first */
    uint32_t depth, max_expansions; /* the options that decide when a node is spent */
    uint32_t deepest;
    double most_given;   /* the most visits that a file has given a node */
    bool scored;         /* some step has had a score */
    struct Trail *trail; /* keeps what an event overwrites, while a history is applying one */
} Tree;

typedef VEC(NodeId) NodeList;

#define CHILD_EACH(child, tree, id)                                             \
    for (NodeId child = (tree)->nodes.at[id].first_child; (child) != NODE_NONE; \
         (child) = (tree)->nodes.at[child].next_sibling)

static inline const Node *tree_node(const Tree *tree, NodeId id)
{
    return &tree->nodes.at[id];
}

static inline bool node_pruned_by(const Node *node, PruneReason reason)
{
    return node->prunes >> reason & 1;
}

/* Q, the mean reward, of a node that has been visited. */
static inline double node_mean(const Node *node)
{
    return score_to_real(node->rewards) / node->visits;
}

/* What another tool's file gave for a node, or NULL. It is shown, and never used in the search. */
const Figures *node_given(const Tree *tree, const Node *node);

/* N, Q and PRM for display: ours where we have them, or else those given. NAN is unknown, as the
 * visits of an imported step are until a rollout of ours goes through it. */
Figures node_figures(const Tree *tree, const Node *node);

/* The score that the user gave it, or SCORE_NONE. */
Score node_user_score(const Tree *tree, const Node *node);

/* Whether it may have no more children. */
bool node_is_spent(const Tree *tree, const Node *node);

/* A node's notes, newest first. Both return NULL when there are no more. */
const Note *note_last(const Tree *tree, const Node *node);
const Note *note_previous(const Tree *tree, const Note *note);

/* The newest of a node's notes of that type about a memory entry, or NULL. */
const Note *note_about(const Tree *tree, const Node *node, NoteType type, EntryId entry);

NodeId tree_child_with_key(const Tree *tree, NodeId parent, uint64_t key); /* or NODE_NONE */
bool tree_is_within(const Tree *tree, NodeId id, NodeId ancestor);         /* itself included */

/* The prune reasons of a node and of all its ancestors. */
unsigned tree_inherited_prunes(const Tree *tree, NodeId id);

/* Whether it is at or below a prune of the user's or a rule's. */
bool tree_is_barred(const Tree *tree, NodeId id);

/* The least score on the way to a node, or SCORE_NONE. */
Score tree_least_score(const Tree *tree, NodeId id);

/* Fills `path` with the root, the nodes between, and `id`. */
void tree_path(const Tree *tree, NodeId id, NodeList *path);

/* The same, less each step that the next one answers again: the solution as it reads. */
void tree_solution(const Tree *tree, NodeId id, NodeList *path);

/* The child of `parent` on the way to `id`, or NODE_NONE if `id` is not below it. */
NodeId tree_step_towards(const Tree *tree, NodeId parent, NodeId id);

/* The node after `id` in a depth-first outline, or NODE_NONE; `skip` passes over its subtree. */
NodeId tree_next(const Tree *tree, NodeId id, bool skip);

void tree_free(Tree *tree);
size_t tree_detach(Tree *tree); /* see state_detach() */

/* For state_apply() alone. */
void tree_apply(Tree *tree, const Event *event);
void tree_add_load(Tree *tree, NodeId id, int change);
void tree_set_limits(Tree *tree, uint32_t depth, uint32_t max_expansions);
