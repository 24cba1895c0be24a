/* What the Teach view shows at one moment. Its drawing, its table and its words all read this, and
 * this reads the search's own state and priorities, so none of them can say another thing. */
#pragma once

#include "render/view.h"
#include "search/core/priority.h"

enum { SCENE_SIBLINGS = 4 };

typedef enum {
    SCENE_START,
    SCENE_SELECT, /* one level of a selection */
    SCENE_AHEAD,  /* the choice that is to come: after an edit, or for another c */
    SCENE_EXPAND,
    SCENE_SCORE,
    SCENE_DESCEND,
    SCENE_BACKUP,
    SCENE_ABANDON,
    SCENE_COMMIT,
} SceneType;

typedef struct {
    const State *state;
    SceneType type;
    Phase phase; /* of the classic four, where all of a playout evaluates; PHASE_COUNT for none */
    Event move;
    const char *edit;  /* what the user has just done, or NULL */
    const char *arrow; /* in ASCII it has a shaft, or it would read as "greater than" */

    NodeList path; /* the line drawn heavy, from the root */
    NodeId leaf;   /* where selection ended: below it, the line is a playout's */
    NodeId fan;    /* the end of the path, if its children are drawn; or NODE_NONE */
    NodeId cursor; /* a node that is drawn */

    /* Of a choice. */
    Sight sight;
    NodeId parent, taken; /* `taken` is NODE_NONE where the parent is expanded instead */
    int level, levels;
    bool trying;   /* the choice is the one that another c would make */
    bool asking;   /* it is hidden until the student has guessed */
    bool answered; /* they have, and `guess` is a child, or the parent for expanding it */
    NodeId guess;
} Scene;

Scene scene_of(const State *state, const View *view);
void scene_free(Scene *scene);

/* The same without its path, so there is nothing to free. */
Scene scene_glance(const State *state, const View *view);

/* The children that are worth the room, oldest first; the rest are counted. */
typedef struct {
    NodeId ids[SCENE_SIBLINGS];
    size_t count, hidden;
} Siblings;

Siblings scene_siblings(const Scene *scene, NodeId parent, size_t most);

static inline const Node *scene_node(const Scene *scene, NodeId id)
{
    return tree_node(&scene->state->tree, id);
}

/* Whether this scene's rollout made a node. */
bool scene_made(const Scene *scene, NodeId id);
bool scene_on_path(const Scene *scene, NodeId id);

/* diagram.c: the tree from the top down. */
void diagram_draw(Grid *grid, Rect area, const Scene *scene);

/* figures.c: the numbers behind the scene, in at most `rows` lines. */
void figures_add(Page *page, const Scene *scene, int rows);
int figures_width(const Scene *scene);
int figures_question_rows(const Scene *scene); /* the heading, the steps, and expanding */

/* caption.c and caption_choice.c: why it happened, in a sentence or two. */
void caption_add(Page *page, const Scene *scene);
void caption_add_choice(Page *page, const Scene *scene);
